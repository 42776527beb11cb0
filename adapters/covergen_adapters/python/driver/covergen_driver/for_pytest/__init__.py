"""The driver as a pytest plugin."""
