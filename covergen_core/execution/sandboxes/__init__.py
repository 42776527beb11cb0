"""The built-in sandboxes. They load as a plugin, as anyone else's would."""
