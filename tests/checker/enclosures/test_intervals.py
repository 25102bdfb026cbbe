import random
from fractions import Fraction as F

import pytest

from rigorflow.checker.core.limits import metered
from rigorflow.checker.enclosures import intervals as iv
from tests.checker.support import poly, refused, value_at


def box(*sides):
    return tuple((F(low), F(high)) for low, high in sides)


def test_within_and_apart_are_about_closed_boxes():
    unit = box((0, 1), (0, 1))
    assert iv.within(unit, unit)
    assert not iv.within(box((0, 1), ("-1/9", 1)), unit)
    assert not iv.within(box((0, 1), (0, "10/9")), unit)
    assert not iv.apart(unit, box((1, 2), (-1, 0)))
    assert iv.apart(unit, box((0, 1), ("10/9", 2)))
    assert iv.apart(unit, box((0, 1), (-1, "-1/9")))
    assert iv.is_point(box((1, 1), (2, 2)))
    assert not iv.is_point(box((1, 1), (2, 3)))


def test_rounding_goes_outward_and_no_further():
    assert iv.outward((F(-1, 3), F(1, 3)), 2) == (F(-1, 2), F(1, 2))
    assert iv.outward((F(1, 3), F(2, 3)), 3) == (F(1, 4), F(3, 4))
    assert iv.outward((F(1, 4), F(1, 4)), 2) == (F(1, 4), F(1, 4))
    assert iv.enclosure((F(2, 3), F(2, 3)), 3) == ["0.666", "0.667"]
    assert iv.enclosure((F(-2, 3), F(-2, 3))) == ["-0." + "6" * 19 + "7", "-0." + "6" * 20]
    assert iv.enclosure((F(0), F(1, 2**30))) == ["0", "0.000000000931322574615478515625"]


def test_quotient():
    assert iv.quotient((F(-1), F(2)), (F(1, 2), F(4))) == (-2, 4)
    assert iv.quotient((F(1), F(2)), (F(-4), F(-1, 2))) == (-4, F(-1, 4))
    for divisor in box((0, 1), (-1, 0), (-1, 1)):
        with refused("holds 0"):
            iv.quotient((F(1), F(1)), divisor)


def test_square_root():
    assert iv.square_root((F(0), F(4, 9)), 0) == (0, F(2, 3))
    assert iv.square_root((F(2), F(2)), 3) == (F(11, 8), F(12, 8))
    with refused("not positive"):
        iv.square_root((F(-1, 99), F(1)), 5)
    draw = random.Random(1)
    for _ in range(50):
        value, bits = F(draw.randint(0, 99), draw.randint(1, 99)), draw.randint(0, 6)
        low, high = iv.square_root((value, value), bits)
        assert low >= 0 and low**2 <= value <= high**2 and high - low <= F(1, 2**bits)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("0", (0, 0)),
        ("1/3", ("1/3", "1/3")),
        ("x^2", (0, "1/4")),
        ("x^3", ("-1/27", "1/8")),
        ("y^2", (4, 9)),
        ("z^2", ("1/4", 4)),
        ("x*y", (-1, "3/2")),
        ("y*z/5 - 2*x + 1", ("-6/5", "22/15")),
    ],
)
def test_ranges_are_exact_term_by_term(formula, expected):
    assert iv.over("xyz", box(("-1/3", "1/2"), (2, 3), (-2, "-1/2")))(poly(formula)) == box(expected)[0]


def test_ranges_hold_the_values():
    draw = random.Random(2)
    for _ in range(30):
        a, b, c = (draw.randint(-4, 4) for _ in range(3))
        function = poly(f"({a}*x + y/3 + {b})^3 + {c}*x^2*y^2")
        sides = [sorted(F(draw.randint(-9, 9), draw.randint(1, 5)) for _ in range(3)) for _ in "xy"]
        low, high = iv.over("xy", tuple((side[0], side[2]) for side in sides))(function)
        assert all(low <= value_at(function, {"x": x, "y": y}) <= high for x in sides[0] for y in sides[1])


def test_reading():
    assert iv.as_interval(["1/2", "0.5"]) == (F(1, 2), F(1, 2))
    assert iv.as_integer_rows([[1, "-" + "9" * 30]]) == [[1, 1 - 10**30]]
    for bad in (["1", "0"], ["0"], ["0", "1", "2"]):
        with refused("a low end, then a high end"):
            iv.as_interval(bad)
    with refused("expected integers"):
        iv.as_integers([1, "1/2"])
    with refused("expected an integer"):
        iv.as_integers([True])
    with refused("index"):
        iv.as_bits(100_000)


def test_long_numbers_are_paid_for():
    long = F(3**20_000, 2**30_000 + 1)
    ranges, high_power = iv.over("x", ((long, long),)), poly("x^200")
    for work in (
        lambda: ranges(high_power),
        lambda: iv.square_root((long, long), 90_000),
        lambda: iv.outward((long, long), 90_000),
        lambda: iv.quotient((long, long), (long, long)),
        lambda: iv.enclosure((long, long)),
        lambda: iv.within([(long, long)] * 9, [(long, long)] * 9),
        lambda: iv.apart([(long, long)] * 9, [(long, long)] * 9),
        lambda: iv.over_common_denominator([long] * 99),
    ):
        with refused("limit on work"), metered(10_000):
            work()
