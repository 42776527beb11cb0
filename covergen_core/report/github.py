"""The forms that GitHub Actions reads: annotations, and the Markdown of a step summary."""

from __future__ import annotations

import re
from pathlib import Path

from covergen_core.syntax.inert import printable


def annotation(level: str, file: str, lines: range, title: str, message: str) -> str:
    file = _data(file).replace(":", "%3A").replace(",", "%2C")
    place = f"file={file},line={lines[0]},endLine={lines[-1]}"
    return f"::{level} {place},title={title}::{_data(message)}\n"


def checkout_prefix(root: Path) -> str:
    """What leads from the top of the checkout, where a forge's paths start, to the root."""
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
    return "".join(f"{part}/" for part in root.relative_to(top).parts)


def fenced(code: str, label: str) -> str:
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
    return f"{fence}{label}\n{code}\n{fence}"


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$@#]", lambda mark: f"&#{ord(mark[0])};", printable(text))


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
