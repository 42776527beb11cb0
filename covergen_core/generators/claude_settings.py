"""The way by which the user's Claude Code reaches a model, read from the files where they set it.

Loading those files whole would bring their hooks and plugins too, so only this part is passed on.
"""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from covergen_core.api import CovergenError, GeneratorError, GeneratorSettings
from covergen_core.execution.git import git
from covergen_core.generators.credentials import shown
from covergen_core.syntax.text import decode

MANAGED = (Path("/etc/claude-code"), Path("/Library/Application Support/ClaudeCode"))
_COMMANDS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh")
_CHOICES = ("model", "modelOverrides", "effortLevel", "forceLoginMethod", "forceLoginOrgUUID")
_KEYS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
_CLOUDS = ("BEDROCK", "MANTLE", "VERTEX", "FOUNDRY", "ANTHROPIC_AWS")
_ROUTING = re.compile(
    rf"CLAUDE_CODE_(USE_({'|'.join(_CLOUDS)})|SKIP_\w+_AUTH|CLIENT_\w+|OAUTH_TOKEN)"
    r"|(ANTHROPIC|AWS|GOOGLE|GCLOUD|CLOUD_ML|VERTEX)_\w+|(?i:(HTTPS?|ALL|NO)_PROXY)"
    r"|NODE_EXTRA_CA_CERTS"
)
# These pick among the user's own accounts, and can name neither a host nor a program.
_HARMLESS = re.compile(
    r"(CLAUDE_CODE_USE_\w+|\w*REGION\w*|AWS_PROFILE|\w+_PROJECT_ID)=[\w-]*|ANTHROPIC_\w*MODEL\w*=.*"
)

Json = dict[str, Any]


@dataclass(frozen=True)
class Route:
    variables: Mapping[str, str]
    """Claude Code's whole environment."""
    settings: Json
    """For `--settings`."""
    through: str | None
    """A cloud or a gateway. None for Anthropic's own address."""
    uses_login: bool
    """Whether the credential is the one from `claude auth login`."""


def find_route(generator: GeneratorSettings, *, project_settings: str | None) -> Route:
    """Later files beat earlier ones, and all beat the shell, as they do in Claude Code."""
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()
    layers = [_read(home / "settings.json")]
    for folder in _project_folders(generator) if project_settings != "ignore" else ():
        if (folder / ".claude").resolve() != home.resolve():
            layers += _project_layers(folder, layers[0], trusted=project_settings == "use")
    chosen = {name: value for layer in layers for name, value in layer["env"].items()}
    settings = {key: layer[key] for layer in layers for key in layer if key != "env"}
    variables = {**os.environ, **chosen}
    variables.pop("CLAUDECODE", None)
    # Claude Code applies an administrator's settings by itself, over all others.
    managed = list(_managed_layers())
    seen = variables | {name: value for layer in managed for name, value in layer["env"].items()}
    cloud = next((c for c in _CLOUDS if _is_on(seen.get(f"CLAUDE_CODE_USE_{c}", ""))), None)
    gateway = _gateway(seen.get("ANTHROPIC_BASE_URL", ""))
    helper = any(layer.get("apiKeyHelper") for layer in (settings, *managed))
    if not (cloud or gateway or helper):
        # A key in the shell may be there for another program, and would be billed unasked.
        for name in (generator.key_variables | set(_KEYS)) - chosen.keys():
            variables.pop(name, None)
            seen.pop(name, None)
    uses_login = not (cloud or helper or any(seen.get(name) for name in _KEYS))
    if not uses_login:
        variables.pop("CLAUDE_CODE_OAUTH_TOKEN", None)
    through = cloud.replace("_", " ").title() if cloud else gateway
    return Route(variables, settings | {"disableAllHooks": True}, through, uses_login)


def _project_folders(generator: GeneratorSettings) -> list[Path]:
    """The config's folder, then each from the top of the repository down to the repo's root."""
    root = (generator.root or generator.folder).resolve()
    upward = [root, *root.parents]
    top = next((index for index, each in enumerate(upward) if (each / ".git").exists()), 0)
    return [*dict.fromkeys([generator.folder.resolve(), *upward[top::-1]])]


def _project_layers(folder: Path, user: Json, *, trusted: bool) -> Iterator[Json]:
    """Anyone who can commit may have written these, and they can redirect a login or run code."""
    for name in ("settings.json", "settings.local.json"):
        file = folder / ".claude" / name
        layer = _read(file)
        layer["env"] = {key: text for key, text in layer["env"].items() if _ROUTING.fullmatch(key)}
        known = {**os.environ, **user["env"]}
        risky = [key for key in _COMMANDS if layer.get(key) and layer[key] != user.get(key)]
        risky += [
            key
            for key, text in layer["env"].items()
            if text != known.get(key, "") and not _HARMLESS.fullmatch(f"{key}={text}")
        ]
        if risky and not trusted and not (name == "settings.local.json" and _is_own(file)):
            raise GeneratorError(
                f"{file} comes with the project, and sets {', '.join(risky)}.",
                "Set claude_code.project_settings to `use` if you trust it, or to `ignore`.",
                fatal=True,
            )
        start = f"cd {shlex.quote(str(folder))} && "
        yield layer | {key: f"{start}{layer[key]}" for key in _COMMANDS if layer.get(key)}


def _is_own(file: Path) -> bool:
    """Whether git knows that the file did not come with the project."""
    with suppress(CovergenError):
        folder, linked = file.parents[1], file.parent.is_symlink()
        return not linked and not git(folder, "ls-files", "--", f".claude/{file.name}")
    return False


def _managed_layers() -> Iterator[Json]:
    for folder in MANAGED:
        for file in (folder / "managed-settings.json", *sorted(folder.glob("*.d/*.json"))):
            with suppress(GeneratorError):
                yield _read(file)


def _read(file: Path) -> Json:
    try:
        found = json.loads(decode(file.read_bytes()).strip() or "{}")
        variables = {name: _as_text(value) for name, value in (found.get("env") or {}).items()}
    except (FileNotFoundError, NotADirectoryError):
        return {"env": {}}
    except (OSError, ValueError, AttributeError) as error:
        raise GeneratorError(
            f"Cannot read {file}, which may say where Claude Code sends your source: {error}.",
            "Mend that file. `claude doctor` checks it.",
            fatal=True,
        ) from None
    return {key: found[key] for key in (*_COMMANDS, *_CHOICES) if key in found} | {"env": variables}


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _is_on(switch: str) -> bool:
    return switch.strip().lower() in ("1", "true", "yes", "on")


def _gateway(address: str) -> str | None:
    with suppress(ValueError):
        if not address or urlsplit(address).hostname == "api.anthropic.com":
            return None
    return shown(address)
