"""Decides whether a test is kept. Start at `judge.py`, which lists the checks in order."""
