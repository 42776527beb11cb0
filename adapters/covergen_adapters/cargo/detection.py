"""Recognises a Cargo package or workspace, and the checks that it has."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from covergen_adapters.languages.rust.project.layout import manifest_of, source_globs, workspace_top
from covergen_core.api import Detection


def detect(folder: Path, commands: Sequence[Sequence[str]]) -> Detection | None:
    manifest = manifest_of(folder)
    if "package" not in manifest and "workspace" not in manifest:
        return None
    top = workspace_top(folder)
    excluded = manifest.get("workspace", {}).get("exclude", ())
    return Detection(
        confidence=3,
        reason="it has Cargo.toml",
        sources=source_globs(folder),
        exclude=tuple(f"{path.rstrip('/')}/**" for path in excluded),
        validate=tuple(_validators(folder, top, commands)),
        includes_nested="workspace" in manifest,
        root=top if top != folder else None,
    )


def _validators(
    folder: Path, top: Path, commands: Sequence[Sequence[str]]
) -> Iterator[tuple[str, ...]]:
    def runs(tool: str) -> list[Sequence[str]]:
        return [words for words in commands if words[0] == "cargo" and tool in words[1:3]]

    def has_settings(tool: str) -> bool:
        names = (f"{tool}.toml", f".{tool}.toml")
        return any((above / name).is_file() for above in (folder, top) for name in names)

    if runs("fmt") or has_settings("rustfmt"):
        yield ("cargo", "fmt", "--check")
    manifest = manifest_of(folder)
    tables = (manifest, manifest_of(top).get("workspace", {}))
    has_lints = any("clippy" in table.get("lints", {}) for table in tables)
    if runs("clippy") or has_lints or has_settings("clippy"):
        # The levels follow `--`, as in `-- -D warnings`. They bind tests only if CI lints those.
        on_tests = (w for w in runs("clippy") if "--" in w and {"--tests", "--all-targets"} & {*w})
        levels = next((words[words.index("--") :] for words in on_tests), ())
        yield ("cargo", "clippy", "--tests", "--offline", *(w for w in levels if "$" not in w))
