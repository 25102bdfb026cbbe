"""Cases at the very edge of a bound, where a slip of one unit or one operator would show."""

from dataclasses import replace
from fractions import Fraction

import pytest

from rigorflow.checker.core.limits import metered
from rigorflow.checker.dynamics.bounds import Converges
from rigorflow.checker.dynamics.hessians import Eigenvalues, Tangent
from rigorflow.checker.dynamics.sets import Critical, CriticalList, Manifold, Point
from rigorflow.checker.dynamics.stability import Attracts, NormallyHyperbolic
from rigorflow.checker.enclosures.lists import fails_on_box
from rigorflow.checker.enclosures.matrices import compression, eigenvalues
from rigorflow.checker.enclosures.minima import SameLoss
from rigorflow.checker.enclosures.points import Located, lies_in_leaf
from rigorflow.checker.enclosures.taylor import Cell
from tests.checker.support import Toy, poly, refused

WORK = "past the limit on work"
ON_A_LEAF = {"invariants": {"k": "0"}, "leaf": {"k": 0}}


def box(*sides):
    return tuple((Fraction(low), Fraction(high)) for low, high in sides)


@pytest.mark.parametrize("radius", range(1, 8))
def test_halves_leave_no_gap(radius):
    halves = Cell((0,), (radius,), 1).halves(0)
    ends = [Fraction(half.centre[0] + sign * half.radii[0], half.scale) for half in halves for sign in (-1, 1)]
    assert ends == [-radius, 0, 0, radius]


def test_the_worst_row_widens_every_eigenvalue():
    """The eigenvalues are −1, 1 and 5, and the diagonal is 0, 0 and 5."""
    entries = [box(*zip(row, row, strict=True)) for row in ((0, 1, 0), (1, 0, 0), (0, 0, 5))]
    assert eigenvalues(entries, [[1, 0, 0], [0, 1, 0], [0, 0, 1]]) == [(-1, 1), (-1, 1), (4, 6)]


@pytest.mark.parametrize("stated", [[["0", "0"], ["0", "2"]], [["-2", "0"], ["0", "0"]]])
def test_an_enclosure_that_ends_at_zero_may_hold_the_leafs_zero(stated):
    """The enclosures are [−2, 0] and [0, 2], so neither is known to be the eigenvalue of `tangent`."""
    toy = Toy("(x^3 + y^3)/6", **ON_A_LEAF)
    region = toy.set("P")
    witness = {"set": "P", "eigenvalues": stated, "vectors": [[1, 0], [0, 1]]}
    with refused("not shown to hold its eigenvalue"):
        toy.run("enclosures.spectrum", witness, Located(region, box((-1, 0), (1, 1))), Tangent(region))


@pytest.mark.parametrize(("conditions", "fails"), [("x + y = 5", True), ("x = 0, y = 5", True), ("x > 5", False)])
def test_one_equation_that_fails_on_a_box_is_enough(conditions, fails):
    toy = Toy("x")
    assert fails_on_box(toy.context, toy.set("S", conditions), box((-1, 1), (-1, 1))) == fails


def on_the_unit_circle(form, product, negative, positive, **more):
    toy = Toy("0", unknowns="m")
    plane, circle = toy.set("V"), toy.set("B", "x^2 + y^2 = 1")
    premises = [
        Manifold(plane, "linear space", poly(2)),
        NormallyHyperbolic(False, circle, poly(0), poly(1), poly(1)),
        Eigenvalues(plane, poly("m"), poly(f"m^2 - ({form})*m + {product}"), 2, poly(product)),
    ]
    witness = {"set": "B", "within": "V", "squared_radius": "1", "slack": "1", "bits": 0, "vectors": [[1, 0], [0, 1]]}
    ranges = {"negative": negative.split(), "positive": positive.split()}
    return toy.run("enclosures.spectral-range", witness | ranges | more, *premises)


