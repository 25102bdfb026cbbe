"""Tubes about polynomial curves that hold orbits, and the traps in which they end."""
