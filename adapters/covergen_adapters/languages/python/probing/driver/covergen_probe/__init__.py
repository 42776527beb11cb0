"""Runs in the project's own Python (3.9 or later), so it uses only the standard library."""
