"""lcov, and converters to it."""
