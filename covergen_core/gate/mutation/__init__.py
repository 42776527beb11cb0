"""Where to plant bugs, how to run one, and when to stop."""
