"""Where a project's tests are, where a new one goes, and what it must require."""

from __future__ import annotations

import posixpath
from collections import Counter

from covergen_adapters.languages.ruby.requires import required_file
from covergen_adapters.minitest.commands import is_rails, suite_of
from covergen_adapters.ruby.projects import own_requires, require_relative, source_requires
from covergen_core.api import Project, SpecContext, Tools

_HELPERS = ("test_helper.rb", "spec_helper.rb", "helper.rb", "minitest_helper.rb")
_SPECS_READ = 20


def find_specs(project: Project, tools: Tools) -> list[str]:
    task = suite_of(project, tools)
    return [
        path
        for path in project.files
        if path.endswith(".rb") and posixpath.basename(path) not in _HELPERS
        if tools.matches(project.from_cwd(path), task.patterns)
        and not tools.matches(project.from_cwd(path), task.excluded)
    ]


def place_spec(project: Project, source: str, proposed: str, tools: Tools) -> str | None:
    """The nearest path to the proposed one that the project's patterns collect."""
    task, path = suite_of(project, tools), project.from_cwd(proposed)
    inner = project.from_cwd(source).removesuffix(".rb")
    inner = inner.removeprefix("app/") if is_rails(project) else inner.removeprefix("lib/")
    folder, base = posixpath.split(inner)
    by_habit = is_rails(project) or not find_specs(project, tools)
    choices = [f"test/{inner}_test.rb"] if by_habit else [path]
    for pattern in task.patterns:
        fixed = posixpath.dirname(pattern).split("/")
        top = "/".join(part for part in fixed if not set(part) & set("*?{"))
        usual = (f"{base}_test.rb", f"test_{base}.rb", f"{base}_spec.rb", f"spec_{base}.rb")
        names = (posixpath.basename(path), *usual, posixpath.basename(pattern).replace("*", base))
        choices += [posixpath.join(top, below, name) for below in (folder, "") for name in names]
    collected = (
        choice
        for choice in choices
        if tools.matches(choice, task.patterns) and not tools.matches(choice, task.excluded)
    )
    return next(map(project.from_root, collected), None)


def spec_context(project: Project, source: str, spec: str, tools: Tools) -> SpecContext:
    top = project.from_root(project.from_cwd(spec).split("/")[0])
    helper, opening = _helper(project, spec, top, tools)
    shared = (f"{top}/support/", f"{top}/factories", f"{top}/test_helpers/")
    support = [path for path in project.files if path.startswith(shared) and path.endswith(".rb")]
    if is_rails(project):
        plural = f"{top}/fixtures/{posixpath.basename(source).removesuffix('.rb')}"
        support[:0] = [p for p in project.files if p.startswith(plural[:-1]) and p.endswith(".yml")]
    if spec in project.files:
        lines = own_requires(project, spec)
    elif is_rails(project) and project.from_cwd(source).startswith("app/"):
        lines = [opening]
    else:
        lines = [opening, *source_requires(project, source, spec, [helper] if helper else [])]
    files = (*filter(None, [helper]), *support)
    return SpecContext(import_hint="\n".join(lines), support_files=files)


def _helper(project: Project, spec: str, top: str, tools: Tools) -> tuple[str | None, str]:
    """The file that the specs open by requiring, and the line that requires it from `spec`."""
    votes: Counter[tuple[str, bool]] = Counter()
    for other in find_specs(project, tools)[:_SPECS_READ]:
        for line in own_requires(project, other)[:1]:
            if (file := required_file(line, other, top)) in project.files:
                votes[file, line.startswith("require_relative")] += 1
    on_the_path = project.from_cwd(top) in suite_of(project, tools).libs
    usual = ((f"{top}/{name}", not on_the_path) for name in _HELPERS)
    for file, is_relative in (*(choice for choice, _ in votes.most_common()), *usual):
        if file in project.files and file.startswith(f"{top}/"):
            by_name = f'require "{file.removeprefix(f"{top}/").removesuffix(".rb")}"'
            return file, require_relative(file, spec) if is_relative else by_name
    return None, 'require "minitest/autorun"'
