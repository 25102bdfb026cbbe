"""Enclosures, as results hold them and as commands are asked for them."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from ..checker.enclosures.intervals import enclosure
from ..errors import InputError
from ..models.numbers import shown


class Enclosure(NamedTuple):
    """A closed interval. `value in enclosure` compares exactly, and `str` rounds outward."""

    low: Fraction
    high: Fraction

    def __contains__(self, value: Any) -> bool:
        return self.low <= Fraction(value) <= self.high

    def __str__(self) -> str:
        low, high = enclosure(self)
        return (low if low == high else f"[{low}, {high}]").replace("-", "−")


Enclosures = tuple[Enclosure, ...]


def enclosures(sides: Iterable[Iterable[Fraction | str]]) -> Enclosures:
    """From pairs of fractions, or of decimals as JSON has them."""
    return tuple(
        Enclosure(*(Fraction(Decimal(end)) if isinstance(end, str) else end for end in side)) for side in sides
    )


def checked_digits(digits: object, most: int) -> int:
    if isinstance(digits, bool) or not isinstance(digits, int) or not 1 <= digits <= most:
        raise InputError(f"digits must be a whole number from 1 to {most}, not {shown(digits)}")
    return digits
