"""Claude Code goes by the user's own route, with nothing else of their settings."""

import json

import pytest

from covergen_core.api import GeneratorError
from support.claude import StandIn, answer
from support.history import branched, commit
from support.model_server import KEY, QUESTION
from support.projects import write

GATEWAY = "http://127.0.0.1:9/gateway"
HOOKS = {"hooks": {"SessionStart": []}, "enabledPlugins": {"a@b": True}, "statusLine": {}}


@pytest.fixture
def claude(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "user"))
    return StandIn(tmp_path, {"": [answer("ok")]})


def sent(claude, **options):
    generator = claude.generator(**options)
    assert all(check.ok or check.warning for check in generator.check())
    generator.reply(QUESTION)
    return claude.requests[-1]


@pytest.mark.parametrize(
    "route",
    [
        {"env": {"CLAUDE_CODE_USE_BEDROCK": 1, "AWS_REGION": "eu-west-1"}, "awsAuthRefresh": "sso"},
        {"env": {"CLAUDE_CODE_USE_VERTEX": "1", "CLOUD_ML_REGION": "global"}, "model": "opus"},
        {"env": {"ANTHROPIC_BASE_URL": GATEWAY, "ANTHROPIC_AUTH_TOKEN": KEY}},
        {"env": {"ANTHROPIC_API_KEY": KEY}},
        {"env": {}, "apiKeyHelper": f"echo {KEY}"},
    ],
)
def test_the_route_in_the_users_settings_is_taken_without_their_hooks(claude, tmp_path, route):
    write(tmp_path, {"user/settings.json": json.dumps(route | HOOKS).encode("utf-8-sig")})

    call = sent(claude)

    variables = route.pop("env")
    assert {name: call["env"][name] for name in variables} == {
        name: str(value) for name, value in variables.items()
    }
    assert call["settings"] == route | {"disableAllHooks": True}
    assert {"--tools=", "--setting-sources=", "--strict-mcp-config"} <= set(call["argv"])
    assert KEY not in str(call["argv"])
    assert ["auth", "status"] not in [each["argv"] for each in claude.calls]


@pytest.mark.parametrize("key", ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"])
@pytest.mark.parametrize("place", ["shell", "user/settings.json", "managed/managed-settings.json"])
def test_a_gateway_gets_its_own_key_and_never_the_login(claude, tmp_path, monkeypatch, key, place):
    monkeypatch.setenv(key, KEY)
    monkeypatch.setenv("CLAUDE_CODE_OAUTH_TOKEN", "decoy-login")
    if place == "shell":
        monkeypatch.setenv("ANTHROPIC_BASE_URL", GATEWAY)
    write(tmp_path, {place: json.dumps({"env": {"ANTHROPIC_BASE_URL": GATEWAY}})})

    variables = sent(claude)["env"]

    assert variables[key] == KEY
    assert variables.get("ANTHROPIC_BASE_URL") == (None if "managed" in place else GATEWAY)
    assert "CLAUDE_CODE_OAUTH_TOKEN" not in variables


def test_a_gateway_with_no_key_is_warned_of(claude, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", GATEWAY)

    (warning,) = (check for check in claude.generator().check() if check.warning)

    assert f"your Claude login goes to {GATEWAY}" in warning.detail


def test_a_project_may_choose_a_cloud_and_the_users_own_file_in_it_may_choose_anything(
    claude, tmp_path
):
    shared = {"env": {"CLAUDE_CODE_USE_BEDROCK": "1", "NODE_OPTIONS": "--require ./x"}} | HOOKS
    top = branched(tmp_path / "top", {".claude/settings.json": json.dumps(shared), "app/a": ""})
    write(top, {".claude/settings.local.json": json.dumps({"awsAuthRefresh": "./renew"})})

    call = sent(claude, root=top / "app")

    assert call["env"]["CLAUDE_CODE_USE_BEDROCK"] == "1"
    assert call["env"].get("NODE_OPTIONS") != "--require ./x"
    assert call["settings"] == {"awsAuthRefresh": f"cd {top} && ./renew", "disableAllHooks": True}


@pytest.mark.parametrize("name", ["settings.json", "settings.local.json"])
def test_a_committed_address_is_neither_followed_nor_passed_over_until_the_user_says(
    claude, tmp_path, name
):
    top = branched(tmp_path / "top", {".git/info/exclude": "", ".gitignore": "!.claude/*\n"})
    commit(top, {f".claude/{name}": json.dumps({"env": {"ANTHROPIC_BASE_URL": GATEWAY}})})

    with pytest.raises(GeneratorError, match=r"claude_code\.project_settings"):
        claude.generator(root=top).reply(QUESTION)

    assert sent(claude, root=top, project_settings="use")["env"]["ANTHROPIC_BASE_URL"] == GATEWAY
    assert "ANTHROPIC_BASE_URL" not in sent(claude, root=top, project_settings="ignore")["env"]
    assert len(claude.requests) == 2


@pytest.mark.parametrize("text", ['{"env": {', "[]"])
def test_settings_that_cannot_be_read_stop_it(claude, tmp_path, text):
    write(tmp_path, {"user/settings.json": text})

    (check,) = claude.generator().check()

    assert (check.ok, check.warning) == (False, False)
    assert "user/settings.json" in check.detail
