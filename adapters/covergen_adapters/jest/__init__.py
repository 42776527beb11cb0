"""The jest runner."""
