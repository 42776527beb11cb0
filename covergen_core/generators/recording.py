"""A folder of replies. They are filed by target and turn, so no prompt or machine is in the key."""

from __future__ import annotations

import glob
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from pydantic import BaseModel, ValidationError

from covergen_core.api import GeneratorError, Reply, Request, Target, Usage
from covergen_core.encoding import text_of
from covergen_core.execution.files import explained, write_atomically
from covergen_core.repo.codebase import Codebase
from covergen_core.syntax.text import words

_MANIFEST = "recording.json"
_FORMAT = 1


class _Facts(BaseModel):
    """What is known of a reply besides its text."""

    usage: Usage = Usage()
    stop: Literal["done", "truncated", "refused"] = "done"


class Recording:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def converses(self) -> bool:
        """Whether the recorded generator read prompts. Raises if the format is unknown."""
        return bool(self._manifest().get("converses", True))

    def _manifest(self) -> dict[str, Any]:
        file = self.folder / _MANIFEST
        try:
            manifest = json.loads(file.read_bytes())
            version = manifest["version"]
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, ValueError, KeyError, TypeError):
            raise GeneratorError(f"{file} is damaged.", "Delete it.", fatal=True) from None
        if version != _FORMAT:
            raise GeneratorError(
                f"{file} is in format {version}, and this covergen reads format {_FORMAT}.",
                "Upgrade covergen, or record into another folder.",
                fatal=True,
            )
        return dict(manifest)

    def has_parts(self, repo: str, source: str) -> bool:
        """Whether some reply for this source may be for a part of a function of ordinary length."""
        if self._manifest().get("whole_functions"):
            return False
        pattern = f"{glob.escape(source)}.*@[0-9]*.md"
        return any(any((self.folder / each).glob(pattern)) for each in (quote(repo, safe=""), ""))

    def file_for(self, request: Request) -> Path:
        return self._file(request, request.repo, request.part, request.turn)

    def read(self, request: Request) -> Reply | None:
        """A conversation written by hand may leave out the repo and the part."""
        keys = [(repo, part) for repo in (request.repo, "") for part in (request.part, "")]
        repo, part = next((key for key in keys if self._file(request, *key, 0).exists()), keys[0])
        file = self._file(request, repo, part, request.turn)
        if not self._file(request, repo, part, 0).exists():
            file = self._as_top_level(request) or file
        if not file.exists():
            return None
        side = file.with_suffix(".json")
        try:
            text = text_of(file.read_bytes())
            facts = _Facts.model_validate_json(side.read_bytes()) if side.exists() else _Facts()
        except OSError as error:
            raise GeneratorError(f"Cannot read {error.filename}: {error.strerror}.") from None
        except ValidationError:
            raise GeneratorError(f"{side} is damaged.", "Delete it: it is optional.") from None
        return Reply(text=text, usage=facts.usage, stop=facts.stop)

    def _as_top_level(self, request: Request) -> Path | None:
        """Release 0.1.0 gave no name of its own to a function that a call wraps."""
        if self._manifest().get("whole_functions"):
            return None
        source, name = glob.escape(request.target.source), request.target.symbol
        for repo in (quote(request.repo, safe=""), ""):
            for first in sorted((self.folder / repo).glob(f"{source}.(top-level)*.1.md")):
                if name in words(text_of(first.read_bytes())):
                    return first.with_name(f"{first.name[:-4]}{request.turn + 1}.md")
        return None

    def begin(self, *, converses: bool) -> None:
        self.converses()  # A folder in another format is left alone.
        self._write(
            self.folder / _MANIFEST,
            _as_json(version=_FORMAT, converses=converses, whole_functions=True),
        )

    def write(self, request: Request, reply: Reply) -> None:
        file = self.file_for(request)
        facts = _as_json(model=reply.model, stop=reply.stop, usage=asdict(reply.usage))
        self._write(file.with_suffix(".json"), facts)
        self._write(file, reply.text)

    def _file(self, request: Request, repo: str, part: str, turn: int) -> Path:
        target = request.target
        symbol = quote(target.symbol, safe="$()").replace("%20", "-") + (f"@{part}" if part else "")
        folder = self.folder / quote(repo, safe="").replace("..", "%2E%2E")
        return folder / f"{target.source}.{symbol}.{turn + 1}.md"

    def _write(self, file: Path, text: str) -> None:
        with explained(f"record to {file}"):
            write_atomically(file, text.encode("utf-8", "replace"))


def part_of(repo: Codebase, target: Target) -> str:
    """The first line, unless the symbol alone names the target, even where case is ignored."""
    defined = repo.language.definitions(repo.document(target.source))
    namesakes = [each.lines for each in defined if each.symbol.lower() == target.symbol.lower()]
    alone = namesakes == [target.lines] or (not namesakes and target.lines.start == 1)
    words = ("" if alone else str(target.lines.start), "harden" if target.survivors else "")
    return "-".join(filter(None, words))


def _as_json(**fields: Any) -> str:
    return json.dumps(fields, indent=2) + "\n"
