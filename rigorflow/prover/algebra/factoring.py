"""Moved."""

from ...exact.factoring import ratio

__all__ = ["ratio"]
