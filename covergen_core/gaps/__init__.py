"""The logic of `gaps`: which lines no test runs."""
