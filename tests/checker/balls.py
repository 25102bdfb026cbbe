"""Random exact inputs, and their values in Arb, for the tests of the checker's arithmetic."""

from fractions import Fraction
from math import prod

import pytest
from flint import arb, ctx, fmpq

from rigorflow.checker.core.poly import Poly


@pytest.fixture(autouse=True)
def sharp_balls():
    with ctx.workprec(400):
        yield


def rational(value):
    return fmpq(*Fraction(value).as_integer_ratio())


def ball(value):
    return arb(rational(value))


def may_hold(interval, value):
    """False only if Arb shows that the value is outside. A ball is far narrower than any rounding under test."""
    assert value.rad() < 1e-60 * (1 + abs(value.mid()))
    return not (value < ball(interval[0]) or value > ball(interval[1]))


def number(generator, size=3):
    denominator = generator.choice((1, 2, 3, 7, 64, 1000))
    return Fraction(generator.randint(-size * denominator, size * denominator), denominator)


def interval(generator):
    low = number(generator)
    return low, low + abs(number(generator)) / generator.choice((1, 1, 100))


def point_in(generator, side):
    """Often an end, where a bound is attained."""
    return side[0] + (side[1] - side[0]) * generator.choice((0, 1, Fraction(generator.randint(0, 64), 64)))


def polynomial(generator, names, terms=4, power=3):
    monomials = (prod(Poly.symbol(name) ** generator.randint(0, power) for name in names) for _ in range(terms))
    return Poly.sum(number(generator) * monomial for monomial in monomials)


def evaluated(poly, point):
    terms = (prod((point[name] ** k for name, k in m), start=ball(value)) for m, value in poly.terms.items())
    return sum(terms, arb(0))
