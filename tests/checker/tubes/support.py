"""Tubes written out from closed forms."""

from fractions import Fraction
from math import comb, factorial

from rigorflow.checker.core.syntax import write_number

BITS = 40


def number(value):
    return write_number(Fraction(value))


def coordinate(*parts, bits=BITS):
    """Each part lists the coefficients of 1, s, s², … for one monomial in ξ."""
    return ";".join(" ".join(f"{round(Fraction(value) * 2**bits):x}" for value in part) for part in parts)


def piece(curve, length=None, radius="1/1000", rate=0, bits=BITS):
    timed = {} if length is None else {"length": number(length)}
    return timed | {"bits": bits, "radius": number(radius), "rate": number(rate), "curve": curve}


def exponential(start, speed, length, order=16):
    """start·exp(speed·t) for t from 0 to the length, in powers of s."""
    terms = [Fraction(start) * (Fraction(speed) * Fraction(length) / 2) ** k / factorial(k) for k in range(order + 1)]
    return [sum(comb(k, j) * terms[k] for k in range(j, order + 1)) for j in range(order + 1)]


def decay(start=1, length=1, **options):
    """A piece of the orbit of x²/2."""
    return piece([coordinate(exponential(start, -1, length))], length, **({"rate": "-0.999"} | options))


def tube(*pieces, degree=0, directions=1, **end):
    return {"degree": degree, "directions": directions, "pieces": list(pieces), **end}


def orbit(start, *cover, **options):
    witness = {"from": start.split(), "digits": 8, "places": 4, "weight": "0", "cover": list(cover)}
    return witness | options


def box(*sides):
    return tuple((Fraction(low), Fraction(high)) for low, high in sides)


def holds(side, value, width=None):
    low, high = side
    return low <= Fraction(value) <= high and (width is None or high - low <= Fraction(width))
