"""Builds a source's probing program in the shadow tree, so that no file of the project changes."""

from __future__ import annotations

import logging
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from string import Template

from covergen_adapters.languages.probing.callers import Function
from covergen_adapters.languages.probing.marks import Mark
from covergen_adapters.languages.probing.programs import BUILD_SECONDS, Program
from covergen_adapters.languages.rust.probing.calls import Callee, callee_of
from covergen_adapters.languages.rust.probing.crate import Crate
from covergen_adapters.languages.rust.probing.marking import marked
from covergen_adapters.languages.rust.probing.shapes import Shapes
from covergen_adapters.languages.rust.project.building import Build, build, file_in_slot
from covergen_adapters.languages.rust.project.layout import Target
from covergen_adapters.languages.rust.project.modules import Crates
from covergen_adapters.languages.rust.project.options import options_of
from covergen_adapters.languages.rust.project.planting import overlay_for
from covergen_adapters.languages.rust.project.slots import claimed_slot
from covergen_core.api import Subject, Workspace

log = logging.getLogger(__name__)

_HERE = Path(__file__).parent
_MOST_BUILDS = 5
# The harness captures what the project's code prints, so only answers reach standard output.
_ARGUMENTS = "covergen_calls::covergen_serve --test-threads=1"
STANDARD_NAMES = {
    "Box": "boxed::Box",
    "String": "string::String",
    "ToString": "string::ToString",
    "Vec": "vec::Vec",
    "format": "format",
    "vec": "vec",
}
"""What a `no_std` crate's tests have to import."""


@dataclass(frozen=True)
class Source:
    subject: Subject
    workspace: Workspace
    crates: Crates
    home: Target
    module: tuple[str, ...]

    @cached_property
    def crate(self) -> Crate:
        files = self.crates.modules(self.home.file).items()
        inside = {path: self.crates.document(file) for path, file in files if file[:3] != "../"}
        return Crate(inside, self.module)

    @cached_property
    def path(self) -> str:
        return self.crate.documents[self.module].path

    @cached_property
    def callees(self) -> list[Callee]:
        shapes = Shapes(self.crate)
        own = (each for each in self.crate.members if each.document.path == self.path)
        return [callee for each in own if (callee := callee_of(self.crate, shapes, each))]

    @cached_property
    def functions(self) -> list[Function]:
        return [
            Function.at(each.document, each.node, public=each.public)
            for each in self.crate.members
            if each.document.path == self.path and each.item.kind == "function_item"
        ]

    def build(self, out: Path, mutated: str | None = None) -> Program | None:
        """A call that does not compile, such as one with an unmet bound, is left out."""
        workspace, calls, bold = self.workspace, dict(enumerate(self.callees)), True
        scope = options_of(workspace.project).scope([self.home])
        with claimed_slot(workspace) as slot:
            planted = {self.path: mutated} if mutated else {}
            planted = overlay_for(workspace, self.crates, (), slot, planted)
            for _ in range(_MOST_BUILDS):
                marks: list[Mark] = []
                overlay = self._overlay(planted, calls, marks, bold=bold)
                built = build(workspace, slot, scope, overlay, BUILD_SECONDS)
                if built.ok:
                    return self._program(built, slot, out, marks)
                owners = [re.match(r"fn covergen_call_(\d+)", error.code) for error in built.errors]
                wrong = {int(owner[1]) for owner in owners if owner}
                calls = {number: call for number, call in calls.items() if number not in wrong}
                log.debug("%s", "".join(error.rendered for error in built.errors))
                if not wrong and not (bold and built.errors):
                    break
                bold = bold and all(owners)
        cause = built.errors[0].rendered.strip() if built.errors else "it ran out of time"
        level = logging.DEBUG if mutated else logging.WARNING
        log.log(level, "probe cannot build %s: %s", self.path, cause)
        return None

    def _overlay(
        self,
        planted: Mapping[str, str],
        calls: Mapping[int, Callee],
        marks: list[Mark],
        *,
        bold: bool,
    ) -> dict[str, str]:
        overlay = dict(planted)
        for document in {each.path: each for each in self.crate.documents.values()}.values():
            if document.path in planted:
                document = document.reparse(planted[document.path])
            overlay[document.path] = marked(self.subject.language, document, marks, bold=bold)
        lacking = [path for name, path in STANDARD_NAMES.items() if name not in self.crate.in_scope]
        overlay[self.path] += Template(_read("calls.rs.txt")).substitute(
            imports=f"extern crate std; use self::std::{{{', '.join(lacking)}}};",
            functions="\n".join(call.wrapper(number) for number, call in calls.items()),
            listed=", ".join(f'("{number}", covergen_call_{number})' for number in calls),
        )
        driver = f"{_read('driver/probe.rs')}\nconst MARKS: usize = {len(marks)};"
        overlay[self.home.file] += f"\nmod covergen_probe {{\n{driver}\n}}\n"
        return overlay

    def _program(self, built: Build, slot: Path, out: Path, marks: list[Mark]) -> Program | None:
        for program in built.programs:
            if program.crate == self.home.file:
                file = Path(shutil.copy(file_in_slot(self.workspace, slot, program.file), out))
                return Program(
                    file=file, marks=marks, cwd=program.cwd, arguments=_ARGUMENTS, env=program.env
                )
        return None


def _read(name: str) -> str:
    return (_HERE / name).read_text(encoding="utf-8")
