"""Moved to exact.squares and prover.identities."""

from ..exact.squares import (
    Square,
    definite_on_box,
    eigenvalue_floor,
    form_squares,
    known,
    scaled,
    tensor_squares,
    total,
)
from .identities import all_vanish, nonnegative, peel

__all__ = [
    "Square",
    "all_vanish",
    "definite_on_box",
    "eigenvalue_floor",
    "form_squares",
    "known",
    "nonnegative",
    "peel",
    "scaled",
    "tensor_squares",
    "total",
]
