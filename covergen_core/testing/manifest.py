"""An adapter's fixture folder: `kit.yaml`, `project/` and the candidates in `kit/`."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from covergen_core.testing.results import Nonconformance, expect

HOOK = "covergen_fixture"


class Manifest(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    version: Literal[1, 2]
    source: str
    spec: str
    unloaded: str
    install: str = ""
    gaps: tuple[str, ...] = ()
    example: bool = False
    lacks: tuple[Literal["retries", "wrong_error"], ...] = ()


@dataclass(frozen=True)
class Fixture:
    folder: Path
    manifest: Manifest

    @property
    def project(self) -> Path:
        return self.folder / "project"

    def has(self, candidate: str) -> bool:
        return (self.folder / "kit" / f"{candidate}.txt").is_file()

    def text(self, candidate: str) -> str:
        file = self.folder / "kit" / f"{candidate}.txt"
        expect(file.is_file(), HOOK, f"{file} is missing.")
        return file.read_text(encoding="utf-8")


def read_fixture(folder: Path | None) -> Fixture:
    if folder is None:
        raise Nonconformance(HOOK, "The plugin names no fixture, so there is nothing to run.")
    file = folder / "kit.yaml"
    try:
        manifest = Manifest.model_validate(yaml.safe_load(file.read_bytes()))
    except OSError as error:
        raise Nonconformance(HOOK, f"Cannot read {file}: {error.strerror}.") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise Nonconformance(HOOK, f"{file} is not valid YAML: {error}") from None
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc'])) or 'top'}: {e['msg']}" for e in error.errors())
        raise Nonconformance(HOOK, f"{file}: {'; '.join(faults)}.") from None
    fixture = Fixture(folder, manifest)
    for key in ("source", "spec", "unloaded"):
        named = fixture.project / getattr(manifest, key)
        expect(named.is_file(), HOOK, f"`{key}` in {file} names {named}, which is not a file.")
    return fixture
