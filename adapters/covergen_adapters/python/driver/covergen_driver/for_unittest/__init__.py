"""The driver inside any command that runs a unittest suite."""
