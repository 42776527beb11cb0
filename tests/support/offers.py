"""What `probe` offers for every function of a project, with no gate, written into its specs."""

from contextlib import nullcontext
from dataclasses import replace

from covergen_core.api import GeneratorSettings, Request, Subject, Target
from covergen_core.config.schema import Config, RepoConfig
from covergen_core.generators.probe.generator import ProbeGenerator
from covergen_core.plugins import Plugins
from covergen_core.repo.recording import recorded_calls
from covergen_core.repo.repo import Repo
from covergen_core.targets.placement import Placement


def write_offers(root, runner, sources, *, records=False, covered=True):
    """Returns each function's tests by its symbol. The `local` sandbox protects nothing."""
    entry = RepoConfig(name="probed", root=root, runner=runner)
    generator = ProbeGenerator(GeneratorSettings(options={}, folder=root))
    offers, specs = {}, {}
    config = Config(repos=[entry], sandbox="local")
    with Repo(config, entry, Plugins()) as repo, repo.harnesses.borrow() as harness:
        for source in sources:
            spec, language = Placement(repo).spec_for(source), repo.language
            subject = Subject(
                runner=runner,
                language=language,
                tools=repo.tools,
                context=repo.spec_context(source, spec),
                workspace=lambda: nullcontext(harness.workspace),
                dialect=repo.runner.dialect,
            )
            found = [d for d in language.definitions(repo.document(source)) if d.kind == "function"]
            for each in found:
                target = Target(
                    source=source,
                    symbol=each.symbol,
                    spec=spec,
                    lines=each.lines,
                    uncovered=tuple(each.lines),
                    elsewhere=tuple(n for other in found if other != each for n in other.lines),
                )
                if records and covered:  # A prober may record only for what its specs run.
                    target = replace(target, uncovered=(), elsewhere=())
                if records:
                    subject = replace(
                        subject,
                        record=lambda _, how, t=target: recorded_calls(repo, t, harness, how),
                    )
                request = Request(target=target, system="", messages=(), round=0, subject=subject)
                if text := generator.reply(request).text:
                    offers[each.symbol] = offers.get(each.symbol, "") + text
                    old = specs.get(spec) or (repo.read(spec) or b"").decode()
                    specs[spec] = language.merge(repo.parsed(spec, old), repo.parsed(spec, text))
        assert not harness.workspace.litter()
    for spec, text in specs.items():
        (root / spec).parent.mkdir(parents=True, exist_ok=True)
        (root / spec).write_text(text)
    return offers
