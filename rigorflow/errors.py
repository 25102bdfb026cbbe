"""The two ways in which work stops early."""

from .checker.present.terminal import InputError

__all__ = ["InputError", "Undecided"]


class Undecided(Exception):
    """The prover found no proof. That says nothing about whether the statement is true."""
