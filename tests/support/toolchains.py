"""The built-in runners, and the programs that each needs."""

import pytest

PROGRAMS = {
    "bun": ("npm",),
    "cargo": ("cargo",),
    "custom": ("node", "npm"),
    "django": (),
    "go": ("go",),
    "jest": ("node", "npm"),
    "minitest": ("ruby", "rake"),
    "mocha": ("node", "npm"),
    "node-test": ("node",),
    "pytest": (),
    "rspec": ("ruby", "rspec"),
    "unittest": (),
    "vitest": ("node", "npm"),
}


def for_runners(names):
    return pytest.mark.parametrize(
        "runner", [pytest.param(name, marks=pytest.mark.needs(*PROGRAMS[name])) for name in names]
    )


every_runner = for_runners(PROGRAMS)
