"""The released-unit runner for covergen."""
