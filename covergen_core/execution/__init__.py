"""Workspaces and sandboxes. The only place that starts a process."""
