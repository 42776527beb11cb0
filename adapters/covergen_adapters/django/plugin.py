"""`manage.py test`: where it looks for tests, and where an app keeps them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePosixPath

from covergen_adapters.languages.python.commands import MANAGE_TEST
from covergen_adapters.python import imports
from covergen_adapters.python.discovery import PATTERN, Discovery, arguments
from covergen_adapters.python.unittest_plugin import UnittestPlugin
from covergen_core.api import Project, SpecContext, hookimpl

_VALUED = (
    *("-p", "--pattern", "-t", "--top-level-directory", "-k", "-v", "--verbosity", "--durations"),
    *("--tag", "--exclude-tag", "--settings", "--pythonpath", "--testrunner", "--configuration"),
)
_APP_FILES = ("apps.py", "models.py", "models", "migrations", "tests.py", "tests")


class Django(UnittestPlugin):
    name = "django"
    packages = ("django", "coverage")

    def default_program(self, project: Project) -> Sequence[str]:
        return MANAGE_TEST

    def discovery(self, project: Project) -> Discovery:
        program = self.command(project).program
        given = program[program.index("test") + 1 :] if "test" in program else ()
        options, labels = arguments(given, _VALUED)
        pattern = options.get("-p") or options.get("--pattern") or PATTERN
        return Discovery.of_names(project, labels, pattern)

    @hookimpl
    def covergen_place_spec(self, project: Project, source: str, proposed: str) -> str:
        """In the app's `tests` package or `tests.py`, unless the project keeps its tests apart."""
        found, path = self.discovery(project), PurePosixPath(project.from_cwd(source))
        app, tests = _app_of(project, path), PurePosixPath("tests")
        has_folder = (project.folder / app / tests).is_dir()
        has_its_own = has_folder or (project.folder / app / "tests.py").is_file()
        inner = path.relative_to(app).with_suffix("").parts
        name = "_".join(word.strip("_") for word in inner if word != "__init__") or app.name
        if not found.enters(app) or (found.enters(tests) and not has_its_own):
            wanted = PurePosixPath(project.from_cwd(proposed))
        elif found.enters(app / tests) or (not has_its_own and _apps_have_packages(project)):
            wanted = app / tests / f"test_{name}.py"
        else:  # Beside a folder named `tests` that is no package, `tests.py` would hide it.
            wanted = app / (f"test_{name}.py" if has_folder else "tests.py")
        return found.place(source, wanted)

    @hookimpl
    def covergen_spec_context(self, project: Project, source: str, spec: str) -> SpecContext:
        app = _app_of(project, PurePosixPath(project.from_cwd(source)))
        beside = PurePosixPath(project.from_cwd(spec)).with_name("factories.py")
        paths = dict.fromkeys(project.from_root(str(f)) for f in (beside, app / "factories.py"))
        script = project.folder / self.command(project).program[0]
        module = imports.module_name(project, source, [script.parent])
        factories = [path for path in paths if path != source and path in project.files]
        return imports.spec_context(project, source, spec, module, factories)


def _apps_have_packages(project: Project) -> bool:
    """Whether more apps have a `tests` package than a `tests.py`."""
    packages = sum(file.endswith("/tests/__init__.py") for file in project.files)
    return packages > sum(file.endswith("/tests.py") for file in project.files)


def _app_of(project: Project, source: PurePosixPath) -> PurePosixPath:
    """The nearest folder that looks like an app, or else the top package."""
    folders = list(source.parents)[:-1] or [source.parent]
    apps = (f for f in folders if any((project.folder / f / name).exists() for name in _APP_FILES))
    return next(apps, folders[-1])


PLUGIN = Django()
