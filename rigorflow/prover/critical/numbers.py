"""Decimal places, and the text of a witness."""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil, floor, inf, log2, log10

from ...checker.core.context import Box
from ...checker.core.syntax import write_number
from ...checker.core.wording import exact
from ...checker.enclosures.intervals import Side

Vector = tuple[Fraction, ...]


def nearest_float(value: Fraction) -> float:
    """Infinite if the number is too large. This keeps the order of numbers."""
    try:
        return value.numerator / value.denominator
    except OverflowError:
        return inf if value > 0 else -inf


def bits_for(places: int) -> int:
    return ceil(places * log2(10))


def magnitude(value: Fraction | int) -> float:
    """The decimal logarithm of the absolute value, which is not 0, however large or small."""
    return log10(abs(value.numerator)) - log10(value.denominator)


def tenth_power(places: int) -> Fraction:
    return Fraction(10) ** -places


def widened(interval: Side, places: int) -> Side:
    """The least interval around this one whose ends have so many decimal places."""
    unit = tenth_power(places)
    return floor(interval[0] / unit) * unit, ceil(interval[1] / unit) * unit


def midpoint(interval: Side) -> Fraction:
    low, high = interval
    return low if low == high else (low + high) / 2


def written_box(box: Box) -> list[list[str]]:
    return [[exact(low), exact(high)] for low, high in box]


def written_integers(numbers: Iterable[int]) -> list[int | str]:
    return [number if abs(number) < 10**17 else write_number(number) for number in numbers]
