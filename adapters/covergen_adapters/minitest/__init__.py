"""minitest, driven from inside its own process, with no change to the project."""
