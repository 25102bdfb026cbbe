"""Proves clauses about polynomials, as small `refute` steps that unit propagation joins."""
