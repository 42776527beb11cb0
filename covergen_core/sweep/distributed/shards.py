"""One machine's share of a sweep, and the reports that bring the shares back together."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from covergen_core.api import CovergenError, Target
from covergen_core.config.schema import RepoConfig
from covergen_core.execution.files import explained
from covergen_core.sweep.plan.planner import Order
from covergen_core.sweep.state.codec import dump, load
from covergen_core.sweep.state.digests import digest
from covergen_core.sweep.state.journal import VERSION, Record, record_from

_AGAIN = "Run every shard on one commit, with the same config, options and version of covergen."


@dataclass(frozen=True)
class Shard:
    index: int
    count: int

    @classmethod
    def parse(cls, text: str) -> Shard:
        found = re.fullmatch(r"([0-9]+)/([0-9]+)", text)
        if not (found and 1 <= int(found[1]) <= int(found[2])):
            raise CovergenError(f"'{text}' names no shard.", "Give I/N, with I from 1 to N: 2/3.")
        return cls(int(found[1]), int(found[2]))

    def owns(self, repo: str, target: Target) -> bool:
        """By name and not by line, so that a target stays in its shard as the file changes."""
        return int(digest(repo, target.source, target.symbol), 16) % self.count == self.index - 1


@dataclass(frozen=True, kw_only=True)
class ShardTerms:
    """What all the shards of one sweep have in common."""

    covergen: str
    order: Order
    limit: int
    fast: bool
    changed_since: str | None
    settings: Mapping[str, str]
    """For each repo, a digest of the settings that decide its targets and verdicts."""


@dataclass(frozen=True)
class ShardReport:
    path: Path
    shard: Shard
    terms: ShardTerms
    records: Mapping[str, Record]
    ceiling_hit: str | None


def settings_digest(settings: RepoConfig) -> str:
    deciding = {"runner", "cwd", "sources", "exclude", "spec_template", "gate", "mutation"}
    # Version 1 of a shard's report knew no such key, so at its default it is left out.
    later = {"strengthen_rounds"} if settings.gate.strengthen_rounds == 1 else set()
    return digest(
        settings.model_dump_json(include=deciding | {"disable_rules"}, exclude={"gate": later})
    )


def shard_json(shard: Shard, terms: ShardTerms, records: Sequence[Record]) -> dict[str, Any]:
    journals = [{"version": VERSION, **dump(record)} for record in records]
    return {**dump(shard), "terms": dump(terms), "journals": journals}


def read_shards(paths: Sequence[Path]) -> list[ShardReport]:
    """In order. Raises unless they are all the shards of one sweep."""
    reports = sorted(map(_read, paths), key=lambda report: report.shard.index)
    first = reports[0]
    if first.terms.covergen != version("covergen"):
        raise CovergenError(f"{first.path} is from covergen {first.terms.covergen}.", _AGAIN)
    for report in reports[1:]:
        if difference := _difference(first, report):
            raise CovergenError(f"{first.path} and {report.path} differ in {difference}.", _AGAIN)
    count, given = first.shard.count, Counter(report.shard.index for report in reports)
    if twice := [f"{index}/{count}" for index, times in given.items() if times > 1]:
        raise CovergenError(f"Shard {twice[0]} is given twice.", "Give each report once.")
    if missing := [f"{index}/{count}" for index in range(1, count + 1) if index not in given]:
        raise CovergenError(
            f"The report of shard {', '.join(missing[:20])} is missing.",
            "Give the reports of all the shards.",
        )
    return reports


def _difference(one: ShardReport, other: ShardReport) -> str | None:
    if one.shard.count != other.shard.count:
        return "the number of shards"
    if one.records.keys() != other.records.keys():
        return "their repos"
    for name, record in one.records.items():
        if record.base_sha != other.records[name].base_sha:
            return f"the commit of {name}"
    theirs = dump(other.terms)
    return next((f"`{key}`" for key, own in dump(one.terms).items() if own != theirs[key]), None)


def _read(path: Path) -> ShardReport:
    with explained(f"read {path}"):
        data = path.read_bytes()
    try:
        report = json.loads(data)
        block = report["shard"]
        shard, terms = load(Shard, block), load(ShardTerms, block["terms"])
        records = [record_from(each, str(path)) for each in block["journals"]]
    except (ValueError, KeyError, TypeError):
        raise CovergenError(
            f"{path} is not the whole report of a shard.",
            "Give the files that `covergen sweep --shard I/N --report FILE` wrote.",
        ) from None
    if report.get("abortedBy"):
        raise CovergenError(
            f"Shard {shard.index}/{shard.count} was interrupted.", "Finish it with --resume."
        )
    by_name = {record.repo: record for record in records}
    return ShardReport(path, shard, terms, by_name, report.get("ceilingHit"))
