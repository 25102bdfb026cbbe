"""Formulas as people type them, with matrices. The checker expands each one, and words it itself."""
