"""Workspaces: copies of the user's tree in which tests run."""
