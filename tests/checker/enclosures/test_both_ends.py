"""Enclosures whose ends differ, so that a check which reads the wrong end accepts something false."""

from fractions import Fraction as F

from rigorflow.checker.enclosures.equations import Equations
from rigorflow.checker.enclosures.intervals import hull, with_side
from rigorflow.checker.enclosures.symbols import enclose_symbols
from rigorflow.checker.enclosures.taylor import Cell
from tests.checker.enclosures.test_margins import on_the_unit_circle
from tests.checker.support import Toy, poly, refused


def test_a_range_must_hold_the_whole_enclosure_of_its_greatest_value():
    """With no bits, the root √2 is known only to lie in [1, 3/2]."""
    with refused("positive eigenvalue is not shown to stay"):
        on_the_unit_circle("0", -2, "-3/2 -1", "1 1")


def test_a_low_end_must_be_within_the_slack_of_the_whole_enclosure():
    """The slack is 1, and √2 − 1/4 is more."""
    with refused("positive range is not shown to be sharp"):
        on_the_unit_circle("0", -2, "-3/2 -1", "1/4 3/2")


def test_the_hull_takes_each_end_from_the_box_that_reaches_furthest():
    assert hull([[(0, 1), (5, 9)], [(2, 3), (4, 6)]]) == ((0, 3), (4, 9))


def test_the_root_of_a_range_is_a_range():
    toy = Toy("x^2", parameters={"a": 1}, domain="a > 0")
    toy.run("core.define", {"symbol": "r", "numerator": "a", "denominator": "1", "root": True})
    assert enclose_symbols(toy.context, {"a": (F(4), F(9))}, [poly("r")], 8) == {"a": (4, 9), "r": (2, 3)}


def test_a_square_with_the_least_coefficient_raises_the_upper_bound():
    assert Equations(["x"], [poly("x^2")]).bounds([1], Cell((0,), (1,), 1)) == (0, 1)


def test_replacing_a_side_keeps_those_before_and_after_it():
    assert with_side([(0, 1), (2, 3), (4, 5), (6, 7)], 1, (8, 9)) == ((0, 1), (8, 9), (4, 5), (6, 7))
