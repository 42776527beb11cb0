"""Has cargo build the test programs, and say how it would start them."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from covergen_adapters.languages.rust.project.digests import digest_of, digests
from covergen_adapters.languages.rust.project.layout import workspace_top
from covergen_adapters.languages.rust.project.options import options_of
from covergen_adapters.languages.rust.project.shadow import cast_shadow
from covergen_adapters.languages.rust.project.slots import building_in, keep, kept_path
from covergen_adapters.languages.rust.project.toolchain import (
    DRIVER,
    FETCH,
    toolchain_of,
    variables_in,
)
from covergen_core.api import Completed, CovergenError, Workspace

_ANNOUNCED = re.compile("\x1e([^\0]*)\0([^\0]*)\0(.*?)\x1e\n", re.DOTALL)
_OF_ONE_RUN = re.compile(r"HOME|TMPDIR|TE?MP|XDG_.*|(OLD)?PWD|SHLVL|_|COVERGEN_.*|RUSTC_\w*WRAPPER")
_TOOLCHAIN_FAULT = re.compile(r"linker `.*` not found|profiler_builtins|No space left on device")


@dataclass(frozen=True)
class Program:
    """A test program. `crate` is its root module's file, and `cwd` a path from the root."""

    file: str
    crate: str
    cwd: str
    env: dict[str, str]


@dataclass(frozen=True)
class Diagnostic:
    file: str
    line: int
    code: str
    """The line as rustc read it."""
    rendered: str


@dataclass(frozen=True)
class Build:
    programs: list[Program] = field(default_factory=list)
    binaries: list[str] = field(default_factory=list)
    """The package's own programs, which integration tests may start."""
    errors: list[Diagnostic] = field(default_factory=list)
    timed_out: bool = False

    @property
    def ok(self) -> bool:
        return not (self.errors or self.timed_out)


def top_of(workspace: Workspace) -> Path:
    """The folder that rustc's relative paths start from."""
    return workspace_top(workspace.root / workspace.project.cwd, workspace.root)


def build(
    workspace: Workspace,
    slot: Path,
    scope: Sequence[str],
    overlay: Mapping[str, str],
    timeout: float,
) -> Build:
    """Build with coverage or, given an overlay, with its files in place of the workspace's.

    Cargo is not called at all while the slot holds the programs of this very build.
    """
    wrapper = "planted" if overlay else "measured"
    state = digests(workspace, top_of(workspace), overlay)
    key = digest_of(workspace.scratch, slot, scope, state)
    saved, latest = workspace.scratch / f"cargo-{key}.json", slot / "latest"
    if saved.is_file():
        fields = json.loads(saved.read_text(encoding="utf-8"))
        known = Build([Program(**each) for each in fields["programs"]], fields["binaries"])
        if _read(latest) == key:
            return known
        # A package's own programs are found at a fixed path, where a later build replaced them.
        kept = [replace(each, file=_kept_name(each.file, key)) for each in known.programs]
        if not known.binaries and all(
            file_in_slot(workspace, slot, p.file).is_file() for p in kept
        ):
            return Build(kept)
    latest.unlink(missing_ok=True)
    if overlay:
        cast_shadow(workspace, slot / "shadow", overlay)
    with building_in(slot), _lock_file_kept(top_of(workspace) / "Cargo.lock"):
        result = _outcome(workspace, _cargo_test(workspace, slot, wrapper, scope, state, timeout))
        if result.ok:
            saved.write_text(json.dumps(asdict(result)), encoding="utf-8")
            latest.write_text(key)
            keep([file_in_slot(workspace, slot, program.file) for program in result.programs], key)
    return result


def _kept_name(program: str, key: str) -> str:
    return str(kept_path(Path(program), key))


def file_in_slot(workspace: Workspace, slot: Path, file: str) -> Path:
    """Our own name for a file in the slot that a command named."""
    return slot / os.path.relpath(file, workspace.visible(slot))


