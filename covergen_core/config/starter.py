"""The commented covergen.yaml that `init` writes."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2
import yaml

from covergen_core.config.schema import Config, RepoConfig


def starter_config(
    repos: Sequence[RepoConfig],
    folder: Path,
    generator: str,
    sandbox: str | None,
    missing: Mapping[str, Sequence[Sequence[str]]],
) -> str:
    """The text of a config that will stand in `folder`. `missing` are checks that cannot run."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["yaml"] = _written
    entries = [
        repo.model_dump(by_alias=True)
        | {"root": os.path.relpath(repo.root, folder), "missing": missing[repo.name]}
        | {"dotenv": _dotenv(repo, folder)}
        for repo in repos
    ]
    template = environment.get_template("starter.yaml.j2")
    return template.render(repos=entries, generator=generator, sandbox=sandbox, defaults=Config())


def _dotenv(repo: RepoConfig, folder: Path) -> str | None:
    files = (above / ".env" for above in (repo.root / repo.cwd, repo.root))
    return next((os.path.relpath(file, folder) for file in files if file.is_file()), None)


def _written(value: str | list[str]) -> str:
    """Quotes only where another reader of YAML would need them. JSON is YAML too."""
    is_a_word = isinstance(value, str) and re.fullmatch(r"[\w./][\w./-]*", value)
    if is_a_word and yaml.safe_load(str(value)) == value:
        return str(value)
    return json.dumps(value, ensure_ascii=False)
