"""The gate that covergen is timed against: three passes and five mutants, a process each."""

from __future__ import annotations

import posixpath
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any

import yaml
from commands import timed

RECIPES = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())
MUTANTS = (("> 10", ">= 10"), ("* 3", "* 2"), ("3 + ", "3 - "), ("+ 7", "- 7"), ("+ 7", "+ 8"))


@dataclass(frozen=True)
class Candidate:
    source: str
    spec: str
    run: list[str]
    measure: list[str]
    suite: list[str]


def add_candidate(root: Path, recipe: dict[str, Any], number: int) -> Candidate:
    source, spec = (
        Template(posixpath.join(*recipe[kind])).substitute(n=number) for kind in ("source", "spec")
    )
    stem, folder = posixpath.splitext(source)[0], posixpath.dirname(source)
    own_python = root / ".venv/bin/python"
    neighbours = "".join(file.read_text() for file in sorted((root / folder).glob("*.go")))
    values = {
        "n": number,
        "source": source,
        "spec": spec,
        "folder": folder,
        "module": stem.removeprefix("src/").replace("/", "."),
        "relative": "./" + posixpath.relpath(stem, posixpath.dirname(spec)),
        "package": next(iter(re.findall(r"^package (\w+)", neighbours, re.MULTILINE)), ""),
        "python": own_python if own_python.exists() else sys.executable,
    }
    texts = [(source, recipe["code"]), (spec, recipe["test"])]
    for path, text in [*texts, *filter(None, [recipe.get("declare")])]:
        with (root / path).open("a") as file:
            file.write(Template(text).substitute(values))
    run, measure, suite = (
        shlex.split(Template(recipe.get(key, recipe["run"])).substitute(values))
        for key in ("run", "measure", "suite")
    )
    return Candidate(source, spec, run, measure, suite)


def plain_gate(root: Path, candidate: Candidate) -> float:
    runs = [timed(argv, root) for argv in (candidate.measure, candidate.run, candidate.run)]
    source = root / candidate.source
    text = source.read_text()
    for number, (old, new) in enumerate(MUTANTS, 1):
        # Another size each time, or a cache might take the file for the last one.
        source.write_text(text.replace(old, new, 1) + "\n" * 2 * number)
        runs.append(timed(candidate.run, root, passes=False))
    source.write_text(text)
    return sum(each.seconds for each in runs)
