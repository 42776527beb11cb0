"""All that a plugin imports. Names here are never renamed or removed."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from covergen_core.api.errors import (
        CovergenError,
        GeneratorError,
        MergeError,
        PromptTooLongError,
    )
    from covergen_core.api.generating import (
        Generator,
        GeneratorSettings,
        Message,
        Reply,
        Request,
        Usage,
    )
    from covergen_core.api.hooks import hookimpl
    from covergen_core.api.language import Language, Prober, Subject
    from covergen_core.api.mutants import Change, Mutant, Operator, Role
    from covergen_core.api.operators import rewriting, swapping
    from covergen_core.api.probing import (
        Call,
        CannotProbe,
        Example,
        Observation,
        Parameter,
        Probing,
        Scalar,
        Shape,
        Signature,
        Value,
    )
    from covergen_core.api.project import (
        Check,
        Detection,
        Environment,
        Project,
        Runner,
        SpecContext,
        Unsupported,
    )
    from covergen_core.api.running import (
        CaseResult,
        Outcome,
        RunRequest,
        RunResult,
        Selection,
        SideEffect,
        Trace,
        WarmHarness,
    )
    from covergen_core.api.sandbox import Command, Enclosure, Sandbox, SandboxPlan
    from covergen_core.api.structure import Assertion, Case, Definition, Finding
    from covergen_core.api.syntax import (
        Document,
        Edit,
        Match,
        Node,
        ancestors,
        descendants,
        ungrouped,
    )
    from covergen_core.api.target import Target
    from covergen_core.api.workspace import Channel, Completed, JUnitCase, Shell, Tools, Workspace
    from covergen_core.api.xunit import XUnitLanguage

__all__ = [
    "Assertion",
    "Call",
    "CannotProbe",
    "Case",
    "CaseResult",
    "Change",
    "Channel",
    "Check",
    "Command",
    "Completed",
    "CovergenError",
    "Definition",
    "Detection",
    "Document",
    "Edit",
    "Enclosure",
    "Environment",
    "Example",
    "Finding",
    "Generator",
    "GeneratorError",
    "GeneratorSettings",
    "JUnitCase",
    "Language",
    "Match",
    "MergeError",
    "Message",
    "Mutant",
    "Node",
    "Observation",
    "Operator",
    "Outcome",
    "Parameter",
    "Prober",
    "Probing",
    "Project",
    "PromptTooLongError",
    "Reply",
    "Request",
    "Role",
    "RunRequest",
    "RunResult",
    "Runner",
    "Sandbox",
    "SandboxPlan",
    "Scalar",
    "Selection",
    "Shape",
    "Shell",
    "SideEffect",
    "Signature",
    "SpecContext",
    "Subject",
    "Target",
    "Tools",
    "Trace",
    "Unsupported",
    "Usage",
    "Value",
    "WarmHarness",
    "Workspace",
    "XUnitLanguage",
    "ancestors",
    "descendants",
    "hookimpl",
    "rewriting",
    "swapping",
    "ungrouped",
]

# Loading all of the API takes as long as a whole `gaps --coverage`, which needs only these.
_LIGHT = {
    "errors": ("CovergenError", "MergeError"),
    "sandbox": ("Command",),
    "workspace": ("Completed",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        modules = [module for module, names in _LIGHT.items() if name in names]
        if not modules:
            from pkgutil import iter_modules

            modules = [module.name for module in iter_modules(__path__)]
        loaded = (vars(import_module(f"{__name__}.{module}")) for module in modules)
        globals()[name] = next(names[name] for names in loaded if name in names)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
