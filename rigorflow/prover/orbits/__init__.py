"""Finds tubes that hold orbits."""
