"""The checks that a candidate faces alone, one a file. `judge.py` lists them in order.

Each has a function `check(evidence, policy)`. It returns the evidence with what it found out added,
or raises a `Rejection`.
"""
