"""What the languages share in their parts of `probe`."""
