"""From verified tests to draft pull requests."""
