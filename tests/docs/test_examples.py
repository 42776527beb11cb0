"""The manual's examples, taken from its pages and run in order on the projects that they name.

A `console` block holds commands, each followed by excerpts of its output. A block whose first line
is a comment with a path is that file. A `diff` block holds pairs of an old line and a new one.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from covergen_core.testing.fixtures import copy_fixture
from support.history import branched
from support.postgres import Postgres
from support.projects import Outcome, covergen, write

ROOT = Path(__file__).parents[2]
FIXTURE_LINK = re.compile(r"\]\([./]*(fixtures/[^)]*)\)")

pytestmark = pytest.mark.slow


@pytest.fixture
def follow(tmp_path, monkeypatch):
    """Follows a page, or the part of it from `start` to `end`, in a copy of its project."""
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)

    def follow(page, start="", end="\0", replacing=("", "")):
        text = (ROOT / page).read_text().replace(*replacing)
        project = copy_fixture(ROOT / FIXTURE_LINK.search(text)[1], tmp_path / "shop")
        monkeypatch.chdir(branched(project, {}))
        part = text[text.index(start) :].partition(end)[0]
        assert "```console" in part
        for language, block in re.findall(r"^```(\w+)\n(.*?)^```", part, re.DOTALL | re.MULTILINE):
            if language == "console":
                for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
                    run_as_shown(*step.splitlines())
            elif language == "diff":
                edit(project, block)
            elif named := re.match(r"# (\S+\.\w+)\n", block):
                write(project, {named[1]: block})

    return follow


def run_as_shown(line, *excerpts):
    program, *arguments = shlex.split(line, comments=True)
    result = {"covergen": covergen, "python": python}[program](*arguments)

    assert result.code == int(line.partition("# exits ")[2] or 0), result.out + result.err
    rest = " ".join(result.out.split())
    for excerpt in excerpts:
        _, found, rest = rest.partition(" ".join(excerpt.split()))
        assert found, f"`{line}` does not print `{excerpt}` here:\n{result.out}"


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    return Outcome(done.returncode, done.stdout + done.stderr, "")


def edit(project, diff):
    for old, new in re.findall(r"^-(.*\n)\+(.*\n)", diff, re.MULTILINE):
        (file,) = (path for path in project.rglob("*.py") if old in path.read_text())
        file.write_text(file.read_text().replace(old, new))


def test_the_readme_shows_what_run_prints(follow):
    follow("README.md", end="**Check a change.**")


def test_the_readme_shows_what_check_prints(follow):
    follow("README.md", start="**Check a change.**")


@pytest.mark.parametrize("page", ["getting-started", "gaps", "tasks/rejected-test"])
def test_a_page_works_as_printed(follow, page):
    follow(f"docs/{page}.md")


@pytest.mark.needs("node", "npm")
def test_the_monorepo_page_works_as_printed(follow):
    follow("docs/tasks/typescript-monorepo.md")


def test_the_django_page_works_on_sqlite(follow):
    follow("docs/tasks/django.md", end="## If the tests need PostgreSQL")


@pytest.mark.needs("bwrap", "psql")
def test_the_django_page_works_on_postgresql(follow, monkeypatch):
    if not os.environ.get("CI"):
        pytest.importorskip("psycopg")
    with tempfile.TemporaryDirectory() as folder:  # A socket's path must be short.
        server = Postgres(Path(folder))
        try:
            monkeypatch.setenv("PGUSER", "app")
            monkeypatch.setenv("PGPORT", str(server.port))
            section = "## If the tests need PostgreSQL"
            follow("docs/tasks/django.md", start=section, replacing=("/run/postgresql", folder))
        finally:
            server.stop()
