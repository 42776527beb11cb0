"""One self-contained page for each kind of report."""
