"""What an adapter for a Node test runner may import. Names here are never renamed or removed."""

from covergen_adapters.languages.javascript.package import read_json
from covergen_adapters.node.detection import detection
from covergen_adapters.node.failures import Failure, Judge
from covergen_adapters.node.formatting import formatted
from covergen_adapters.node.imports import spec_context
from covergen_adapters.node.launch import Launch, launch_of
from covergen_adapters.node.runner import NODE_RUNNER
from covergen_adapters.node.toolchain import command_of, environment, node_check, package_check
from covergen_adapters.node.v8 import v8_lcov

__all__ = [
    "NODE_RUNNER",
    "Failure",
    "Judge",
    "Launch",
    "command_of",
    "detection",
    "environment",
    "formatted",
    "launch_of",
    "node_check",
    "package_check",
    "read_json",
    "spec_context",
    "v8_lcov",
]
