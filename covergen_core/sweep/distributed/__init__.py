"""Sweeps over several machines: shards and clusters."""
