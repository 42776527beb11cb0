"""The runner `node-test`."""
