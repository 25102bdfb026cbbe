"""Finds the limit of each cell of a plane of starts."""
