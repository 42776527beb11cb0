"""Globs with `**`, `*`, `?`, `{a,b}` and `!(a|b)`. Brackets are plain text, as in `[id].ts`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from covergen_core.api import CovergenError

MAX_ALTERNATIVES = 1000
MAX_STARS = 8  # In one name. Each multiplies the time that a failed match can take.


def matches(path: str, globs: Sequence[str]) -> bool:
    """Whether any glob matches the whole path. One that ends in a plain name may be a folder."""
    path = f"{path.removeprefix('./')}/"
    for text, pattern in _compiled((globs,) if isinstance(globs, str) else tuple(globs)):
        if text in path and pattern.match(path):
            return True
    return False


@lru_cache(maxsize=1024)
def _compiled(globs: tuple[str, ...]) -> list[tuple[str, re.Pattern[str]]]:
    """Each pattern, after some text that every match holds and that is far quicker to look for."""
    return [
        (max(re.split(r"[*?/\\]|.?\(.*", pattern), key=len), _regex(pattern))
        for glob in filter(None, globs)
        for pattern in _patterns(glob)
    ]


def _regex(pattern: str) -> re.Pattern[str]:
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.EXTGLOB | glob.FORCEUNIX
    return re.compile(glob.translate(pattern, flags=flags)[0][0])


def _patterns(glob: str) -> Iterator[str]:
    import bracex

    escaped = re.sub(r"[\[\\]", r"\\\g<0>", glob)
    escaped = re.sub(r"\{([^{},]+)\}", r"{\1,\\{\1\\}}", escaped)  # `*.{ts}` often means `*.ts`.
    try:
        choices = bracex.expand(escaped, keep_escapes=True, limit=MAX_ALTERNATIVES)
    except bracex.ExpansionLimitException:
        raise CovergenError(
            f"The glob '{glob[:80]}' stands for more than {MAX_ALTERNATIVES} patterns.",
            "Use * in place of some of its {a,b} choices.",
        ) from None
    for choice in choices:
        plain = posixpath.normpath(choice).lstrip("/")
        if any(name.count("*") > MAX_STARS for name in plain.split("/")):
            raise CovergenError(
                f"The glob '{glob[:80]}' has more than {MAX_STARS} stars in one name.", "Use fewer."
            )
        may_be_a_folder = choice.endswith("/") or not re.search(r"[*?]", posixpath.basename(plain))
        yield "**" if plain == "." else f"{plain}/**" if may_be_a_folder else plain
