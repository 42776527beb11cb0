"""The mocha runner. It uses only what an outside adapter can."""
