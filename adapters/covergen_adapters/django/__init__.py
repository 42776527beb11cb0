"""Django's own test runner."""
