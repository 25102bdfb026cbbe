"""Finds witnesses. Nothing here is trusted: every result passes through the checker."""
