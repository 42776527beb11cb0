"""One configured project, opened: its files, its harness and its baseline."""
