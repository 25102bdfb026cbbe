"""Partitions by limit, and null sets."""

from dataclasses import replace
from fractions import Fraction

import pytest

from rigorflow.checker.dynamics.bounds import Converges
from rigorflow.checker.dynamics.hessians import Curvature
from rigorflow.checker.dynamics.measure import AlmostAll, NotNull, Null, Partition
from rigorflow.checker.dynamics.sets import Critical, CriticalList, Point, Regular
from rigorflow.checker.dynamics.stability import StableFibre
from rigorflow.checker.dynamics.walls import Ends
from tests.checker.support import Toy, atom_list, poly, refused

FALSE = "the premises do not show this"


def cone(kappa=0):
    """The simplified model for d = 1 and N = 1. For κ = 0 the leaf is two lines, and one of them converges to O."""
    toy = Toy("3/2*(v*U)^2 - v*U", "U v", invariants={"k": "v^2 - U^2"}, leaf={"k": kappa})
    return toy, toy.set("A", "3*v*U = 1"), toy.set("O", "U = 0, v = 0")


def test_partition(exactly):
    toy, a, o = cone()
    fact = exactly(toy, "dynamics.partition", {"sets": ["A", "O"]}, Converges(), CriticalList(False, (a, o)))
    assert fact == Partition(False, (a, o))
    assert toy.says(fact) == (
        "Every orbit in the whole space converges to a point of exactly one of A and O: their stable sets are "
        "disjoint and cover the whole space."
    )


def test_only_a_set_that_misses_the_space_may_be_left_out():
    for kappa, on_leaf in ((0, True), (1, False)):
        toy, a, o = cone(kappa)
        with refused(FALSE):
            toy.run(
                "dynamics.partition", {"sets": ["A"], "on_leaf": on_leaf}, Converges(), CriticalList(on_leaf, (a, o))
            )
    fact = toy.run("dynamics.partition", {"sets": ["A"], "on_leaf": True}, Converges(), CriticalList(True, (a, o)))
    assert fact == Partition(True, (a,))
    assert toy.says(fact).startswith("Every orbit in the leaf ")


@pytest.mark.parametrize(
    ("sets", "reason"), [("AOA", "from the list"), ("AOX", "from the list"), ("", "at least one set")]
)
def test_the_parts_of_a_partition_are_disjoint(sets, reason):
    toy, a, o = cone()
    toy.set("X")
    with refused(reason):
        toy.run("dynamics.partition", {"sets": list(sets)}, Converges(), CriticalList(False, (a, o)))


def test_a_list_for_a_box_gives_no_partition():
    toy, _, o = cone()
    with refused("CriticalList is missing"):
        toy.run(
            "dynamics.partition", {"sets": ["O"]}, Converges(), CriticalList(False, (o,), ((Fraction(0),) * 2,) * 2)
        )


def test_avoided(exactly):
    toy, _, o = cone()
    fact = exactly(toy, "dynamics.avoided", {"set": "O"}, Critical(o), Curvature(o, poly(0), poly(1)))
    assert fact == Null(False, o)
    assert toy.says(fact) == "The starts in the whole space that converge into O form a null set there."


def test_avoided_in_a_leaf(exactly):
    toy = Toy("-x^2", invariants={"k": "y"}, leaf={"k": 0})
    b = toy.set("B", "x = 0, y = 0")
    premises = Critical(b), Regular(b), Curvature(b, poly(0), poly(1))
    fact = exactly(toy, "dynamics.avoided", {"set": "B", "on_leaf": True}, *premises)
    assert toy.says(fact) == "The starts in the leaf that converge into B form a null set there."


def test_a_minimum_is_not_avoided():
    toy, a, _ = cone()
    with refused(FALSE):
        toy.run("dynamics.avoided", {"set": "A"}, Critical(a), Curvature(a, poly(1), poly(0)))


