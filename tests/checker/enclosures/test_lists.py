from dataclasses import replace
from fractions import Fraction as F

import pytest

from rigorflow.checker.dynamics.sets import CriticalList
from rigorflow.checker.enclosures.lists import Confined, PartialList, far_faces
from rigorflow.checker.enclosures.points import Located
from tests.checker.support import Toy, refused


def box(*sides):
    return tuple((F(low), F(high)) for low, high in sides)


class Cubic:
    """The critical points are ±√2, in the quarters at the ends of [−2, 2]."""

    def __init__(self):
        self.toy = toy = Toy("x^3/3 - 2*x", "x")
        self.left = Located(toy.set("P", critical=True, box=[["-2", "-1"]]), box(("-1.42", "-1.41")))
        self.right = Located(toy.set("Q", critical=True, box=[["1", "2"]]), box(("1.41", "1.42")))
        self.both = (self.left.region, self.right.region)
        self.witness = {"box": [["-2", "2"]], "sets": ["P", "Q"], "tree": [0, 0, {"in": 0}, [-1], 0, [-1], {"in": 1}]}

    def cover(self, *more, **change):
        return self.toy.run("enclosures.cover", self.witness | change, *more, self.left, self.right)


@pytest.fixture
def cubic():
    return Cubic()


def test_a_complete_list(cubic):
    fact = cubic.toy.needs_each("enclosures.cover", cubic.witness, cubic.left, cubic.right)
    assert fact == CriticalList(False, cubic.both, box((-2, 2)))


def test_a_point_left_out_and_an_empty_cover(cubic):
    with refused("the index 1"):
        cubic.cover(sets=["P"])
    with refused("do not exclude"):
        cubic.cover(sets=["P"], tree=[*cubic.witness["tree"][:-1], [1]])
    with refused("leaves out"):
        cubic.cover(tree=[])


def test_a_point_is_not_listed_twice(cubic):
    again = Located(cubic.toy.set("R", critical=True, box=[["1.3", "1.5"]]), box(("1.42", "1.43")))
    for sets in (["P", "Q", "Q"], ["P", "Q", "R"]):
        with refused("not shown to differ"):
            cubic.cover(again, sets=sets)


@pytest.mark.parametrize(
    "flags",
    [{"box": [["1", "2"]]}, {"critical": True}, {"critical": True, "box": [["1", "2"]], "conditions": "x > 3/2"}],
)
def test_a_set_must_hold_all_critical_points_of_its_box(cubic, flags):
    other = Located(cubic.toy.set("R", **flags), cubic.right.box)
    with refused("the critical points of this space in a box"):
        cubic.cover(other, sets=["P", "R"])


def test_a_point_outside_is_dropped_and_one_on_the_edge_must_be_exact(cubic):
    assert cubic.cover(box=[["1", "1.4"]], tree=[{"in": 1}]) == CriticalList(False, (), box((1, "1.4")))
    with refused("either side of the edge"):
        cubic.cover(box=[["1", "1.415"]], tree=[{"in": 1}])


def test_the_whole_space_needs_a_bound(cubic):
    assert cubic.cover(Confined(False, F(2)), outside="empty") == CriticalList(False, cubic.both, None)
    with refused("Confined is missing"):
        cubic.cover(Confined(True, F(2)), outside="empty")
    with refused("hold every critical point"):
        cubic.cover(Confined(False, F(21, 10)), outside="empty")
    with refused("hold every critical point"):
        cubic.cover(Confined(False, F(2)), outside="empty", box=[["1", "2"]], tree=[{"in": 1}])
    with refused("'empty' or 'undecided'"):
        cubic.cover(outside="none")


def test_partial_lists(cubic):
    says = cubic.toy.says
    fact = cubic.cover(sets=["P"], undecided=[[["0.5", "2"]]])
    assert fact == PartialList(False, cubic.both[:1], box((-2, 2)), (box(("0.5", 2)),), False)
    assert says(fact) == (
        "Each critical point in the whole space within [−2, 2] is one of the different points P, "
        "or lies in a box that is undecided: [0.5, 2]."
    )
    assert says(cubic.cover(outside="undecided")).endswith("points P or Q. The outside of that box is undecided.")
    assert says(cubic.cover(outside="undecided", sets=[], box=[["0", "1"]], tree=[[-1]])).startswith(
        "No point in the whole space within [0, 1] is critical."
    )
    everywhere = cubic.cover(Confined(False, F(2)), outside="empty", sets=[], undecided=[[["-2", "2"]]] * 2)
    assert says(everywhere).endswith("in the whole space lies in a box that is undecided: [−2, 2] or [−2, 2].")
    assert says(replace(everywhere, on_leaf=True)).startswith("Each critical point in the leaf lies")


