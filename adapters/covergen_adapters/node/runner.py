"""The fixed facts that every Node runner starts from."""

from covergen_adapters.node import globs
from covergen_core.api import Runner

NODE_RUNNER = Runner(
    name="",
    language="javascript",
    sources=globs.SOURCES,
    specs=globs.SPECS,
    spec_template="{dir}/{base}.test{ext}",
    not_sources=globs.NOT_SOURCES,
    dependencies=globs.DEPENDENCIES,
    caches=globs.CACHES,
    carried=globs.CARRIED,
)
