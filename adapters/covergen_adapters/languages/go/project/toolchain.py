"""Where Go lives on this machine, the project's options for it, and whether it is ready."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path

from covergen_adapters.languages.advice import in_package
from covergen_adapters.languages.go.project.modules import Modules, nearest, read
from covergen_core.api import Check, CovergenError, Environment, Project, Shell

_OLDEST = (1, 22)
_IMAGE = "golang:1"
_INHERITED = (
    *("GOFLAGS", "GOEXPERIMENT", "GOTOOLCHAIN", "GOPRIVATE", "GONOSUMDB", "GODEBUG"),
    *("CGO_ENABLED", "CGO_CFLAGS", "CGO_CPPFLAGS", "CGO_LDFLAGS", "CC", "CXX", "PKG_CONFIG_PATH"),
)
# With an empty home, every go command would otherwise start a telemetry process.
_OFFLINE = {"GOPROXY": "off", "GO_TELEMETRY_CHILD": "2"}
_CACHED = {"GOCACHE": "go-build", "GOLANGCI_LINT_CACHE": "golangci-lint"}


def setting(name: str) -> str:
    """What `go env` would say the user has set."""
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    files = [config / "go/env", Path.home() / "Library/Application Support/go/env"]
    text = "\n".join(map(read, [Path(os.environ["GOENV"])] if os.environ.get("GOENV") else files))
    saved = re.search(rf"^{name}=(.*)", text, re.MULTILINE)
    return os.environ.get(name) or (saved[1] if saved else "")


def environment(project: Project) -> Environment:
    gopath = Path(setting("GOPATH").split(os.pathsep)[0] or Path.home() / "go")
    modules = Path(setting("GOMODCACHE") or gopath / "pkg/mod")
    if project.stock_image and modules.is_dir():
        borrowed = {**_OFFLINE, "GOMODCACHE": str(modules)}
        return Environment(variables=borrowed, cached=_CACHED, readable=(modules,), image=_IMAGE)
    if project.foreign_toolchain:
        return Environment(variables=_OFFLINE, cached=_CACHED, image=_IMAGE)
    variables = {name: value for name in _INHERITED if (value := setting(name))}
    if "GOFLAGS" in variables:  # With -mod=mod, a run could edit go.mod.
        variables["GOFLAGS"] = variables["GOFLAGS"].replace("-mod=mod", "-mod=readonly")
    variables |= {**_OFFLINE, "GOMODCACHE": str(modules)}
    program = shutil.which(command_of(project)[0]) or shutil.which("go")
    programs = [Path(program).resolve().parent] if program else []
    roots = [folder.parent for folder in programs if (folder.parent / "src/runtime").is_dir()]
    # A toolchain that go.mod asks for is verified against the checksums kept here.
    readable = (*roots, modules, gopath / "pkg/sumdb", gopath / "bin")
    return Environment(
        variables=variables | {"GOPATH": str(gopath)},
        path=tuple(programs),
        cached=_CACHED,
        readable=tuple(folder for folder in readable if folder.is_dir()),
    )


def command_of(project: Project) -> list[str]:
    command = list(project.options.get("command") or ["go"])
    return [*command, "test"] if Path(command[-1]).name == "go" else command


def go_of(project: Project) -> str:
    first = command_of(project)[0]
    return first if re.fullmatch(r"go[\d.]*", Path(first).name) else "go"


def listed(project: Project, key: str) -> list[str]:
    value = project.options.get(key) or []
    words = re.split(r"[\s,]+", value.strip()) if isinstance(value, str) else value
    if not isinstance(words, list | tuple) or not all(isinstance(word, str) for word in words):
        raise CovergenError(f"go.{key} is {value!r}.", "Give it a list of strings.")
    return list(words)


def build_flags(project: Project) -> list[str]:
    race, tags = project.options.get("race") or False, listed(project, "build_tags")
    if not isinstance(race, bool):
        raise CovergenError(f"go.race is {race!r}.", "Set it to true or false.")
    return ["-race"] * race + [f"-tags={','.join(tags)}"] * bool(tags)


def packages_of(project: Project) -> list[str]:
    return listed(project, "packages") or Modules.of(project).patterns()


def preflight(project: Project, shell: Shell) -> list[Check]:
    go = go_of(project)
    asked = shell.run([go, "env", "GOVERSION", "CGO_ENABLED", "GOFLAGS"])
    version = re.match(r".*?go(\d+)\.(\d+)\S*", asked.stdout)
    install = "Install Go 1.22 or later, as new as go.mod asks: https://go.dev/doc/install"
    if not asked.ok or not version:
        return [Check("go", False, asked.output.strip(), install)]
    _, cgo, flags, *_ = [*asked.stdout.split("\n"), "", ""]
    recent = (int(version[1]), int(version[2])) >= _OLDEST
    checks = [Check("go", recent, f"{version[0]} {flags}".strip(), install)]
    if not Modules.of(project).members:
        above = nearest(project.folder, "go.mod")
        fix = f"Set root to {above}, and cwd to this folder." if above else "go mod init NAME"
        return [*checks, Check("go.mod", False, f"none in {project.folder}", fix)]
    if "-race" in build_flags(project):
        detail = "cgo is on" if cgo == "1" else "-race needs cgo"
        fix = "Install a C compiler (apt-get install gcc), or set go.race to false."
        checks.append(Check("race detector", cgo == "1", detail, fix))
    return [*checks, _dependencies(project, shell)]


def _dependencies(project: Project, shell: Shell) -> Check:
    errors = "{{with .Error}}{{.Err}}\n{{end}}"
    argv = [go_of(project), "list", "-e", "-deps", "-test", "-buildvcs=false", f"-f={errors}"]
    done = shell.run([*argv, *build_flags(project), *packages_of(project)])
    absent = r".*(GOPROXY=off|go\.sum entry|inconsistent vendoring|updates to go\.mod|go\.mod:\d).*"
    found = re.search(absent, done.output)
    if done.ok and not found:
        return Check("modules", True, "downloaded")
    cause = found[0] if found else done.stderr.strip()
    fix = "vendor" if "vendor" in cause else "download" if "GOPROXY" in cause else "tidy"
    return Check("modules", False, cause, in_package(project, f"go mod {fix}"))
