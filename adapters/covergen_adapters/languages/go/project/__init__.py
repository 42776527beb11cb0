"""How a Go module is laid out and built. The runner and `probe` both need it."""
