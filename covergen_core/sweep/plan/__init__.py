"""Which targets a sweep takes."""