@pytest.mark.parametrize(("form", "negative", "positive"), [("0", "-3 -1", "1 3"), ("3*x^2 + 3*y^2", "-2 0", "3 5")])
def test_a_range_may_use_all_of_its_slack(form, negative, positive):
    """The roots are ±2, or −1 and 4."""
    assert on_the_unit_circle(form, -4, negative, positive).zeros == 0


def test_a_range_must_hold_the_whole_enclosure_of_its_least_value():
    """With no bits, the root √2 is known only to lie in [1, 3/2]."""
    assert on_the_unit_circle("0", -2, "-3/2 -1", "1 3/2")
    with refused("positive eigenvalue is not shown to stay"):
        on_the_unit_circle("0", -2, "-3/2 -1", "3/2 3/2")


def test_long_numbers_are_paid_for():
    long = Cell((3**30_000,), (1,), 1)
    with refused(WORK), metered(1000):
        long.within(long)
    form, normal = poly("x^2"), poly("x") * 3**30_000 + poly("y")
    with refused(WORK), metered(3000):
        compression(form, [normal], "xy")


def test_each_equation_of_the_leaf_must_hold():
    toy = Toy("0", invariants={"a": "x", "b": "y"}, leaf={"a": 0, "b": 0})
    assert [lies_in_leaf(toy.context, box((0, 0), (y, y))) for y in (0, 1)] == [True, False]


def test_a_multiplier_may_be_small():
    toy = Toy("x^2", "x")
    toy.set("P", critical=True, box=[["-1", "1"]])
    witness = {"set": "P", "inverse": [[1]], "core": [["0", "0"]], "core_inverse": [], "replace": {"x": ["1/2"]}}
    assert toy.run("enclosures.krawczyk", witness).box == box((0, 0))


def test_restricting_keeps_every_set_or_drops_one_that_is_located_elsewhere():
    toy = Toy("0", "x")
    region, window = toy.set("P"), [["0", "1"]]
    listed = CriticalList(False, (region,))
    assert toy.run("enclosures.restrict", {"sets": ["P"], "box": window}, listed).regions == (region,)
    assert toy.run("enclosures.restrict", {"box": window}, listed, Located(region, box((2, 2)))).regions == ()


class TestPremisesAreAboutTheRightSet:
    """A is at 1, B at −1 and C at 2."""

    def setup_method(self):
        self.toy = Toy("(x^2 - 1)^2", "x", **ON_A_LEAF)
        places = {"A": 1, "B": -1, "C": 2}
        self.a, self.b, self.c = sets = [self.toy.set(s, box=[[str(x), str(x)]]) for s, x in places.items()]
        self.located = [Located(region, region.box) for region in sets]

    @pytest.mark.parametrize("wrong", range(3))
    def test_mirror(self, wrong):
        premises = [Critical(self.a), Point(self.b, None), self.located[0]]
        assert self.toy.run("enclosures.mirror", {"from": "A", "to": "B", "map": ["-x"]}, *premises)
        premises[wrong] = replace(premises[wrong], region=self.c)
        with refused("is missing"):
            self.toy.run("enclosures.mirror", {"from": "A", "to": "B", "map": ["-x"]}, *premises)

    def test_spurious_minimum(self):
        witness = {"set": "C", "lower": "A"}
        assert self.toy.run("enclosures.spurious-minimum", witness, Attracts(False, self.c), *self.located)
        for other in (Attracts(True, self.c), Attracts(False, self.b)):
            with refused("is missing"):
                self.toy.run("enclosures.spurious-minimum", witness, other, *self.located)

    def test_a_link_to_one_earlier_set_is_enough(self):
        sets = self.a, self.b, self.c
        premises = [Converges(), CriticalList(False, sets), SameLoss(self.a, self.b), SameLoss(self.b, self.c)]
        premises += (Point(region, None) for region in sets)
        assert self.toy.run("enclosures.no-spurious-minimum", {"sets": ["A", "B", "C"]}, *premises)
        with refused(WORK), metered(1000):
            self.toy.run("enclosures.no-spurious-minimum", {"sets": ["A", *"B" * 300, "C"]}, *premises)
