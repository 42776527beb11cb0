"""Recognises the packages that covergen cannot test, so that `init` can name them."""
