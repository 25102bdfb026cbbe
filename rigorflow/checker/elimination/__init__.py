"""The layer that lists all critical points of a loss after eliminating the variables in which it is quadratic."""
