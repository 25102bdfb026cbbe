"""The function that Python users call and the command line wraps, in one module for each command.

A command reads its arguments, runs its search, and passes the certificate through the checker. Its result is the
checker's findings (`checker/present/results`), to which `COMMAND_result.py` adds the certificate and the text.
"""
