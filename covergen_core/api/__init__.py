"""All that a plugin imports. Names here are never renamed or removed."""

from covergen_core.api.errors import CovergenError, GeneratorError, MergeError, PromptTooLongError
from covergen_core.api.generating import (
    Generator,
    GeneratorSettings,
    Message,
    Reply,
    Request,
    Subject,
    Target,
    Usage,
)
from covergen_core.api.hooks import hookimpl
from covergen_core.api.language import Language
from covergen_core.api.mutants import Change, Mutant, Operator, Role
from covergen_core.api.operators import rewriting, swapping
from covergen_core.api.probing import (
    Call,
    Example,
    Observation,
    Parameter,
    Prober,
    Probing,
    Scalar,
    Shape,
    Signature,
    Value,
)
from covergen_core.api.project import (
    API_VERSION,
    Check,
    Detection,
    Environment,
    Project,
    Runner,
    SpecContext,
)
from covergen_core.api.running import (
    CaseResult,
    Outcome,
    RunRequest,
    RunResult,
    Selection,
    WarmHarness,
)
from covergen_core.api.sandbox import Command, Enclosure, Sandbox, SandboxPlan
from covergen_core.api.structure import Assertion, Case, Definition, Finding
from covergen_core.api.syntax import Document, Edit, Match, Node, ancestors, descendants
from covergen_core.api.workspace import Channel, Completed, JUnitCase, Shell, Tools, Workspace
from covergen_core.api.xunit import XUnitLanguage

__all__ = [
    "API_VERSION",
    "Assertion",
    "Call",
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
    "Signature",
    "SpecContext",
    "Subject",
    "Target",
    "Tools",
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
]
