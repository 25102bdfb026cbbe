"""Gradient descent with a constant step, from a box of starts."""
