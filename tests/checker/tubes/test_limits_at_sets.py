"""The bound and the loss of orbits that end at a named set, for L = x². Every orbit tends to 0."""

from math import isqrt

import pytest

from rigorflow.checker.dynamics.bounds import Bounded
from rigorflow.checker.dynamics.sets import Point
from rigorflow.checker.dynamics.walls import Ends
from tests.checker.support import Toy, poly, refused
from tests.checker.tubes.support import box, coordinate, holds, orbit, piece, tube
from tests.checker.tubes.test_margins import to_a_set

TRAP = piece([coordinate([0])], radius=1, rate=-1)


def limit(witness):
    toy = Toy("x^2", "x")
    region = toy.set("A")
    return toy.run("tubes.orbit", witness, Ends(False, (), region), Bounded(1, poly(0), poly(1))).limit


def test_the_reach_must_allow_for_the_greatest_loss_on_the_box():
    assert limit(orbit("2", tube(set="A"), radius="1", reach="4")).box == box((-4, 4))
    with refused("the reach is too small"):
        limit(orbit("2", tube(set="A"), radius="1", reach="2.99"))


def test_the_reach_may_not_fall_short_by_less_than_the_rounding():
    """The bound is x² ≤ √2, and the reach is the fourth root of 2, rounded down at 30 places."""
    with refused("the reach is too small"):
        to_a_set(f"{isqrt(isqrt(2 * 10**120))}/{10**30}", bounded=(1, "r", 0))


@pytest.mark.parametrize("end", [{}, {"set": "A"}])
def test_the_loss_of_a_trapped_orbit_is_that_of_its_limit(end):
    assert holds(limit(orbit("1/2", tube(trap=TRAP, **end))).loss, 0, width="1e-6")


def test_a_point_whose_position_is_unknown_does_not_place_the_limit():
    assert to_a_set("2", (Point, "A", None)).box == box((-2, 2))


def test_a_trap_does_not_end_at_a_label_that_names_no_set():
    with refused("does not end where orbits are known to reach its set"):
        limit(orbit("1/2", tube(trap=TRAP, set="B")))
