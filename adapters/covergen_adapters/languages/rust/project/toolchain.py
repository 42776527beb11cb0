"""Finds cargo, rustc and the LLVM tools, outside a sandbox and in one."""

from __future__ import annotations

import json
import os
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path

from covergen_adapters.languages.advice import in_package
from covergen_adapters.languages.rust.project.layout import MANIFEST, workspace_top
from covergen_adapters.languages.rust.project.options import options_of
from covergen_core.api import Check, CovergenError, Environment, Project, Shell, Workspace

DRIVER = Path(__file__).with_name("driver")
FETCH = "cargo fetch"
_INSTALL = "Install Rust with rustup, or put cargo and rustc on PATH."
_PASSED_ON = ("RUSTUP_TOOLCHAIN", "RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "RUST_MIN_STACK")
_TOOL_VARIABLES = {"llvm-cov": "LLVM_COV", "llvm-profdata": "LLVM_PROFDATA"}


@dataclass(frozen=True)
class Toolchain:
    facts: dict[str, str]
    """What `toolchain.sh` printed."""
    variables: dict[str, str] = field(default_factory=dict)
    """The environment of a command that cargo did not start."""

    def llvm(self, tool: str) -> str:
        if tool not in self.facts:
            check = self.llvm_check(tool)
            raise CovergenError(f"Coverage cannot be read: {check.detail}.", check.fix)
        return self.facts[tool]

    def llvm_check(self, tool: str) -> Check:
        major = self.facts["llvm"]
        if tool in self.facts:
            return Check(tool, True, f"LLVM {major}")
        by_system = f"apt-get install llvm-{major}  # or set {_TOOL_VARIABLES[tool]}"
        fix = "rustup component add llvm-tools" if "rustup" in self.facts else by_system
        return Check(tool, False, f"no {tool} of LLVM {major}, which rustc uses, was found", fix)


def environment(project: Project) -> Environment:
    """Only parts of cargo's home are shown: it also holds the token for publishing."""
    variables = {"CARGO_NET_OFFLINE": "true", "RUSTUP_AUTO_INSTALL": "0"}
    variables |= {"CARGO_TERM_COLOR": "never", "CARGO_CACHE_AUTO_CLEAN_FREQUENCY": "never"}
    cargo, rustup = _home("CARGO_HOME", ".cargo"), _home("RUSTUP_HOME", ".rustup")
    if project.foreign_toolchain:
        borrowed = []
        if project.stock_image and (cargo / "registry").is_dir():
            variables["CARGO_HOME"] = str(cargo)
            borrowed += [cargo / "registry", cargo / "git"]
        # The image lacks llvm-tools, and can run a toolchain that rustup installed for Linux.
        if project.stock_image and any(rustup.glob("toolchains/*-linux-gnu")):
            variables["RUSTUP_HOME"] = str(rustup)
            borrowed.append(rustup)
        return Environment(variables=variables, readable=tuple(borrowed), image="rust:1")
    variables |= {"CARGO_HOME": str(cargo), "RUSTUP_HOME": str(rustup)}
    for name in (*_PASSED_ON, *_TOOL_VARIABLES.values()):
        variables |= {name: os.environ[name]} if os.environ.get(name) else {}
    readable = [rustup, *(cargo / n for n in ("bin", "registry", "git", "config.toml", "config"))]
    for program in ("cargo", "rustc", *(variables.get(v, t) for t, v in _TOOL_VARIABLES.items())):
        if found := shutil.which(program):
            real = Path(found).resolve().parent
            readable += [Path(found).absolute().parent, real, real.parent / "lib"]
    return Environment(
        variables=variables,
        path=() if shutil.which("cargo") else (cargo / "bin",),
        readable=tuple(path for path in dict.fromkeys(readable) if path.exists()),
    )


def checks(project: Project, shell: Shell) -> list[Check]:
    if not any((f / MANIFEST).is_file() for f in (project.folder, *project.folder.parents)):
        fix = "Set `cwd` to the folder of a package or a workspace."
        return [Check(MANIFEST, False, f"there is none in {project.folder}", fix)]
    cargo = options_of(project).cargo
    version = shell.run([*cargo, "--version"])
    if not version.ok:
        return [Check("cargo", False, _cause(version.output), _INSTALL)]
    try:
        toolchain = Toolchain(_facts(project, shell))
    except CovergenError as error:
        return [Check("rustc", False, error.problem, error.fix)]
    found = [
        Check("cargo", True, version.stdout.strip()),
        Check("rustc", True, f"{toolchain.facts['release']} {toolchain.facts['host']}"),
        *map(toolchain.llvm_check, _TOOL_VARIABLES),
    ]
    # Without a lock file, resolving would write one.
    if (workspace_top(project.folder) / "Cargo.lock").is_file():
        platform = f"--filter-platform={toolchain.facts['host']}"
        read = shell.run([*cargo, "metadata", "--format-version=1", "--frozen", platform])
        detail = "downloaded" if read.ok else _cause(read.stderr)
        fix = in_package(project, FETCH)
        found.append(Check("dependencies", read.ok, detail, fix, warning="lock file" in detail))
    return found


def toolchain_of(workspace: Workspace) -> Toolchain:
    saved = workspace.scratch / "cargo-toolchain.json"
    if not saved.is_file():
        listing = workspace.run(["env", "-0"]).stdout
        toolchain = Toolchain(_facts(workspace.project, workspace), variables_in(listing))
        saved.write_text(json.dumps(asdict(toolchain)), encoding="utf-8")
    return Toolchain(**json.loads(saved.read_text(encoding="utf-8")))


def variables_in(listing: str) -> dict[str, str]:
    entries = (entry.partition("=") for entry in listing.split("\0"))
    return {name: value for name, equals, value in entries if equals}


def _facts(project: Project, shell: Shell) -> dict[str, str]:
    script = (DRIVER / "toolchain.sh").read_text(encoding="utf-8")
    done = shell.run(["sh", "-c", script, "sh", "rustc", *options_of(project).toolchain])
    if not done.ok:
        raise CovergenError(f"rustc does not run: {_cause(done.output)}", _INSTALL)
    return variables_in(done.stdout.replace("\n", "\0"))


def _home(variable: str, usual: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / usual).absolute()


def _cause(output: str) -> str:
    lines = output.strip().splitlines() or ["it printed nothing"]
    return next((line for line in lines if line.startswith("error")), lines[0])
