"""Globs with `**`, `*`, `?` and `{a,b}`. Brackets are plain text, as in `[id].ts`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from functools import lru_cache

from covergen_core.api import CovergenError

MAX_ALTERNATIVES = 1000
_INNERMOST_CHOICE = re.compile(r"\{([^{}]*,[^{}]*)\}|\{([^{},]*)\}")


def matches(path: str, globs: Sequence[str]) -> bool:
    """Whether any glob matches the whole path. One that ends in a plain name may be a folder."""
    pattern = _compiled((globs,) if isinstance(globs, str) else tuple(globs))
    return pattern.fullmatch(f"{path.removeprefix('./')}/") is not None


@lru_cache(maxsize=1024)
def _compiled(globs: tuple[str, ...]) -> re.Pattern[str]:
    choices = [_translated(plain) for glob in globs if glob for plain in _without_braces(glob)]
    return re.compile("|".join(choices) or "(?!)", re.DOTALL)


def _without_braces(glob: str) -> list[str]:
    done: list[str] = []
    pending = [glob]
    while pending:
        current = pending.pop()
        if choice := _INNERMOST_CHOICE.search(current):
            before, after = current[: choice.start()], current[choice.end() :]
            # Braces with no comma in them are text; NUL and SOH stand in for them until the end.
            options = choice[1].split(",") if choice[1] else [f"\0{choice[2]}\1"]
            pending += [before + option + after for option in options]
            if choice[2]:
                pending.append(
                    before + choice[2] + after
                )  # `*.{ts}` is a common way to say `*.ts`.
        else:
            done.append(current.replace("\0", "{").replace("\1", "}"))
        if len(done) + len(pending) > MAX_ALTERNATIVES:
            raise CovergenError(
                f"The glob '{glob[:80]}' stands for more than {MAX_ALTERNATIVES} patterns.",
                "Use * in place of some of its {a,b} choices.",
            )
    return done


def _translated(glob: str) -> str:
    """A regular expression for a path with a slash after each part, the last one too."""
    parts = posixpath.normpath(glob).lstrip("/").split("/")
    if parts == ["."]:
        return ".*"
    pieces = []
    for previous, part in zip(["", *parts], parts, strict=False):
        if part != "**":
            pieces.append(f"{_translated_name(part)}/")
        elif previous != "**":
            pieces.append("(?:[^/]+/)*")
    may_be_a_folder = glob.endswith("/") or not re.search(r"[*?]", parts[-1])
    return "".join(pieces) + (".*" if may_be_a_folder else "")


def _translated_name(name: str) -> str:
    first, *rest = (re.escape(text).replace(r"\?", "[^/]") for text in re.split(r"\*+", name))
    if not rest:
        return first
    # Atomic groups keep a name with many stars from backtracking without end.
    return first + "".join(f"(?>[^/]*?{text})" for text in rest[:-1]) + f"[^/]*{rest[-1]}"
