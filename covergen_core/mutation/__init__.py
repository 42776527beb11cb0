"""Finding and choosing the bugs to plant."""
