"""The checks that admitted candidates face as one set."""
