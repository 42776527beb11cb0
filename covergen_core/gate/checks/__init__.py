"""One file a check. `judge.py` lists them in order."""
