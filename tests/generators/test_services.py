"""What holds for every model service: its errors, its bounds, thinking, and the ping."""

import gzip
import itertools
import json
import sys
import threading

import pytest
import yaml

from covergen_core.api import GeneratorError, GeneratorSettings, PromptTooLongError
from covergen_core.generators import bounds
from covergen_core.generators.anthropic_api import ApiGenerator
from covergen_core.generators.command import CommandGenerator
from covergen_core.generators.openai_compatible import OpenAICompatibleGenerator
from support.model_server import KEY, QUESTION, Answer, completion, failure, streamed
from support.projects import Shop

BILLING = "Limit reached for this model. Please check your plan and billing details."
IN_40_SECONDS = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "40s"}


@pytest.fixture
def service(server, tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)

    def make(name, **options):
        kind = ApiGenerator if name == "api" else OpenAICompatibleGenerator
        options |= {"base_url": server.address} | ({} if name == "api" else {"model": "m"})
        return kind(GeneratorSettings(options=options, folder=tmp_path))

    return make


def good(name):
    return streamed("ok") if name == "api" else completion("ok")


def error(code_, message=BILLING, **fields):
    return Answer(json.dumps({"error": {"message": message, **fields}}), code_)


def google(code, status, *details):
    body = {"code": code, "message": BILLING, "status": status, "details": details}
    return Answer(json.dumps([{"error": body}]), code)


def aws(status, kind, message=BILLING):
    return Answer(json.dumps({"message": message}), status, {"x-amzn-errortype": f"{kind}:x"})


SPEND_CAP = {"error_code": "enforced_spend_limit_reached"}
FLAGGED = {"reasons": ["violence"], "flagged_input": "kill(pid)"}
TOO_LONG = "The decoder prompt (length 5951) is longer than the maximum model length of 4096."
DOCUMENTED = {
    "api": {
        "Anthropic rate limit": (failure(429, BILLING, "rate_limit_error"), "retried"),
        "Anthropic spend cap": (error(429, type="rate_limit_error", details=SPEND_CAP), "fatal"),
        "Anthropic billing": (failure(402, "No", "billing_error"), "fatal"),
        "Anthropic permission": (failure(403, "No", "permission_error"), "fatal"),
        "Anthropic time-out": (failure(504, "Late", "timeout_error"), "retried"),
        "Bedrock throttling": (aws(429, "ThrottlingException"), "retried"),
        "Bedrock quota": (aws(400, "ServiceQuotaExceededException"), "retried"),
        "Bedrock access": (aws(403, "AccessDeniedException"), "fatal"),
        "Bedrock length": (aws(400, "ValidationException", "Input is too long."), "shorter"),
        "Vertex quota": (google(429, "RESOURCE_EXHAUSTED"), "retried"),
        "Vertex permission": (google(403, "PERMISSION_DENIED"), "fatal"),
        "Vertex model": (google(404, "NOT_FOUND"), "fatal"),
    },
    "openai-compatible": {
        "OpenAI quota": (error(429, type="insufficient_quota", code="insufficient_quota"), "fatal"),
        "OpenAI rate limit": (error(429, type="requests", code="rate_limit_exceeded"), "retried"),
        "OpenAI length": (error(400, code="context_length_exceeded"), "shorter"),
        "OpenAI setting": (error(400, code="unsupported_value"), "fatal"),
        "Gemini minute": (google(429, "RESOURCE_EXHAUSTED", IN_40_SECONDS), "retried"),
        "Gemini key": (google(400, "INVALID_ARGUMENT", {"reason": "API_KEY_INVALID"}), "fatal"),
        "Groq minute": (error(429, type="tokens", code="rate_limit_exceeded"), "retried"),
        "Groq spend cap": (error(400, code="blocked_api_access"), "fatal"),
        "Groq capacity": (error(498, code="capacity_exceeded"), "retried"),
        "Groq length": (error(413, type="tokens", code="rate_limit_exceeded"), "shorter"),
        "OpenRouter moderation": (error(403, code=403, metadata=FLAGGED), "one target"),
        "OpenRouter credit": (error(402, code=402), "fatal"),
        "OpenRouter provider": (error(200, code=502), "retried"),
        "vLLM length": (Answer(json.dumps({"message": TOO_LONG, "code": 400}), 400), "shorter"),
        "llama.cpp length": (error(400, type="exceed_context_size_error"), "shorter"),
        "Ollama model": (error(404, "model 'm' not found", type="api_error"), "fatal"),
    },
}


