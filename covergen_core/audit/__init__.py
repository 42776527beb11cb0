"""The gate, turned on existing tests."""
