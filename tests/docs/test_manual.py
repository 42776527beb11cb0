import re
import subprocess
import sys
from pathlib import Path

import click
import pytest
import yaml

from covergen_core.cli.main import COMMANDS, cli
from covergen_core.cli.reference import published
from covergen_core.config.file import read_config
from covergen_core.config.schema import Config
from covergen_core.gate.judge import CHECKS
from covergen_core.gate.model import STATUSES
from covergen_core.plugins import Plugins

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def anchors(page):
    titles = re.findall(r"^#+ (.*)$", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def test_the_command_reference_is_current():
    page = ROOT / "docs/commands.md"

    assert page.read_text() == published(page), f"run: python -m {published.__module__} {page}"


def test_the_gate_page_lists_every_status_and_the_checks_in_their_order():
    steps, statuses = (ROOT / "docs/gate.md").read_text().split("\n## ")[1:3]
    checks = dict.fromkeys(check.__module__.rpartition(".")[2] for check in CHECKS)

    assert tuple(re.findall(r"^\| `(\w+)` \|", statuses, re.MULTILINE)) == STATUSES
    assert [name for name in re.findall(r"`(\w+)`", steps) if name in checks] == list(checks)


@every_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@every_page
def test_every_flag_shown_with_a_command_is_one_that_it_takes(page):
    pattern = rf"\bcovergen ({'|'.join(COMMANDS)})\b([^`\n|#&;)]*)"
    for name, rest in re.findall(pattern, page.read_text()):
        command = cli.get_command(click.Context(cli), name)
        known = {flag for option in command.params for flag in option.opts}
        assert set(re.findall(r"(?<!\S)--[\w-]+", rest)) <= {*known, "--help"}, name + rest


@every_page
def test_every_config_shown_loads(page, tmp_path):
    for text in blocks(page, "yaml"):
        shown = yaml.safe_load(text)
        is_config = isinstance(shown, dict) and shown.keys() & {*Config.model_fields} - {"version"}
        if is_config and "hooks:" not in text:
            (tmp_path / "covergen.yaml").write_text(text)
            assert read_config(tmp_path / "covergen.yaml", Plugins()).version == 1


@pytest.mark.needs("bash")
def test_bash_completes_commands_and_flags():
    script = """
        eval "$(covergen completion bash)"
        COMP_WORDS=(covergen "$@"); COMP_CWORD=$#
        _covergen_completion covergen; echo "${COMPREPLY[@]}"
    """

    def completed(*words):
        env = {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}
        argv = ["bash", "-c", script, "bash", *words]
        return subprocess.run(argv, env=env, capture_output=True, text=True).stdout.split()

    assert completed("ga") == ["gaps", "gate"]
    assert completed("gate", "--ch") == ["--changed-since"]
