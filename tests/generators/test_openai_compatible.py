import threading

import pytest

from covergen_core.api import GeneratorError, GeneratorSettings, PromptTooLongError, Reply, Usage
from covergen_core.generators.openai_compatible import OpenAICompatibleGenerator
from support.model_server import KEY, QUESTION, Answer, completion, failure
from support.projects import Shop


def generator(folder, address, **options):
    options = {"base_url": f"{address}/v1/", "model": "small", **options}
    return OpenAICompatibleGenerator(GeneratorSettings(options=options, folder=folder))


def test_the_conversation_goes_out_as_a_chat_completion(server, tmp_path, monkeypatch):
    monkeypatch.setenv("LOCAL_KEY", KEY)
    server.script = [completion("a test")]

    reply = generator(tmp_path, server.address, api_key_env="LOCAL_KEY", seed=0).reply(QUESTION)

    ((path, headers),) = server.calls
    turns = [("system", "The rules."), ("user", "Write a test.")]
    messages = [{"role": role, "content": text} for role, text in turns]
    assert (path, headers["authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert server.bodies == [
        {"model": "small", "messages": messages, "max_tokens": 16384, "seed": 0}
    ]
    usage = Usage(input=40, output=20, cache_read=60)
    assert reply == Reply(text="a test", usage=usage, model="small")


def test_no_key_is_sent_unless_the_config_names_one(server, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.script = [failure(401, "No key")]

    with pytest.raises(GeneratorError, match=r"openai_compatible\.api_key_env") as raised:
        generator(tmp_path, server.address).reply(QUESTION)

    assert raised.value.fatal
    assert "authorization" not in server.calls[0][1]


@pytest.mark.parametrize(
    ("script", "text", "stop"),
    [
        ([completion("def te", "length")], "def te", "truncated"),
        ([completion(None, refusal="No.")], "", "refused"),
        ([completion(None)], "", "done"),
        ([completion([{"type": "text", "text": "in parts"}])], "in parts", "done"),
        ([failure(503, "Loading model"), completion("late")], "late", "done"),
        ([Answer('{"choi', missing=99), completion("late")], "late", "done"),
        ([Answer('{"error": {"code": 502}}'), completion("late")], "late", "done"),
    ],
)
def test_odd_and_late_answers_are_read(server, tmp_path, script, text, stop):
    server.script = script

    reply = generator(tmp_path, server.address).reply(QUESTION)

    assert (reply.text, reply.stop) == (text, stop)


@pytest.mark.parametrize(
    ("complaint", "fields"),
    [
        ("Unsupported parameter: use 'max_completion_tokens'", ["max_completion_tokens"]),
        ("'max_tokens' or 'max_completion_tokens' is too large for the context length", []),
    ],
)
def test_a_refused_length_limit_is_sent_another_way_from_then_on(
    server, tmp_path, complaint, fields
):
    server.script = [failure(400, complaint), completion("a test")]
    local = generator(tmp_path, server.address)

    assert [local.reply(QUESTION).text for _ in range(2)] == ["a test", "a test"]
    assert [[key for key in body if "max" in key] for body in server.bodies[1:]] == [fields] * 2


def test_a_full_context_is_a_long_prompt(server, tmp_path):
    server.script = [failure(400, "request (9 tokens) exceeds the available context size")]

    with pytest.raises(PromptTooLongError):
        generator(tmp_path, server.address).reply(QUESTION)


@pytest.mark.parametrize(
    ("answer", "fix"),
    [
        (Answer("<html>Welcome</html>", headers={"content-type": "text/html"}), "ends in /v1"),
        (failure(429, "You exceeded your quota", "insufficient_quota"), "Add credit"),
        (failure(404, "model 'small' not found"), "the model"),
    ],
)
def test_a_wrong_address_model_or_account_is_fatal(server, tmp_path, answer, fix):
    server.script = [answer]

    with pytest.raises(GeneratorError, match=fix) as raised:
        generator(tmp_path, server.address).reply(QUESTION)

    assert (raised.value.fatal, len(server.bodies)) == (True, 1)


def test_a_silent_server_fails_one_request_and_is_not_asked_again(server, tmp_path, pauses):
    released = threading.Event()
    server.script = [lambda body: released.wait(60) and None]

    with pytest.raises(GeneratorError, match="timeout_ms") as raised:
        generator(tmp_path, server.address, timeout_ms=200).reply(QUESTION)
    released.set()

    assert (raised.value.fatal, pauses) == (False, [])


def test_preflight_reports_an_unset_block_and_a_local_server_that_is_down(closed_address, tmp_path):
    unset = Shop(tmp_path, generator="openai-compatible")("preflight")
    down = generator(tmp_path, closed_address).check()[-1]

    assert unset.code == 1
    assert "not set: openai_compatible.base_url, openai_compatible.model" in unset.out
    assert (down.ok, down.warning, down.fix) == (False, True, "Start it.")
