"""Which test framework a Ruby package uses: what its tests load, then what its settings name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from covergen_adapters.languages.ruby.toolchain import read
from covergen_core.api import Detection

_FILES_READ = 40
_TEST_FILES = ("*_test.rb", "test_*.rb", "*_spec.rb", "spec_*.rb", "tc_*.rb")
# In this order: minitest also has `describe`, and test-unit suites may borrow minitest's mocks.
_SIGNS = {
    "rspec": r"\bRSpec\.(describe|configure)\b|require\W+rspec(/autorun|/rails|/core)?['\"]",
    "test-unit": r"require\W+test[/-]unit\b|<\s*(::)?Test::Unit::TestCase\b",
    "minitest": r"require\W+(minitest|maxitest|rails/test_help|active_support/testing/autorun)\b"
    r"|<\s*(::)?(Mini[Tt]est|Acti(ve|on)\w+)::\w*(Test|Spec|TestCase)\b",
    "another": r"require\W+(bacon|cutest|mspec|riot|sus|shindo|tldr)\b",
}
_GEMS = {
    "rspec": r"rspec(-rails|-core)?",
    "minitest": r"minitest(-rails)?|maxitest",
    "test-unit": r"test-unit",
}
_ONLY_CHANGED = ("--cache", "false", "--force-exclusion", "{files}")
_TASKS = {"rspec": "RSpec::Core::RakeTask", "minitest": "Minitest::TestTask"}


def detect(framework: str, folder: Path, commands: Sequence[Sequence[str]]) -> Detection | None:
    manifests = [*folder.glob("*.gemspec"), *folder.glob("Gemfile"), *folder.glob("gems.rb")]
    declared = "".join(map(_code, manifests))
    used, reason = _by_tests(folder, commands) or _by_settings(folder, declared) or ("", "")
    if not used and manifests and not _test_files(folder / "test"):
        used = "rspec"  # With no tests to go by, the most common choice.
    if used != framework:
        return None
    code = [name for name in ("lib", "app") if any(folder.glob(f"{name}/**/*.rb"))]
    elsewhere = ("src/**/*.rb", "*.rb") if reason and not code else ()
    loose = [pattern for pattern in elsewhere if any(folder.glob(pattern))]
    if "*.rb" in loose:  # As in `lib`, a file may keep its parts in a folder of its name.
        parts = (file.with_suffix("") for file in sorted(folder.glob("*.rb")))
        loose += [f"{each.name}/**/*.rb" for each in parts if each.is_dir()]
    if not code and not loose:
        return None  # A Gemfile alone may only serve a documentation site or a release tool.
    validate = (
        (("bundle", "exec") if (folder / "Gemfile").is_file() else ()) + tool
        for settings, tool in (
            (".rubocop.yml", ("rubocop", *_ONLY_CHANGED)),
            (".standard.yml", ("standardrb", *_ONLY_CHANGED)),
        )
        # Bundler runs only what is in the bundle.
        if (folder / settings).is_file()
        and (tool[0].removesuffix("rb") in declared or not manifests)
    )
    return Detection(
        confidence=3 if reason else 2,
        sources=(*(f"{name}/**/*.rb" for name in code), *loose),
        validate=tuple(validate),
        reason=reason or "a Ruby package with no tests yet",
    )


def _by_tests(folder: Path, commands: Sequence[Sequence[str]]) -> tuple[str, str] | None:
    """Of two suites, the one that the project's commands run; failing that, the larger."""
    suites: dict[str, tuple[int, str]] = {}
    for name in ("test", "tests", "spec"):
        tests = _test_files(folder / name)
        if tests and (found := _framework_of(folder, name, tests)):
            suites[found[0]] = len(tests), found[1]
    run = {_run_by(words) for words in commands}
    best = max(suites, key=lambda each: (each in run, suites[each][0]), default=None)
    return (best, suites[best][1]) if best else None


def _framework_of(folder: Path, suite: str, tests: Sequence[Path]) -> tuple[str, str] | None:
    files = dict.fromkeys([*sorted((folder / suite).glob("*helper.rb")), *tests[:_FILES_READ]])
    signs = [
        (name, file)
        for file in files
        for code in [_code(file)]
        for name in islice((name for name, sign in _SIGNS.items() if re.search(sign, code)), 1)
    ]
    if signs:
        name = Counter(name for name, _ in signs).most_common(1)[0][0]
        file = next(file for each, file in signs if each == name)
        return name, f"{file.relative_to(folder).as_posix()} uses {name}"
    helpers = (file for file in sorted((folder / suite).glob("*.rb")) if file not in files)
    for file in islice(helpers, _FILES_READ):
        for name, sign in _SIGNS.items():
            if re.search(sign, _code(file)):
                return name, f"{file.relative_to(folder).as_posix()} uses {name}"
    if suite == "spec" and not re.search(r"Rake::TestTask|Minitest", _code(folder / "Rakefile")):
        return "rspec", "spec/ holds RSpec's file names"
    return None


def _by_settings(folder: Path, declared: str) -> tuple[str, str] | None:
    if (folder / ".rspec").is_file():
        return "rspec", "it has .rspec"
    rakefile = _code(folder / "Rakefile")
    for name, task in _TASKS.items():
        if task in rakefile:
            return name, f"the Rakefile has {task}"
    for name, gems in _GEMS.items():
        if re.search(rf"""(gem|dependency)[ (]+(["']|%q<)({gems})["'>]""", declared):
            return name, f"it depends on {name}"
    if (folder / "bin/rails").is_file():
        return "minitest", "a Rails application with no other test framework"
    return None


def _run_by(words: Sequence[str]) -> str | None:
    names = [word.rpartition("/")[2] for word in words]
    if "rspec" in names or {"rake", "spec"} <= {*names}:
        return "rspec"
    return "minitest" if "test" in names and {"rake", "rails"} & {*names} else None


def _test_files(suite: Path) -> list[Path]:
    found = {file for pattern in _TEST_FILES for file in suite.rglob(pattern)}
    tests = (file for file in found if not file.name.endswith("_helper.rb"))
    return sorted(tests, key=lambda file: (len(file.parts), file))


def _code(file: Path) -> str:
    return re.sub(r"(?m)^\s*#.*", "", read(file))