def test_half_of_a_singular_leaf_is_not_null_in_it():
    toy, _, o = cone()
    regular = toy.set("P", "U = 1, v = 1")
    with refused("Regular about O is missing"):
        toy.run("dynamics.avoided", {"set": "O", "on_leaf": True}, Critical(o), Curvature(o, poly(1), poly(1)))
    with refused(FALSE):
        toy.run("dynamics.regular", {"set": "O"})
    with refused(FALSE):
        premises = Point(regular, None), Regular(regular), StableFibre(o, poly(1))
        toy.run("dynamics.thin", {"set": "O", "regular_point": "P"}, *premises)


@pytest.mark.parametrize("leaf", [{"k": 0}, {}])
def test_thin(exactly, leaf):
    toy = Toy("(x*y - 1)^2 + (x*z)^2", "x y z", invariants={"k": "x^2 - y^2 - z^2"}, leaf=leaf)
    o, regular = toy.set("O", "x = 0, y = 0, z = 0"), toy.set("P", "x = 1, y = 1, z = 0")
    premises = Point(regular, None), Regular(regular), StableFibre(o, poly(1 if leaf else 2))
    assert exactly(toy, "dynamics.thin", {"set": "O", "regular_point": "P"}, *premises) == Null(bool(leaf), o)


@pytest.mark.parametrize("on_leaf", [False, True])
def test_almost_all(exactly, on_leaf):
    toy, a, o = cone(1)
    b = toy.set("B", "v = 0, U = 1")
    witness = {"sets": ["A", "B"], "on_leaf": on_leaf}
    fact = exactly(toy, "dynamics.almost-all", witness, Partition(on_leaf, (a, b, o)), Null(on_leaf, o))
    assert fact == AlmostAll(on_leaf, (a, b))
    space = "the leaf" if on_leaf else "the whole space"
    assert toy.says(fact) == f"Almost every orbit in {space} converges to a point of A or B."


def test_almost_all_orbits_end_somewhere():
    toy, _, o = cone()
    with refused("expected at least one set"):
        toy.run("dynamics.almost-all", {}, Partition(False, (o,)), Null(False, o))


def not_null(function="-U*v", position=("1", "-1")):
    toy, _, o = cone()
    witness = {"set": "O", "on_leaf": True, "function": function, "position": dict(zip("Uv", position, strict=True))}
    return toy, "dynamics.not-null", witness, Ends(True, atom_list("U + v = 0"), o)


def test_not_null(exactly):
    toy, *rest = not_null()
    fact = exactly(toy, *rest)
    assert fact == NotNull(True, toy.context.regions["O"])
    assert toy.says(fact) == (
        "The starts that converge into O are not null in the leaf: they include an open part of it that is not empty."
    )


@pytest.mark.parametrize(
    "arguments",
    [("1", ("1", "-1")), ("-U*v", ("1", "1")), ("-U*v", ("1", "-2")), ("-U^2 - v^2", ("1", "-1"))],
    ids=["other ends", "outside", "off the leaf", "empty"],
)
def test_not_null_needs_an_open_part_that_ends_there(arguments):
    toy, *rest = not_null(*arguments)
    with refused(FALSE):
        toy.run(*rest)


def test_an_isolated_point_of_a_leaf_is_not_an_open_part_of_full_dimension():
    toy = Toy("0", invariants={"k": "x^2 + y^2"}, leaf={"k": 0})
    ends = Ends(True, (), toy.set("O", "x = 0, y = 0"))
    with refused(FALSE):
        toy.run("dynamics.not-null", {"set": "O", "on_leaf": True, "function": "1", "position": {}}, ends)


def test_a_closed_condition_makes_no_open_part():
    toy = Toy("-x^2 + y^2")
    ends = Ends(False, atom_list("x = 0"), toy.set("O", "x = 0, y = 0"))
    with refused(FALSE):
        toy.run("dynamics.not-null", {"set": "O", "function": "-x^2", "position": {}}, ends)


def test_a_line_is_null_in_the_plane():
    toy, rule, witness, ends = not_null()
    with refused(FALSE):
        toy.run(rule, witness | {"on_leaf": False}, replace(ends, on_leaf=False))
