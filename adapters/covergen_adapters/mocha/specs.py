"""Which files mocha collects, and where a new one must go to be among them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from glob import iglob
from pathlib import Path

from covergen_adapters.mocha.options import Options
from covergen_adapters.node.api import read_json
from covergen_core.api import Document, Project, Tools

_SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
_DECLARERS = {"describe", "context", "suite", "it", "specify", "test", "xdescribe", "xit"}


def collected(project: Project, options: Options, tools: Tools, new: str = "") -> list[str]:
    """The project's files, and the file `new`, that mocha would load as specs."""
    local = {project.from_cwd(f): f for f in (*project.files, new) if _SCRIPT.search(f)}
    globs = []
    for pattern in _patterns(options):
        if (flat := _as_the_shell_reads(project, pattern)) and any(
            tools.matches(path, [flat]) for path in local
        ):
            pattern = flat
        globs += _globs(pattern, options)
    ignored = [posixpath.normpath(glob) for glob in options.get("ignore", ())]
    visible = (path for path in local if not posixpath.basename(path).startswith("."))
    return [local[p] for p in visible if tools.matches(p, globs) and not tools.matches(p, ignored)]


def place_for(project: Project, options: Options, proposed: str, tools: Tools) -> str | None:
    """The first place where mocha collects the new spec, and still collects all the others."""
    before = set(collected(project, options, tools))
    stem, own = posixpath.basename(proposed).split(".")[0], posixpath.splitext(proposed)[1]
    globs = (glob for pattern in _patterns(options) for glob in _globs(pattern, options))
    examples = (_example(glob, stem, own) for glob in globs if "*" in glob)
    for place in (proposed, *map(project.from_root, examples)):
        if set(collected(project, options, tools, place)) >= {*before, place}:
            return place
    return None


def expanded(project: Project, folder: Path, args: Sequence[str]) -> Iterator[str]:
    """The script's arguments, with each unquoted glob narrowed to what the shell makes of it."""
    for word in args:
        flat = _as_the_shell_reads(project, word)
        yield flat if flat and any(iglob(flat, root_dir=folder)) else word


@lru_cache(maxsize=4096)
def only_declares_cases(parse: Callable[[str, bytes], Document], spec: str, data: bytes) -> bool:
    """Whether other specs can run without this one: it has no root hook, and sets nothing up."""
    document, heads = parse(spec, data), set()
    for statement in document.root.named_children:
        if statement.type == "expression_statement":
            node = statement.named_children[0]
            while inner := node.child_by_field_name("function") or node.child_by_field_name(
                "object"
            ):
                node = inner
            if node.type != "string":
                heads.add(document.text_of(node))
    return bool(heads) and heads <= _DECLARERS


def _patterns(options: Options) -> list[str]:
    return [posixpath.normpath(pattern) for pattern in options.get("spec") or ["test"]]


def _globs(pattern: str, options: Options) -> list[str]:
    """A pattern is a glob, a file, a file without its extension, or a folder."""
    if re.search(r"[*?{]", pattern):
        return [pattern]
    listed = [part for value in options.get("extension", ()) for part in value.split(",")]
    endings = [f".{ending.strip().lstrip('.')}" for ending in listed or ("js", "cjs", "mjs")]
    inside = posixpath.normpath(f"{pattern}/{'**/*' if options.get('recursive') else '*'}")
    itself = [pattern] if _SCRIPT.search(pattern) else []  # A bare name would match all below it.
    return [*itself, *(start + ending for start in (inside, pattern) for ending in endings)]


def _as_the_shell_reads(project: Project, word: str) -> str | None:
    """To `sh`, an unquoted `**` is `*`. It hands mocha the word itself only if nothing matches."""
    if "**" not in word or "{" in word:
        return None
    scripts = read_json(project.folder / "package.json").get("scripts")
    words = " ".join(map(str, scripts.values())).split() if isinstance(scripts, dict) else []
    is_unquoted = word in words or f"./{word}" in words
    return word.replace("**", "*") if is_unquoted else None


def _example(glob: str, stem: str, extension: str) -> str:
    """A path that the glob matches: `spec/**/*.{js,ts}` gives `spec/STEM.ts` for `.ts`."""

    def choice(braces: re.Match[str]) -> str:
        choices = braces[1].split(",")
        return next((each for each in choices if f".{each}" == extension), choices[0])

    plain = re.sub(r"\{([^}]*)\}", choice, glob).replace("**/", "")
    return re.sub(r"\*+", lambda _: stem, plain)
