"""Finds critical points, and the witnesses that enclose them and show that none is left out."""
