"""The checks that a candidate faces alone, one per file. `judge.py` lists them in order.

Each has a function `check(evidence, policy)`. It returns the evidence with what it found out added,
or raises a `Rejection`. (`outside_effects` has two: one before the first run, and one after.)
CONTRIBUTING.md says how to add a check.
"""
