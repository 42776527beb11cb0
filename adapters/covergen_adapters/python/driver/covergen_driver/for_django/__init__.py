"""The driver inside Django's test command."""
