"""Sizes as logarithms, since errors may be far below the range of a float, and short numbers for witnesses."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context
from fractions import Fraction


def log2(value: Fraction | float) -> float:
    if not value:
        return -math.inf
    if isinstance(value, Fraction):
        return math.log2(abs(value.numerator)) - math.log2(value.denominator)
    return math.log2(abs(value))


def clipped(value: Fraction, largest: int = 10**6) -> float:
    """The value as a float, or the nearer of ±largest."""
    return float(value) if abs(value) < largest else float(largest if value > 0 else -largest)


def significant(value: Fraction, digits: int, rounding: str = ROUND_HALF_EVEN) -> Fraction:
    """The value to so many significant digits."""
    return Fraction(Context(prec=digits, rounding=rounding).divide(value.numerator, value.denominator))


def short_above(value: Fraction, digits: int = 3) -> Fraction:
    return significant(value, digits, ROUND_CEILING)


def short_below(value: Fraction, digits: int = 3) -> Fraction:
    return significant(value, digits, ROUND_FLOOR)


def trimmed(coefficients: list[int]) -> list[int]:
    """Drop the zeros at the end, in place."""
    while coefficients and not coefficients[-1]:
        coefficients.pop()
    return coefficients


def short_power(exponent: float) -> Fraction:
    """A number with five binary digits that is just below 2^exponent."""
    whole = math.floor(exponent) - 4
    return Fraction(math.floor(2 ** (exponent - whole))) * Fraction(2) ** whole
