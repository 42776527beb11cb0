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

every_runner = pytest.mark.parametrize(
    "runner",
    [pytest.param(name, marks=pytest.mark.needs(*needs)) for name, needs in PROGRAMS.items()],
)
