"""One Markdown pack a runner: how good tests are written in its ecosystem."""

from pathlib import Path


def idiom_pack(runner: str) -> str:
    return Path(__file__).with_name(f"{runner}.md").read_text(encoding="utf-8")
