from collections.abc import Mapping

from covergen_core.api import Sandbox, hookimpl


@hookimpl
def covergen_sandboxes() -> Mapping[str, Sandbox]:
    # Imported here, so that a command which runs no test does not pay for them.
    from covergen_core.execution.sandboxes.bubblewrap import Bubblewrap
    from covergen_core.execution.sandboxes.container import Docker
    from covergen_core.execution.sandboxes.local import Local

    return {"local": Local(), "bubblewrap": Bubblewrap(), "docker": Docker()}
