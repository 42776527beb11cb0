"""What a model is told, and how its replies are read."""
