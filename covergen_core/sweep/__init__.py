"""Many repos under one budget: journal, shards and clusters."""
