"""One module for each command: the function that Python users call and the command line wraps."""
