"""Runners that only detect, for tests of the config. A manifest's text says how."""

from functools import cache

from covergen_core.api import Detection, Runner, hookimpl
from covergen_core.plugins import Plugins


class ToyRunner:
    def __init__(self, name, language):
        self.name, self.language = name, language

    @hookimpl
    def covergen_runner(self):
        return Runner(
            name=self.name,
            language=self.language,
            sources=(f"**/*.{self.language}",),
            specs=(f"**/*_test.{self.language}",),
            spec_template="{dir}/{base}_test{ext}",
            options=("command", "race"),
            dependencies=("deps",),
        )

    @hookimpl
    def covergen_detect(self, folder):
        manifest = folder / f"{self.language}.manifest"
        if not manifest.exists():
            return Detection(confidence=1) if any(folder.glob(f"*.{self.language}")) else None
        words = manifest.read_text().split()
        if "broken" in words:
            raise ValueError("the manifest is broken")
        return Detection(
            confidence=3 if self.name in words else 2,
            validate=(("lint", "."),) if "lint" in words else (),
            includes_nested="nested" in words,
            root=folder.parent if "member" in words else None,
        )

    @hookimpl
    def covergen_select_tests(self): ...

    @hookimpl
    def covergen_run(self): ...

    @hookimpl
    def covergen_normalise_lcov(self): ...

    @hookimpl
    def covergen_idiom_pack(self): ...


class ToyGenerator:
    @hookimpl
    def covergen_generators(self):
        return {"my-oracle": object}


@cache
def toy_plugins():
    runners = {"ant": "aa", "ape-test": "aa", "bee": "bb"}
    extra = {name: ToyRunner(name, language) for name, language in runners.items()}
    return Plugins(extra | {"oracle": ToyGenerator()})
