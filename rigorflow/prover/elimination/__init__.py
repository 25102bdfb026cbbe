"""Finds the witnesses for complete lists of critical points by elimination."""
