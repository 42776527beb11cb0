"""What the runners pytest, unittest and django share."""
