"""Where unittest's discovery, which is Django's too, looks for tests."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import PurePosixPath

from covergen_adapters.languages.python.packages import missing_inits
from covergen_adapters.languages.python.settings import read
from covergen_core.api import Project

PATTERN = "test*.py"
SPECS = ("**/test_*.py", "**/tests_*.py", "**/tests.py")


@dataclass(frozen=True)
class Discovery:
    """Paths are relative to the project's `cwd`, unless they are arguments or results."""

    project: Project
    starts: tuple[str, ...]
    """The folders that the command searches, and the files that it names."""
    pattern: str = PATTERN

    @classmethod
    def of_names(cls, project: Project, names: Sequence[str], pattern: str) -> Discovery:
        """From paths, or from the dotted names of packages, modules, classes and methods."""
        return cls(project, tuple(_path_of(project, name) for name in names) or (".",), pattern)

    def specs(self) -> list[str]:
        files = (file for file in self.project.files if file.endswith(".py"))
        return [
            file
            for file in files
            if self.finds(path := PurePosixPath(self.project.from_cwd(file)))
            # `testing.py` and `testutils.py` match the pattern too.
            and (
                any(path.match(glob.removeprefix("**/")) for glob in SPECS)
                or re.search(r"\bdef (test|load_tests)", read(self.project.root / file))
            )
        ]

    def finds(self, path: PurePosixPath, made: Collection[str] = ()) -> bool:
        is_named = fnmatch(path.name, self.pattern) and path.stem.isidentifier()
        return str(path) in self.starts or (is_named and self.enters(path.parent, made))

    def enters(self, folder: PurePosixPath, made: Collection[str] = ()) -> bool:
        """Below its start, discovery enters only packages. `made` are files still to be added."""
        for each in (folder, *folder.parents):
            if str(each) in self.starts:
                return True
            init = self.project.from_root(str(each / "__init__.py"))
            if each.name == ".." or not (init in made or (self.project.root / init).is_file()):
                break
        return False

    def place(self, source: str, wanted: PurePosixPath) -> str:
        """The nearest place to `wanted` that is found, once its new folders are packages."""
        if all(start.endswith(".py") for start in self.starts):
            return self.project.from_root(self.starts[0])
        spec = self.project.from_root(str(wanted))
        if (made := missing_inits(spec, self.project.files)) and self.finds(wanted, made):
            return spec
        folder = next(filter(self.enters, wanted.parents), None)
        if folder is None or not folder.parts:
            folder = self._usual_folder() or folder
        folder = folder or PurePosixPath(next(s for s in self.starts if not s.endswith(".py")))
        if folder == wanted.parent and self.finds(wanted):
            return spec
        # The folders that are left out go into the name, to keep two `utils.py` apart.
        own = PurePosixPath(self.project.from_cwd(source)).with_suffix("").parts
        tops = self._top_packages()
        needless = ("src", "__init__", *folder.parts, *(tops if len(tops) == 1 else ()))
        words = [word for word in own if word not in needless] or [own[-2:][0]]
        name = self.pattern.replace("test*", "test_*").replace("*test", "*_test")
        name = name.replace("*", "_".join(word.strip("_") for word in words), 1).replace("*", "")
        return self.project.from_root(str(folder / name))

    def _usual_folder(self) -> PurePosixPath | None:
        return next(filter(self.enters, map(PurePosixPath, ("tests", "test"))), None)

    def _top_packages(self) -> set[str]:
        sources = (self.project.from_cwd(each) for each in self.project.sources)
        return {source.removeprefix("src/").partition("/")[0] for source in sources}


def _path_of(project: Project, name: str) -> str:
    if "/" in name or (project.folder / name).exists():
        return posixpath.normpath(name)
    parts = name.split(".")
    for count in range(len(parts), 0, -1):
        for path in (posixpath.join(top, *parts[:count]) for top in ("", "src")):
            if (project.folder / f"{path}.py").is_file():
                return f"{path}.py"
            if (project.folder / path).is_dir():
                return path
    return name.replace(".", "/")


def arguments(words: Sequence[str], valued: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """A command's options that take a value, and its plain arguments."""
    options, plain = {}, []
    rest = iter(words)
    for word in rest:
        flag, joined, value = word.partition("=")
        if flag in valued:
            options[flag] = value if joined else next(rest, "")
        elif word[:2] in valued:
            options[word[:2]] = word[2:]
        elif not (word.startswith("-") or word.isdigit() or word == "auto"):
            plain.append(word)
    return options, plain
