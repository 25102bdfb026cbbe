"""The fixed-point bounds hold the values that Arb computes, down to one bit."""

import random
from fractions import Fraction
from math import prod

import pytest

from rigorflow.checker.core.limits import Refusal
from rigorflow.checker.core.system import System
from rigorflow.checker.tubes.curves import enclosures
from rigorflow.checker.tubes.field import Field, Functions
from rigorflow.checker.tubes.series import shape_of
from rigorflow.checker.tubes.tube import Piece, Tube, growth
from tests.checker.balls import ball, evaluated, may_hold, number, point_in, polynomial, sharp_balls
from tests.checker.support import poly

__all__ = ["sharp_balls"]
PRECISIONS = (1, 2, 3, 8, 40)
UNIT = (Fraction(-1), Fraction(1))


@pytest.fixture
def generator():
    return random.Random(0)


def random_series(generator, shape, precision, order=3):
    """Coefficients that fall with their degree, as those of an orbit do."""
    return [
        [
            int(number(generator, 1) * 2**precision / 4 ** (len(monomial) + k))
            for k in range(generator.randint(1, order))
        ]
        for monomial in shape.monomials
    ]


def value_of(series, shape, precision, s, xi):
    parts = zip(shape.monomials, series, strict=True)
    terms = (c * s**k * prod(xi[i] for i in monomial) for monomial, part in parts for k, c in enumerate(part))
    return sum(terms, Fraction(0)) / 2**precision


@pytest.mark.parametrize("precision", PRECISIONS)
def test_a_polynomial_of_series_with_errors(generator, precision):
    for _ in range(25):
        shape, function = shape_of(generator.randint(0, 2), generator.randint(0, 2)), polynomial(generator, "xy")
        curve, errors = [random_series(generator, shape, precision) for _ in "xy"], [generator.choice((0, 0, 2)), 0]
        (series,), (error,) = values = Functions("xy", [function]).on(shape, curve, errors, precision)
        (side,) = enclosures(shape, values, precision)
        for _ in range(5):
            s, *xi = (point_in(generator, UNIT) for _ in range(3))
            point = {
                name: ball(value_of(each, shape, precision, s, xi) + point_in(generator, UNIT) * off / 2**precision)
                for name, each, off in zip("xy", curve, errors, strict=True)
            }
            centre, radius = value_of(series, shape, precision, s, xi), Fraction(error, 2**precision)
            assert may_hold((centre - radius, centre + radius), evaluated(function, point))
            assert may_hold(side, evaluated(function, point))


def test_growth(generator):
    for _ in range(300):
        exponent = number(generator) * generator.choice((Fraction(1, 10**25), Fraction(1, 1000), 1, 170)) or Fraction(1)
        carried, added = growth(exponent)
        assert ball(carried) > ball(exponent).exp() and ball(added) >= ball(exponent).expm1() / ball(exponent) - 1e-90


@pytest.mark.parametrize("precision", PRECISIONS)
def test_the_drift_and_the_hessian_along_a_curve(generator, precision):
    invariant = poly("x^2 - y^2")
    for _ in range(12):
        loss, weight = poly("x*y") * number(generator) + poly("x^2*y^2") * number(generator), number(generator, 1)
        start = tuple((low := number(generator, 1), low + generator.choice((0, Fraction(1, 7)))) for _ in "xy")
        tube = Tube(Field(System(("x", "y"), loss, {"k": invariant}), weight), start, generator.randint(0, 2), 2)
        shape, curve = tube.shape, [random_series(generator, tube.shape, precision) for _ in "xy"]
        survey, length, radius = tube.field_along(curve, precision), abs(number(generator)) + 1, Fraction(1, 20)
        least = list(survey.lower_hessians(radius))
        velocity = [[[k * c for k, c in enumerate(part)][1:] for part in series] for series in curve]
        for _ in range(4):
            s, places = point_in(generator, UNIT), [point_in(generator, UNIT) for _ in start]
            xi = [place for place, (low, high) in zip(places, start, strict=True) if low < high]
            x, y = ((low + high + place * (high - low)) / 2 for place, (low, high) in zip(places, start, strict=True))
            penalised = loss + weight * (invariant - (x * x - y * y)) ** 2 / 2
            point = {
                name: ball(value_of(each, shape, precision, s, xi)) for name, each in zip("xy", curve, strict=True)
            }
            defects = (
                ball(2 * value_of(each, shape, precision, s, xi))
                + ball(length) * evaluated(penalised.derivative(name), point)
                for name, each in zip("xy", velocity, strict=True)
            )
            assert sum(defect * defect for defect in defects) < ball(survey.drift(length) ** 2)

            point[generator.choice("xy")] += ball(radius * generator.choice(UNIT))
            a, b = number(generator), number(generator)
            slope = a * penalised.derivative("x") + b * penalised.derivative("y")
            form = evaluated(a * slope.derivative("x") + b * slope.derivative("y"), point)
            bound = min(rows[0][0] * a * a + 2 * rows[1][0] * a * b + rows[1][1] * b * b for rows in least)
            assert not form < ball(bound / 2**precision)


# For each loss in one variable, the orbit from x at time t.
SOLVED = {
    "x^2/2": lambda x, t: x * (-t).exp(),
    "-x^2/2": lambda x, t: x * t.exp(),
    "x^4/4": lambda x, t: x / (1 + 2 * x * x * t).sqrt(),
    "x^3/3 - x^2/2": lambda x, t: x / (x + (1 - x) * (-t).exp()),
}


@pytest.mark.parametrize("loss", SOLVED)
@pytest.mark.parametrize("precision", [6, 10, 30])
def test_a_rough_tube_that_is_accepted_holds_the_orbits(generator, loss, precision):
    field, accepted = Field(System(("x",), poly(loss), {}), Fraction(0)), 0
    for _ in range(60):
        low = abs(number(generator, 1))
        start, length = (low, low + generator.choice((0, Fraction(1, 30)))), Fraction(generator.randint(1, 8), 16)
        tube = Tube(field, (start,), generator.randint(0, 1), 2)
        first, last = (float(SOLVED[loss](ball(low), ball(t))) * 2**precision for t in (0, length))
        curve = tube.shape.constant(round((first + last) / 2))
        curve[0].append(round((last - first) / 2 * generator.choice((0, 1, 1, 2))))
        piece = Piece(length, precision, [curve], Fraction(1, generator.choice((1, 2, 8))), number(generator) + 1)
        try:
            during, after = tube.follow(tube.opening(precision + 3), piece)
        except Refusal:
            continue
        accepted += 1
        for x in start:
            assert may_hold(after.box()[0], SOLVED[loss](ball(x), ball(length)))
            assert may_hold(during.box()[0], SOLVED[loss](ball(x), ball(point_in(generator, (0, length)))))
    assert accepted >= 3
