"""Which code deserves a test."""
