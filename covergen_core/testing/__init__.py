"""The conformance kit, for any adapter. Names here are never renamed or removed."""

from covergen_core.syntax.document import parse
from covergen_core.testing.kit import assert_conforms

__all__ = ["assert_conforms", "parse"]
