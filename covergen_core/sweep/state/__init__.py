"""What a sweep stores, so that it can be resumed."""