def _cargo_test(
    workspace: Workspace,
    slot: Path,
    wrapper: str,
    scope: Sequence[str],
    state: Mapping[str, str],
    timeout: float,
) -> Completed:
    options = options_of(workspace.project)
    announce = ["sh", workspace.visible(workspace.install(DRIVER / "announce.sh"))]
    runner = f"target.{json.dumps(toolchain_of(workspace).facts['host'])}.runner"
    argv = [*options.cargo, "test", *options.flags, *scope, "--offline", "--message-format=json"]
    env = {
        **state,
        "CARGO_TARGET_DIR": str(slot / "target"),
        "CARGO_BUILD_BUILD_DIR": str(slot / "target"),
        "CARGO_INCREMENTAL": "1",
        "RUSTC_WRAPPER": "",
        "RUSTC_WORKSPACE_WRAPPER": str(_installed(slot.parent / f"rustc-{wrapper}")),
        "COVERGEN_ROOT": str(workspace.root),
        "COVERGEN_SHADOW": str(slot / "shadow"),
        "LLVM_PROFILE_FILE": os.devnull,
    }
    announcing = f"--config={runner}={json.dumps(announce, ensure_ascii=False)}"
    return workspace.run([*argv, announcing], env=env, timeout=timeout)


def _outcome(workspace: Workspace, done: Completed) -> Build:
    if done.timed_out:
        return Build(timed_out=True)
    messages = list(json_lines(_ANNOUNCED.sub("", done.stdout), '{"reason":'))
    if not done.ok:
        return Build(errors=_errors(workspace, messages, done))
    crates, binaries = {}, []
    for message in messages:
        if message.get("executable") and message["profile"]["test"]:
            crates[message["executable"]] = workspace.relative(message["target"]["src_path"])
        elif message.get("executable"):
            binaries.append(message["executable"])
    usual = toolchain_of(workspace).variables
    programs = []
    for file, cwd, listing in _ANNOUNCED.findall(done.stdout):
        given = variables_in(listing).items()
        env = {k: v for k, v in given if usual.get(k) != v and not _OF_ONE_RUN.fullmatch(k)}
        if crate := crates.get(file):
            programs.append(Program(file, crate, workspace.relative(cwd) or ".", env))
    if crates and not programs:
        raise CovergenError(
            "cargo builds these tests for another platform, or starts them through a runner.",
            "Set `cargo.test_args` to `--target` and the `host` that `rustc -vV` prints.",
        )
    return Build(programs, binaries)


def _errors(
    workspace: Workspace, messages: Sequence[dict[str, Any]], done: Completed
) -> list[Diagnostic]:
    top, errors = top_of(workspace), []
    for entry in messages:
        message = entry.get("message")
        if (
            message
            and message["level"].startswith("error")
            and "aborting" not in message["message"]
        ):
            span = next((span for span in message["spans"] if span["is_primary"]), None)
            while span and span.get("expansion"):
                span = span["expansion"]["span"]
            file = span and workspace.relative(
                os.path.join(workspace.visible(top), span["file_name"])
            )
            code = "".join(line["text"] for line in span["text"]) if span else ""
            line = span["line_start"] if span else 0
            errors.append(Diagnostic(file or "", line, code, message["rendered"]))
    text = "".join(error.rendered for error in errors if not error.file) + done.stderr
    if not errors or _TOOLCHAIN_FAULT.search(text):
        offline = re.search("offline|failed to download|no matching package", text)
        fix = f"Run `{FETCH}`: covergen builds offline." if offline else "Make `cargo test` build."
        raise CovergenError(f"cargo cannot build the tests:\n{text.strip()[-2000:]}", fix)
    return list(dict.fromkeys(errors))


def json_lines(output: str, opening: str) -> Iterator[dict[str, Any]]:
    """The objects that start with `opening`. Other output may stand before one on its line."""
    for line in output.split("\n"):
        if opening in line:
            try:
                yield json.loads(line[line.index(opening) :])
            except ValueError:
                continue


@contextmanager
def _lock_file_kept(file: Path) -> Iterator[None]:
    """Cargo writes a missing or outdated lock file, which is no fault of a test."""
    before = file.read_bytes() if file.is_file() else None
    try:
        yield
    finally:
        if before is None:
            file.unlink(missing_ok=True)
        elif file.read_bytes() != before:
            file.write_bytes(before)


def _installed(wrapper: Path) -> Path:
    script = (DRIVER / "rustc.sh").read_text(encoding="utf-8")
    if _read(wrapper) != script:
        partial = wrapper.with_suffix(f".{os.urandom(4).hex()}")
        partial.write_text(script, encoding="utf-8")
        partial.chmod(0o755)
        partial.replace(wrapper)
    return wrapper


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8") if file.is_file() else ""
