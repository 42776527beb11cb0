"""The SDK's Bedrock and Vertex clients, always with dummy credentials and a loopback address."""

import base64
import json
import struct
import zlib

import pytest

from covergen_core.api import GeneratorError, GeneratorSettings
from covergen_core.generators import anthropic_clients
from covergen_core.generators.anthropic_api import ApiGenerator
from support.model_server import KEY, QUESTION, Answer, streamed

MODEL = "eu.anthropic.model"


@pytest.fixture
def cloud(server, tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "decoy-for-anthropic-only")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", f"{server.address}/anthropic-only")
    monkeypatch.setenv("CLOUD_TOKEN", KEY)
    # The SDK keeps a region's AWS credentials until the process ends, so tests share these.
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "DUMMYID")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "dummy")

    def make(provider, **options):
        given = {"provider": provider, "base_url": server.address, "api_key_env": "CLOUD_TOKEN"}
        given |= {"region": "eu-1", "project": "p", "generator_model": MODEL, "repair_model": MODEL}
        return ApiGenerator(GeneratorSettings(options=given | options, folder=tmp_path))

    return make


def frame(payload, **headers):
    """One message of AWS's binary event stream."""
    head = b"".join(
        struct.pack(f">B{len(n) + 1}sBH", len(n) + 1, f":{n}".replace("_", "-").encode(), 7, len(v))
        + v.encode()
        for n, v in headers.items()
    )
    body = json.dumps(payload).encode()
    start = struct.pack(">II", len(head) + len(body) + 16, len(head))
    message = start + struct.pack(">I", zlib.crc32(start)) + head + body
    return message + struct.pack(">I", zlib.crc32(message))


def in_frames(answer):
    events = (line[6:] for line in answer.body.splitlines() if line.startswith("data: "))
    chunks = ({"bytes": base64.b64encode(event.encode()).decode()} for event in events)
    return Answer(b"".join(frame(c, message_type="event", event_type="chunk") for c in chunks))


@pytest.mark.parametrize(
    ("provider", "path"),
    [
        ("bedrock", f"/model/{MODEL}/invoke-with-response-stream"),
        ("bedrock-mantle", "/v1/messages"),
        ("vertex", f"/projects/p/locations/eu-1/publishers/anthropic/models/{MODEL}:streamRaw"),
    ],
)
def test_each_cloud_is_asked_in_its_own_way_with_its_own_token(server, cloud, provider, path):
    server.script = [in_frames(streamed("a test")) if provider == "bedrock" else streamed("a test")]
    generator = cloud(provider)

    reply = generator.reply(QUESTION)

    ((asked, headers),) = server.calls
    assert all(check.ok for check in generator.check())
    assert (reply.text, reply.usage.total, reply.model) == ("a test", 1170, MODEL)
    assert asked.startswith(path)
    assert headers["authorization"] == f"Bearer {KEY}"
    assert "decoy-for-anthropic-only" not in str(headers)


def test_bedrock_is_signed_with_aws_credentials_and_its_throttling_is_retried(
    server, cloud, pauses
):
    busy = frame(
        {"message": "Wait"}, message_type="exception", exception_type="throttlingException"
    )
    server.script = [Answer(busy), in_frames(streamed("a test"))]

    reply = cloud("bedrock", api_key_env="ANTHROPIC_API_KEY").reply(QUESTION)

    assert (reply.text, len(pauses)) == ("a test", 1)
    assert "AWS4-HMAC-SHA256 Credential=DUMMYID/" in server.calls[0][1]["authorization"]
    assert "decoy-for-anthropic-only" not in str(server.calls[0][1])


def test_a_credential_library_that_fails_stops_the_run_with_a_fix(server, cloud, monkeypatch):
    def expired(*_):
        raise RuntimeError("The token has expired")

    monkeypatch.setattr("boto3.Session.get_credentials", expired)

    with pytest.raises(GeneratorError, match=r"has expired\n.*aws sso login") as raised:
        cloud("bedrock-mantle", api_key_env="ANTHROPIC_API_KEY").reply(QUESTION)

    assert (raised.value.fatal, server.calls) == (True, [])


def test_the_check_names_a_missing_extra_or_region(cloud, monkeypatch):
    monkeypatch.setattr(anthropic_clients, "find_spec", lambda name: None)

    assert "`bedrock` extra" in cloud("bedrock").check()[-1].fix
    assert "CLOUD_ML_REGION" in cloud("vertex", region=None).check()[-1].fix
