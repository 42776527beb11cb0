"""Tests that are already in the tree, as input to the gate."""
