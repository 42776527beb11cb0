"""The runner `bun`."""
