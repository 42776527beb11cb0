import json
import threading

import pytest

from covergen_core.api import GeneratorError, GeneratorSettings, PromptTooLongError, Usage
from covergen_core.generators.anthropic_api import ApiGenerator
from support.model_server import KEY, QUESTION, failure, streamed
from support.projects import GOOD, SPEC, Shop, code, write

ONE_REPLY = Usage(input=100, output=20, cache_read=1000, cache_write=50)
OVERLOADED = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}


def generator(folder, address, key=KEY, **options):
    write(folder, {".env": f"ANTHROPIC_API_KEY={key}\n"})
    return ApiGenerator(GeneratorSettings(options={"base_url": address, **options}, folder=folder))


def shop_at(server, folder, files=None, *, concurrency=1, **config):
    models = {"generator_model": "writer", "repair_model": "mender"}
    return Shop(
        folder,
        {".env": f"ANTHROPIC_API_KEY={KEY}\n", **(files or {})},
        generator="api",
        anthropic={"base_url": server.address, "concurrency": concurrency, **models},
        **config,
    )


def is_about(symbol, body):
    return f"tests for `{symbol}`" in body["messages"][0]["content"][0]["text"]


def test_a_wrong_reply_is_repaired_by_the_other_model_and_the_key_goes_nowhere_else(
    server, tmp_path
):
    prying = f"""
        import os

        from shop import price


        def test_deal():
            assert price(20, "DEAL") == 18, (os.environ.get("ANTHROPIC_API_KEY", "no key"), "{KEY}")
    """
    replies = [streamed(code(GOOD)), streamed(code(prying))]
    both_asked = threading.Barrier(2, timeout=60)

    def answer(body):
        if len(body["messages"]) == 1:
            both_asked.wait()
        return replies.pop() if is_about("price", body) else streamed("", "refusal")

    server.script = [answer]
    prices = {"writer": {"input": 10, "output": 100}, "mender": {"input": 1, "output": 10}}
    shop = shop_at(
        server, tmp_path, concurrency=2, repo={"env_file": ".env"}, price_per_mtok=prices
    )

    result = shop("run", "--json", "--log-level", "debug", "--record", tmp_path / "recording")

    first, repair = (body for body in server.bodies if is_about("price", body))
    assert [(each["status"], each["rounds"]) for each in result.candidates] == [("accepted", 2)]
    assert "def test_deal" in shop.text("tests/test_shop.py")
    assert (first["model"], repair["model"], first["stream"]) == ("writer", "mender", True)
    assert [each["role"] for each in repair["messages"]] == ["user", "assistant", "user"]
    assert "('no key'," in repair["messages"][2]["content"][0]["text"]
    assert all(body["system"] == first["system"] for body in server.bodies)
    assert first["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert "cache_control" not in json.dumps(first["messages"])
    assert "cache_control" in repair["messages"][2]["content"][0]
    spent = {"input": 300, "output": 60, "cacheRead": 3000, "cacheWrite": 150, "usd": 0.009713}
    assert result.json["usage"] == pytest.approx(spent, abs=1e-6)
    assert "3,000 read from the cache" in result.err
    assert "label: the model declined" in result.err
    assert all(KEY in str(headers) for _, headers in server.calls)
    kept = (file for file in tmp_path.rglob("*") if file.is_file() and file.name != ".env")
    assert not [file for file in kept if KEY.encode() in file.read_bytes()]
    assert KEY not in result.out + result.err + json.dumps(server.bodies)


def test_a_long_prompt_is_cut_down_and_a_truncated_reply_is_asked_for_again(server, tmp_path):
    script = [
        failure(400, "prompt is too long: 9 tokens > 8 maximum", "invalid_request_error"),
        streamed("", "max_tokens"),
        streamed(code(GOOD)),
        streamed(""),
    ]
    server.script = [lambda body: script.pop(0 if is_about("price", body) else -1)]

    result = shop_at(server, tmp_path)("run", "--json", "--dry-run")

    whole, brief, repair = (body for body in server.bodies if is_about("price", body))
    assert result.statuses == ["accepted"]
    assert len(json.dumps(brief)) < len(json.dumps(whole)) * 0.7
    assert ">>>         return total - 5" in json.dumps(brief)
    assert all(each["content"][0]["text"] for each in repair["messages"])
    assert "cut off" in repair["messages"][2]["content"][0]["text"]
    assert "label: the model's reply was empty" in result.err
    assert result.json["usage"]["usd"] is None


def test_the_token_ceiling_stops_new_requests_and_keeps_what_was_accepted(server, tmp_path):
    both = f'{code(GOOD)}\n\ndef test_label():\n    assert label("a") == "<a>"\n'
    server.script = [streamed(both)]
    shop = shop_at(server, tmp_path)

    result = shop("run", "--json", "--max-tokens", 1000)

    assert (result.code, result.json["ceilingHit"], len(server.bodies)) == (0, "tokens", 1)
    assert "def test_deal" in shop.text("tests/test_shop.py")


def test_a_bad_key_stops_the_run_at_its_first_request(server, tmp_path):
    server.script = [failure(401, f"invalid x-api-key {KEY}", "authentication_error")]
    shop = shop_at(server, tmp_path)

    result = shop("run")

    assert (result.code, len(server.bodies)) == (1, 1)
    assert "Put a valid key in ANTHROPIC_API_KEY" in result.err
    assert KEY not in result.out + result.err
    assert shop.text("tests/test_shop.py") == code(SPEC)


@pytest.mark.parametrize(
    ("fault", "wasted"),
    [
        (failure(500, "Internal server error"), 0),
        (failure(529, "Overloaded", "overloaded_error"), 0),
        (failure(429, "Slow down", "rate_limit_error"), 0),
        (lambda body: None, 0),
        (streamed("half a re", upto=4), 1151),
        (streamed("half a re", upto=4, missing=99), 1151),
        (streamed("half a re", upto=4, then=[OVERLOADED]), 1151),
    ],
    ids=["500", "529", "429", "hung up", "ended early", "dropped", "overloaded in the stream"],
)
def test_a_passing_fault_is_retried_and_what_it_cost_is_counted(server, tmp_path, fault, wasted):
    server.script = [fault, streamed("whole")]

    reply = generator(tmp_path, server.address).reply(QUESTION)

    assert (reply.text, reply.usage.total) == ("whole", ONE_REPLY.total + wasted)


def test_a_short_retry_after_is_obeyed(server, tmp_path, pauses):
    server.script = [failure(429, "Slow down", retry_after=7), streamed("whole")]

    assert generator(tmp_path, server.address).reply(QUESTION).usage == ONE_REPLY
    assert pauses == [7]


@pytest.mark.parametrize(
    ("fault", "fix"),
    [
        (failure(429, "Slow down", retry_after=86400), "a wait of 1,440 minutes"),
        (failure(429, "Slow down", retry_after="Thu, 01 Jan 1970 02:00:00 GMT"), "120 minutes"),
        (failure(404, "model: nope", "not_found_error"), "the model"),
    ],
)
def test_a_fault_of_every_request_is_fatal_without_a_wait(server, tmp_path, pauses, fault, fix):
    server.script = [fault]

    with pytest.raises(GeneratorError) as raised:
        generator(tmp_path, server.address).reply(QUESTION)

    assert (raised.value.fatal, pauses, len(server.bodies)) == (True, [], 1)
    assert fix in raised.value.fix


def test_a_lasting_outage_fails_single_requests_first_and_then_the_run(server, tmp_path):
    server.script = [failure(503, "Unavailable")]
    api, fatal = generator(tmp_path, server.address, concurrency=1), []
    for _ in range(3):
        with pytest.raises(GeneratorError, match="503") as raised:
            api.reply(QUESTION)
        fatal.append(raised.value.fatal)

    assert (fatal, len(server.bodies)) == ([False, False, True], 15)


def test_a_request_too_large_to_send_counts_as_a_long_prompt(server, tmp_path):
    server.script = [failure(413, "Request exceeds the maximum size", "request_too_large")]

    with pytest.raises(PromptTooLongError):
        generator(tmp_path, server.address).reply(QUESTION)


def test_an_address_where_nothing_listens_is_fatal(closed_address, tmp_path, pauses):
    with pytest.raises(GeneratorError, match="Cannot reach") as raised:
        generator(tmp_path, closed_address).reply(QUESTION)

    assert (raised.value.fatal, len(pauses)) == (True, 1)


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"key": ""}, "ANTHROPIC_API_KEY is not set"),
        ({"key": "sk-dummy\N{HORIZONTAL ELLIPSIS}"}, "a character that no key has"),
        ({"api_key_env": KEY}, "not a variable's name"),
        ({"address": "localhost:80"}, "not an http or https address"),
    ],
)
def test_the_check_names_what_is_wrong_and_sends_nothing(server, tmp_path, settings, problem):
    checks = generator(tmp_path, **{"address": server.address, **settings}).check()

    (failed,) = (check for check in checks if not check.ok)
    assert problem in failed.detail
    assert "sk-dummy" not in repr(checks)
    assert not server.calls
