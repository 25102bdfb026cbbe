import operator
import random
from fractions import Fraction as F

import pytest

from rigorflow.checker.core.limits import metered
from rigorflow.checker.enclosures import integers
from rigorflow.checker.enclosures import intervals as iv
from rigorflow.checker.enclosures.intervals import Interval
from tests.checker.support import poly, refused, value_at


def box(*sides):
    return tuple(Interval(F(low), F(high)) for low, high in sides)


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
    assert Interval(F(-1, 3), F(1, 3)).outward(2**2) == (F(-1, 2), F(1, 2))
    assert Interval(F(1, 3), F(2, 3)).outward(2**3) == (F(1, 4), F(3, 4))
    assert Interval(F(1, 4), F(1, 4)).outward(2**2) == (F(1, 4), F(1, 4))


def test_operators_give_the_exact_range():
    """Each operator is monotone in each argument, so its range is attained at the ends."""
    draw = random.Random(3)
    for _ in range(40):
        first, second = (Interval(*sorted(F(draw.randint(-9, 9), 4) for _ in range(2))) for _ in range(2))
        for operate in (operator.add, operator.sub, operator.mul):
            values = [operate(a, b) for a in first for b in second]
            assert operate(first, second) == (min(values), max(values))
    one_two = Interval(F(1), F(2))
    assert (one_two + 1, one_two - F(1, 2), -3 * one_two, one_two / -2) == box(
        (2, 3), ("1/2", "3/2"), (-6, -3), (-1, "-1/2")
    )


def test_comparisons_hold_for_every_member():
    assert [side.sign for side in box((1, 2), (0, 2), (-1, 1), (-2, 0), (-2, "-1/9"), ("1/9", 1))] == [
        1,
        0,
        0,
        0,
        -1,
        1,
    ]
    assert [value in Interval(F(0), F(2)) for value in (F(-1, 9), 0, 1, 2, F(19, 9))] == [
        False,
        True,
        True,
        True,
        False,
    ]
    below = [Interval(F(0), F(1)).is_below(side) for side in box(("10/9", 2), (1, 2), ("1/2", 2), (-2, -1))]
    assert below == [True, False, False, False]


def test_parts_and_unions():
    side = Interval.about(1, 2)
    assert (side, side.width, side.is_point, Interval.of(3).is_point) == ((-1, 3), 4, False, True)
    assert side.halves() == box((-1, 1), (1, 3))
    assert tuple(side.slices(3)) == box((-1, "1/3"), ("1/3", "5/3"), ("5/3", 3))
    assert side & Interval(F(0), F(5)) == Interval(F(0), F(5)) & side == (0, 3)
    assert iv.volume([side, (F(1), F(3, 2))]) == 2


def test_quotient():
    assert Interval(F(-1), F(2)) / Interval(F(1, 2), F(4)) == (-2, 4)
    assert Interval(F(1), F(2)) / Interval(F(-4), F(-1, 2)) == (-4, F(-1, 4))
    for divisor in box((0, 1), (-1, 0), (-1, 1)):
        with refused("holds 0"):
            Interval.of(1) / divisor


def test_square_root():
    assert Interval(F(0), F(4, 9)).square_root(0) == (0, F(2, 3))
    assert Interval(F(2), F(2)).square_root(3) == (F(11, 8), F(12, 8))
    with refused("not positive"):
        Interval(F(-1, 99), F(1)).square_root(5)
    draw = random.Random(1)
    for _ in range(50):
        value, bits = F(draw.randint(0, 99), draw.randint(1, 99)), draw.randint(0, 6)
        low, high = Interval(value, value).square_root(bits)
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
    assert integers.as_integer_rows([[1, "-" + "9" * 30]]) == [[1, 1 - 10**30]]
    for bad in (["1", "0"], ["0"], ["0", "1", "2"]):
        with refused("a low end, then a high end"):
            iv.as_interval(bad)
    with refused("expected an integer"):
        integers.as_integers([1, "1/2"])
    with refused("expected an integer"):
        integers.as_integers([True])
    with refused("index"):
        integers.as_bits(100_000)


def test_long_numbers_are_paid_for():
    long = F(3**20_000, 2**30_000 + 1)
    ranges, high_power = iv.over("x", ((long, long),)), poly("x^200")
    for work in (
        lambda: ranges(high_power),
        lambda: Interval(long, long).square_root(90_000),
        lambda: Interval(long, long).outward(2**90_000),
        lambda: Interval(long, long) / Interval(long, long),
        lambda: sum([Interval.of(long)] * 9, iv.ZERO),
        lambda: iv.volume([(long, 2 * long)] * 3),
        lambda: list(Interval(F(0), F(1)).slices(10**9)),
        lambda: iv.within([(long, long)] * 9, [(long, long)] * 9),
        lambda: iv.apart([(long, long)] * 9, [(long, long)] * 9),
        lambda: integers.over_common_denominator([long] * 99),
    ):
        with refused("limit on work"), metered(10_000):
            work()
