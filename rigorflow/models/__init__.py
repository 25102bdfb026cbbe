"""Builds systems: the three models of in-context learning, loss files and sympy expressions."""
