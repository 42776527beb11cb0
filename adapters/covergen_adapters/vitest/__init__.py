"""The vitest runner."""
