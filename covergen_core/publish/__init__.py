"""Branches and draft pull requests."""
