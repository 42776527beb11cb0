"""Python's part in the `probe` generator."""
