"""The only judge of a test. One file a check."""
