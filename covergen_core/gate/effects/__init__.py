"""What a test does besides testing: the files, processes and sockets that it touches."""