def test_on_a_leaf_its_equation_excludes_cells():
    toy = Toy("x^2", invariants={"k": "y"}, leaf={"k": 5})
    witness = {"box": [["-1", "1"]] * 2, "tree": [[0, 0, -1]]}
    assert toy.run("enclosures.cover", witness | {"on_leaf": True}) == CriticalList(True, (), box((-1, 1), (-1, 1)))
    with refused("a weight for each of the 2"):
        toy.run("enclosures.cover", witness)
    # A set on the leaf does not hold the other critical points of its box.
    point = Located(toy.set("P", critical=True, on_leaf=True, box=[["-1", "1"], ["4", "6"]]), box((0, 0), (5, 5)))
    with refused("of this space"):
        toy.run("enclosures.cover", {"box": [["-1", "1"], ["4", "6"]], "sets": ["P"], "tree": [{"in": 0}]}, point)


def test_far_faces():
    inner, near = (-1, 1), (0, "1/4")
    assert far_faces(2, F(4)) == [
        box((-1, -1), inner, near),
        box((1, 1), inner, near),
        box(inner, (-1, -1), near),
        box(inner, (1, 1), near),
    ]


def test_confined():
    toy, witness = Toy("(x - 3)^2", "x"), {"radius": "3.1", "trees": [[[-1]], [[1]]]}
    fact = toy.run("enclosures.confined", witness)
    assert fact == Confined(False, F("3.1"))
    assert toy.says(fact).endswith("critical point in the whole space is less than 3.1 in absolute value.")
    for change, reason in (
        ({"radius": "3"}, "do not exclude"),
        ({"radius": "0"}, "must be positive"),
        ({"radius": "-1"}, "must be positive"),
        ({"trees": [[[-1]]]}, "a tree for each face"),
    ):
        with refused(reason):
            toy.run("enclosures.confined", witness | change)
    assert Toy("x^2", "x").run("enclosures.confined", witness | {"radius": "1/2"}).radius == F(1, 2)


def test_confined_by_a_consequence_and_by_the_leaf():
    # With the derivatives 2x and 0, and the leaf y = 1: x·2x + y·(y − 1) has no zero at infinity.
    toy = Toy("x^2", invariants={"k": "y"}, leaf={"k": 1})
    trees = [[[-1, 0, 0, 0]], [[1, 0, 0, 0]], [[0, 0, 0, 1]], [[0, 0, 0, 1]]]
    witness = {"on_leaf": True, "radius": "2", "multipliers": [["x", "0", "y"]], "trees": trees}
    assert toy.run("enclosures.confined", witness) == Confined(True, F(2))
    assert "point in the leaf is less than 2" in toy.says(Confined(True, F(2)))
    with refused("a multiplier for each equation"):
        toy.run("enclosures.confined", witness | {"on_leaf": False})


def test_restrict_to_a_box(cubic):
    toy, whole = cubic.toy, CriticalList(False, cubic.both)
    witness = {"box": [["0", "2"]], "sets": ["Q"]}
    assert toy.run("enclosures.restrict", witness, whole, cubic.left) == CriticalList(
        False, cubic.both[1:], box((0, 2))
    )
    for change, premises, reason in (
        ({"box": [["-1.41", "2"]]}, (whole, cubic.left), "the premises do not show"),
        ({"sets": ["Q", "Q"]}, (whole, cubic.left), "from the list"),
        ({}, (CriticalList(False, cubic.both[:1]), cubic.left), "from the list"),
        ({}, (CriticalList(False, cubic.both, box((-2, 2))), cubic.left), "CriticalList is missing"),
    ):
        with refused(reason):
            toy.run_strictly("enclosures.restrict", witness | change, *premises)


def test_restrict_drops_a_set_that_misses_the_box_or_the_leaf():
    toy = Toy("x^2", invariants={"k": "y"}, leaf={"k": 1})
    toy.run("core.define", {"symbol": "s", "numerator": "1", "denominator": "1", "root": False})
    line, origin = toy.set("B", "x = 0, y > -1, s*x = 0"), toy.set("O", "x = 0, y = 0")
    whole = CriticalList(True, (line, origin))
    assert toy.run("enclosures.restrict", {"on_leaf": True, "sets": ["B"]}, whole) == CriticalList(True, (line,))
    assert toy.run("enclosures.restrict", {"on_leaf": True, "box": [["1", "2"]] * 2}, whole).regions == ()
    for more in ({}, {"box": [["0", "2"]] * 2}):
        with refused("the premises do not show"):
            toy.run("enclosures.restrict", {"on_leaf": True} | more, whole)


def test_a_premise_about_another_set_or_space_will_not_do(cubic):
    with refused("Located about Q is missing"):
        cubic.toy.run("enclosures.cover", cubic.witness, cubic.left)
    witness = {"box": [["0", "2"]], "sets": ["P"]}
    with refused("the premises do not show"):
        cubic.toy.run_strictly("enclosures.restrict", witness, CriticalList(False, cubic.both), cubic.left)
    with refused("CriticalList is missing"):
        cubic.toy.run("enclosures.restrict", {"sets": ["P", "Q"]}, CriticalList(True, cubic.both))
