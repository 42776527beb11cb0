"""Gets a function ready to be called, unless that would be unsafe."""

from __future__ import annotations

from covergen_core.api import CannotProbe, Document, Probing, Subject, Target, Workspace
from covergen_core.generators.probe.safety import effects_reached

_NEVER = {
    "network": "use the network",
    "process": "start a process",
    "random": "depend on chance",
}
_UNLESS_CONTAINED = {
    "database": "use a database",
    "files": "read or write files",
    "clock": "read the clock",
}


def source_in(subject: Subject, workspace: Workspace, path: str) -> Document:
    return subject.tools.parse(path, (workspace.root / path).read_bytes())


def open_probing(subject: Subject, target: Target, workspace: Workspace) -> Probing | None:
    """None where the prober gives no reason, as for a function whose caller is a target."""
    source, prober = source_in(subject, workspace, target.source), subject.language.prober()

    def refuse(symbol: str, reasons: dict[str, str]) -> None:
        effects = effects_reached(subject.language, source, symbol)
        if reason := next((reasons[kind] for kind in reasons if kind in effects), None):
            raise CannotProbe(reason)

    refuse(target.symbol, _NEVER)
    if not (probing := prober and prober(subject, target, workspace)):
        return None
    safe = probing.signature.contained | ({"clock"} if probing.shifts_clock else set())
    try:
        for symbol in filter(None, (target.symbol, probing.signature.through)):
            refuse(
                symbol, _NEVER | {k: why for k, why in _UNLESS_CONTAINED.items() if k not in safe}
            )
    except CannotProbe:
        probing.close()
        raise
    return probing
