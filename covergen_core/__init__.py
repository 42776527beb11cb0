"""covergen. The public API is `covergen_core.api` and `covergen_core.testing`."""
