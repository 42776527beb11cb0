"""Ruby's part in `probe`."""
