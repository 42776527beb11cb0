"""The free, offline generator: it calls the code, and pins what it does."""