def outcome_of(generator):
    try:
        generator.reply(QUESTION)
    except PromptTooLongError:
        return "shorter"
    except GeneratorError as fault:
        return "fatal" if fault.fatal else "one target"
    return "retried"


@pytest.mark.parametrize(
    ("name", "answer", "expected"),
    [
        pytest.param(name, *row, id=label)
        for name, rows in DOCUMENTED.items()
        for label, row in rows.items()
    ],
)
def test_a_providers_error_is_read_from_its_status_and_type(
    server, service, pauses, name, answer, expected
):
    server.script = [answer, good(name)]

    assert outcome_of(service(name)) == expected
    assert len(server.bodies) == 1 + (expected == "retried")
    assert (40 in pauses) == ("retryDelay" in answer.body)


@pytest.mark.parametrize("name", DOCUMENTED)
@pytest.mark.parametrize("status", [400, 403])
@pytest.mark.parametrize("expected", ["fatal", "shorter"])
def test_an_untyped_refusal_is_fatal_only_if_a_tiny_request_is_refused_too(
    server, service, name, status, expected
):
    refusal = failure(status, "Your credit balance is too low.", "invalid_request_error")
    server.script = [refusal, refusal if expected == "fatal" else good(name)]

    assert outcome_of(service(name)) == expected
    assert ["Write a test" in str(body) for body in server.bodies] == [True, False]


@pytest.mark.parametrize("name", DOCUMENTED)
def test_a_server_that_drips_for_ever_meets_the_deadline_and_is_hung_up_on(server, service, name):
    drip = iter(lambda: b" " if not threading.Event().wait(0.02) else b"", b"")
    server.script = [Answer(drip, headers=good(name).headers)]

    with pytest.raises(GeneratorError, match="timeout_ms") as raised:
        service(name, timeout_ms=500).reply(QUESTION)

    assert not raised.value.fatal
    assert server.hung_up.wait(120)


@pytest.mark.parametrize("name", DOCUMENTED)
@pytest.mark.parametrize(("status", "packed"), [(200, False), (500, False), (200, True)])
def test_an_endless_or_tightly_packed_answer_meets_the_size_limit(
    server, service, monkeypatch, name, status, packed
):
    monkeypatch.setattr(bounds, "LARGEST_ANSWER", 1 << 20)
    block = b":" * 65535 + b"\n"
    body = gzip.compress(block * 20) if packed else itertools.repeat(block)
    headers = good(name).headers | ({"content-encoding": "gzip"} if packed else {})
    server.script = [Answer(body, status, headers)]

    with pytest.raises(GeneratorError, match="over the size limit of 1 MB"):
        service(name).reply(QUESTION)

    assert len(server.bodies) == 1


@pytest.mark.parametrize("name", DOCUMENTED)
def test_a_packed_answer_is_read(server, service, name):
    headers = good(name).headers | {"content-encoding": "gzip"}
    server.script = [Answer(gzip.compress(good(name).body.encode()), headers=headers)]

    assert service(name).reply(QUESTION).text == "ok"


@pytest.mark.parametrize(
    ("argv", "timeout_ms", "said"),
    [(["yes"], 600_000, "size limit of 32 MB"), (["sleep", "600"], 100, r"command\.timeout_ms")],
)
def test_a_command_has_both_bounds(tmp_path, argv, timeout_ms, said):
    settings = GeneratorSettings(options={"argv": argv, "timeout_ms": timeout_ms}, folder=tmp_path)

    with pytest.raises(GeneratorError, match=said):
        CommandGenerator(settings).reply(QUESTION)


