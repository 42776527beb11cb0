"""What `probe` does alike for Go and Rust.

One build makes a program that can call every function of a package or file. It reads its
arguments at run time, so thousands of inputs cost no further build.
"""
