"""The variables, tools and secrets that a workspace's commands may see."""