def test_a_huge_reply_from_any_generator_loses_only_its_target(tmp_path):
    huge = {"argv": [sys.executable, "-S", "-c", "print('x = 1\\n' * 400_000)"]}

    result = Shop(tmp_path, command=huge)("run", "--json")

    assert result.statuses == ["error", "error"]
    assert "The reply is over the size limit of 1 MB" in result.candidates[0]["reason"]


def test_thinking_and_effort_are_sent_and_counted_and_a_reply_lost_to_them_is_warned_of(
    server, service, caplog
):
    server.script = [streamed("", "max_tokens", thinking=19)]

    reply = service("api", thinking="adaptive", effort="low").reply(QUESTION)
    service("api", thinking_tokens=2000, max_tokens=500).reply(QUESTION)
    service("api").reply(QUESTION)

    adaptive, fixed, plain = server.bodies
    assert (reply.usage.output, reply.usage.thinking) == (20, 19)
    assert (adaptive["thinking"], adaptive["output_config"]) == (
        {"type": "adaptive"},
        {"effort": "low"},
    )
    assert (fixed["thinking"]["budget_tokens"], fixed["max_tokens"]) == (2000, 2500)
    assert not {"thinking", "output_config"} & plain.keys()
    assert "had gone to thinking" in caplog.text


@pytest.mark.parametrize(
    "counts",
    [
        {"completion_tokens": 20, "total_tokens": 1020},
        {"completion_tokens": 920, "completion_tokens_details": {"reasoning_tokens": 900}},
    ],
)
def test_thinking_is_counted_wherever_a_chat_service_puts_it(server, service, counts):
    body = json.loads(completion("ok").body) | {"usage": {"prompt_tokens": 100, **counts}}
    server.script = [Answer(json.dumps(body))]

    usage = service("openai-compatible", effort="high").reply(QUESTION).usage

    assert (usage.total, usage.thinking, server.bodies[0]["reasoning_effort"]) == (
        1020,
        900,
        "high",
    )


def test_ollama_is_warned_of_by_its_port_or_its_answer(server, service, tmp_path, caplog):
    body = json.loads(completion("ok").body) | {"system_fingerprint": "fp_ollama"}
    server.script = [Answer(json.dumps(body))]
    # The check connects only to this machine, so this name is never looked up.
    options = {"base_url": "http://ollama.invalid:11434/v1", "model": "m"}

    service("openai-compatible").reply(QUESTION)
    check = OpenAICompatibleGenerator(GeneratorSettings(options=options, folder=tmp_path)).check()

    assert "OLLAMA_CONTEXT_LENGTH" in caplog.text
    assert (check[-1].warning, "OLLAMA_CONTEXT_LENGTH" in check[-1].fix) == (True, True)


@pytest.mark.parametrize(
    ("flags", "answer", "code", "said"),
    [
        ([], completion("OK"), 0, "ready"),
        (["--ping"], completion("OK"), 0, "m answered, for 120 tokens"),
        (["--ping"], failure(503, "Loading"), 1, "503: Loading"),
    ],
)
def test_preflight_sends_one_tiny_request_and_only_when_asked(
    server, tmp_path, flags, answer, code, said
):
    server.script = [answer]
    block = {"base_url": server.address, "model": "m"}
    shop = Shop(tmp_path, generator="openai-compatible", openai_compatible=block)
    config = yaml.safe_load(shop.text("covergen.yaml"))
    config["repos"].append(config["repos"][0] | {"name": "twin"})
    (shop.root / "covergen.yaml").write_text(yaml.safe_dump(config))

    result = shop(*flags, "preflight")

    assert (result.code, len(server.bodies)) == (code, len(flags))
    assert said in result.out
    assert all(len(str(body)) < 200 and body["max_tokens"] < 100 for body in server.bodies)


def test_a_command_is_pinged_like_any_other_generator(tmp_path):
    shop = Shop(tmp_path)

    assert shop("preflight", "--ping").code == 0
    assert "Reply with the word OK." in shop.prompt("ping")
