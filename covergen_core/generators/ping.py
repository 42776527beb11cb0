"""`preflight --ping`: one tiny request, which holds nothing of the project."""

from __future__ import annotations

from contextlib import closing

from covergen_core.api import (
    Check,
    Generator,
    GeneratorError,
    Reply,
    Request,
    SpecContext,
    Subject,
    Target,
)
from covergen_core.generators.factory import make_generator
from covergen_core.generators.replay import ReplayGenerator
from covergen_core.generators.service import PING, ModelService
from covergen_core.repo.repo import Repo

_NAME = "generator ping"


def generator_checks(name: str, repo: Repo, pings: dict[str, Check] | None) -> list[Check]:
    """With `pings`, a generator that is set up is asked once, however many repos use it."""
    generator = make_generator(name, repo.config, repo.plugins, repo.root)
    checks = generator.check()
    if pings is None or not all(check.ok or check.warning for check in checks):
        return checks
    if name not in pings:
        pings[name] = _ping(generator, repo)
    return [*checks, pings[name]]


def _ping(generator: Generator, repo: Repo) -> Check:
    if not generator.converses or isinstance(generator, ReplayGenerator):
        return Check(_NAME, True, "this generator asks nobody, so nothing was sent")
    try:
        reply = _ask(generator, repo)
    except GeneratorError as error:
        redact = repo.workspaces.redact
        return Check(_NAME, False, redact(error.problem), redact(error.fix))
    who = reply.model or "it"
    return Check(_NAME, True, f"{who} answered, for {reply.usage.total:,} tokens")


def _ask(generator: Generator, repo: Repo) -> Reply:
    if isinstance(generator, ModelService):
        return generator.send(PING)
    target = Target(source="", symbol="ping", spec="", lines=range(0), uncovered=())
    subject = Subject(
        runner=repo.runner.name,
        language=repo.language,
        tools=repo.tools,
        context=SpecContext(),
        workspace=lambda: closing(repo.workspaces.open(0)),
    )
    request = Request(
        target=target, system=PING.system, messages=PING.messages, round=0, subject=subject
    )
    return generator.reply(request)
