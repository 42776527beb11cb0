"""How a crate is laid out and built. The runner and `probe` both need it."""
