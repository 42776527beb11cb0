"""What is known of a suite from earlier runs: coverage, which case runs which line, and kills.

All of it is a cache in the state folder. An edit that cannot be traced makes it miss, and so does
an entry that is damaged or of another format.
"""
