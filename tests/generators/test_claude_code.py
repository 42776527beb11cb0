import json
from dataclasses import replace
from pathlib import Path

import pytest

from covergen_core.api import GeneratorError, Message, PromptTooLongError
from support.claude import INIT, ON_EXTRA_USAGE, REJECTED, StandIn, answer, failed
from support.model_server import KEY, QUESTION
from support.projects import GOOD, Shop, code


def test_a_weak_reply_is_repaired_with_no_tools_no_settings_no_key_and_no_dollar_figure(
    tmp_path, monkeypatch
):
    weak = code(GOOD).replace("== 15", "is not None")
    answers = {"`price`": [answer(weak), answer(code(GOOD))], "": [answer("UNREACHABLE: no way")]}
    claude = StandIn(tmp_path, answers)
    for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OUR_KEY"):
        monkeypatch.setenv(name, KEY)
    shop = Shop(
        tmp_path,
        generator="claude-code",
        claude_code={"binary": str(claude.program)},
        anthropic={"api_key_env": "OUR_KEY"},
        price_per_mtok={"m": {"input": 1, "output": 1}},
    )

    result = shop("run", "--json")

    assert [(each["status"], each["rounds"]) for each in result.candidates] == [("accepted", 2)]
    assert (result.json["tokens"], result.json["usage"]["usd"]) == (3 * 923, None)
    assert "label: the model finds no way to reach it: no way" in result.err
    assert KEY not in json.dumps(claude.calls)
    for call in claude.requests:
        assert {"--tools=", "--setting-sources=", "--strict-mcp-config"} <= set(call["argv"])
        assert call["argv"][-1].startswith("--system-prompt=You write tests")
        assert (call["files"], Path(call["cwd"]).exists()) == ([], False)
        assert json.loads(call["stdin"])["client_composed"] is True
    repair = [call["stdin"] for call in claude.requests if "`price`" in call["stdin"]][1]
    assert repair.index(">>>") < repair.index("is not None") < repair.index("- return total - 5")


def test_a_path_in_the_source_is_never_a_file_mention_but_a_decorator_stays(tmp_path):
    claude = StandIn(tmp_path, {"": [answer("ok")]})
    source = "# @/notes @~/notes @a/../../notes\n@cache\nimport '@/parts'"

    claude.generator().reply(replace(QUESTION, messages=(Message("user", source),)))

    sent = json.loads(claude.requests[0]["stdin"])["message"]["content"]
    assert [word for word in sent.split() if word.startswith("@")] == ["@cache"]
    assert sent.endswith("import '@/parts'")


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (failed("Not logged in · Please run /login"), "claude auth login"),
        (failed("Denied", error="authentication_failed"), "claude auth login"),
        (failed("You've hit your limit · resets 6pm"), "used up: .* resets 6pm"),
        (failed("Later", REJECTED, error="rate_limit"), "resets at 1970-01-01 02:00 UTC"),
        ({"stderr": "error: unknown option '--tools='", "exit": 1}, "claude update"),
    ],
)
def test_a_lost_login_a_used_up_subscription_or_an_old_version_is_fatal(tmp_path, fault, said):
    claude = StandIn(tmp_path, {"": [fault]})

    with pytest.raises(GeneratorError, match=said) as raised:
        claude.generator().reply(QUESTION)

    assert (raised.value.fatal, len(claude.requests)) == (True, 1)


@pytest.mark.parametrize(
    ("script", "text", "stop"),
    [
        ([failed("API Error: 529", api_error_status=529), answer("late")], "late", "done"),
        (
            [failed("Busy (not your usage limit)", error="rate_limit"), answer("late")],
            "late",
            "done",
        ),
        ([failed("API Error: 529", ON_EXTRA_USAGE), answer("late")], "late", "done"),
        (
            [failed("Check your credit balance", api_error_status=429), answer("late")],
            "late",
            "done",
        ),
        ([failed("See /login", error="overloaded"), answer("late")], "late", "done"),
        ([{"events": [INIT], "exit": 1}, answer("late")], "late", "done"),
        ([{"events": [answer("an array")["events"]]}], "an array", "done"),
        ([answer("'Not logged in' is raised")], "'Not logged in' is raised", "done"),
        ([answer("def te", stop_reason="max_tokens")], "def te", "truncated"),
        ([failed("Unable to respond", stop_reason="refusal")], "", "refused"),
    ],
)
def test_odd_and_late_answers_are_read(tmp_path, script, text, stop):
    reply = StandIn(tmp_path, {"": script}).generator().reply(QUESTION)

    assert (reply.text, reply.stop) == (text, stop)


def test_extra_usage_is_warned_of_once_and_effort_and_thinking_are_passed_on(tmp_path, caplog):
    claude = StandIn(tmp_path, {"": [answer("ok", ON_EXTRA_USAGE)]})
    generator = claude.generator(effort="low", thinking="disabled")

    assert [generator.reply(QUESTION).text for _ in range(2)] == ["ok", "ok"]
    assert caplog.text.count("billed as extra usage") == 1
    assert "--effort low --thinking disabled" in " ".join(claude.requests[0]["argv"])


def test_a_long_prompt_is_told_from_other_faults(tmp_path):
    with pytest.raises(PromptTooLongError):
        StandIn(tmp_path, {"": [failed("Prompt is too long")]}).generator().reply(QUESTION)


def test_a_silent_program_is_stopped(tmp_path):
    with pytest.raises(GeneratorError, match=r"claude_code\.timeout_ms"):
        StandIn(tmp_path, {"": [{"sleep": 60}]}).generator(timeout_ms=200).reply(QUESTION)


@pytest.mark.parametrize(
    ("state", "verdict", "calls"),
    [
        ({}, (True, False), 2),
        ({"login": "none"}, (False, False), 2),
        ({"login": "api_key"}, (False, True), 2),
        ({"version": "2.0.5"}, (False, True), 1),
    ],
)
def test_the_check_reads_the_login_and_sends_no_prompt(tmp_path, state, verdict, calls):
    claude = StandIn(tmp_path, **state)

    last = claude.generator().check()[-1]

    assert (last.ok, last.warning) == verdict
    assert [call["argv"] for call in claude.calls] == [["--version"], ["auth", "status"]][:calls]


def test_a_missing_program_stops_the_run_before_the_suite_is_measured(tmp_path):
    result = Shop(tmp_path, generator="claude-code", claude_code={"binary": "./absent"})("run")

    assert result.code == 1
    assert "Install Claude Code" in result.err
    assert "measuring" not in result.err
