"""Sizes as logarithms, since errors may be far below the range of a float, and short numbers for witnesses."""

import math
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


def short_above(value: Fraction, digits: int = 3) -> Fraction:
    """A decimal with about so many significant digits that is at least the value."""
    if not value:
        return value
    unit = Fraction(10) ** (math.floor(log2(value) * math.log10(2)) + 1 - digits)
    return math.ceil(value / unit) * unit


def trimmed(coefficients: list[int]) -> list[int]:
    """Drop the zeros at the end, in place."""
    while coefficients and not coefficients[-1]:
        coefficients.pop()
    return coefficients


def short_power(exponent: float) -> Fraction:
    """A number with five binary digits that is just below 2^exponent."""
    whole = math.floor(exponent) - 4
    return Fraction(math.floor(2 ** (exponent - whole))) * Fraction(2) ** whole
