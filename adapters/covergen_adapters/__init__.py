"""The built-in runners and languages. They use only `covergen_core.api`."""
