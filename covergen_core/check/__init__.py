"""`covergen check`: judges a whole change by running it."""
