"""Runs in the project's interpreter: Python 3.8 or later, with coverage.py."""
