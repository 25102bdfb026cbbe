"""Walls, invariant surfaces, and the limits that they force."""

from dataclasses import replace
from fractions import Fraction

import pytest

from rigorflow.checker.dynamics.bounds import Converges
from rigorflow.checker.dynamics.sets import CriticalList
from rigorflow.checker.dynamics.walls import Ends, InvariantSurface, Wall
from tests.checker.support import Toy, atom, atom_list, expanded, poly, refused

FALSE = "the premises do not show this"
NOT_A_WALL = "is not a wall at this level"
WELLS = "(x^2 - 1)^2 + y^2"


def wall(surface, level, inside="", on_leaf=False):
    return Wall(on_leaf, atom(surface), None if level is None else poly(level), atom_list(inside))


def test_wall():
    toy = Toy(WELLS)
    fact = toy.run("dynamics.wall", {"function": "x", "level": "1"})
    assert fact == wall("x = 0", 1)
    assert toy.says(fact) == (
        "x = 0 is a wall: on an orbit in the whole space, once L(𝐱) < 1, x keeps a sign that is not zero "
        "for as long as the orbit exists. If the orbit converges, the sign is the same at its limit."
    )


@pytest.mark.parametrize("level", [{"level": "1.000001"}, {}])
def test_a_wall_is_no_higher_than_its_lowest_point(level):
    with refused(FALSE):
        Toy(WELLS).run("dynamics.wall", {"function": "x", **level})


def test_a_surface_that_misses_the_leaf_is_a_wall_there_only():
    toy = Toy("(x*y - 1)^2", invariants={"k": "x^2 - y^2"}, leaf={"k": 1})
    fact = toy.run("dynamics.wall", {"function": "x", "on_leaf": True})
    assert toy.says(fact) == (
        "x = 0 is a wall: on an orbit in the leaf, x keeps a sign that is not zero for as long as the orbit exists. "
        "If the orbit converges, the sign is the same at its limit."
    )
    with refused(FALSE):
        toy.run("dynamics.wall", {"function": "x"})


def test_nested_wall(exactly):
    toy = Toy(WELLS)
    witness = {"function": "x + 1", "inside": "x", "level": "1"}
    fact = exactly(toy, "dynamics.nested-wall", witness, wall("x = 0", 1))
    assert fact == wall("x = -1", 1, "x > 0")
    assert "once L(𝐱) < 1 and x > 0, x + 1 keeps a sign" in toy.says(fact)
    with refused(FALSE):
        toy.run("dynamics.nested-wall", witness | {"inside": "-x"}, wall("x = 0", 1))


def test_a_nested_wall_may_touch_its_level():
    toy = Toy("(x^2 - 1)^2 + (y^2 - 1)^2")
    fact = toy.run("dynamics.nested-wall", {"function": "y", "inside": "x", "level": "1"}, wall("x = 0", 1))
    assert fact == wall("y = 0", 1, "x > 0")


def test_a_nested_wall_in_the_leaf_is_not_one_in_the_whole_space():
    toy = Toy("x^2 + z^2", "x y z", invariants={"k": "y"}, leaf={"k": 1})
    witness = {"function": "y", "inside": "x + 1", "level": "1"}
    fact = toy.run("dynamics.nested-wall", witness | {"on_leaf": True}, wall("x = -1", 1, on_leaf=True))
    assert fact == wall("y = 0", 1, "x > -1", on_leaf=True)
    with refused(FALSE):
        toy.run("dynamics.nested-wall", witness, wall("x = -1", 1))


@pytest.mark.parametrize("outer", [wall("x = 0", 1), wall("x = 3", 5), wall("x = 0", 5, "x > 2")])
def test_a_nested_wall_needs_a_plain_wall_at_the_same_level(outer):
    # From x = 1, where L = 4 < 5, the function x + ½ changes sign.
    with refused("Wall is missing"):
        Toy("(x + 1)^2", "x").run("dynamics.nested-wall", {"function": "x + 1/2", "inside": "x", "level": "5"}, outer)


def test_invariant_surface():
    toy = Toy(WELLS)
    fact = toy.run("dynamics.invariant-surface", {"function": "x", "cofactor": expanded("4 - 4*x^2")})
    assert fact == InvariantSurface(atom("x = 0"))
    assert toy.says(fact) == "An orbit that starts with x = 0 keeps it for as long as it exists."
    with refused(FALSE):
        toy.run("dynamics.invariant-surface", {"function": "y - 1", "cofactor": "-2"})
    with refused(FALSE):
        toy.run("dynamics.invariant-surface", {"function": "y + 1", "cofactor": "-2"})


def wells():
    toy = Toy(WELLS)
    regions = tuple(toy.set(label, f"x = {x}, y = 0") for label, x in (("A", 1), ("B", -1), ("O", 0)))
    return toy, Converges(), CriticalList(False, regions)


def test_limit(exactly):
    toy, *premises = wells()
    witness = {"set": "A", "level": "1", "positive": ["x"]}
    fact = exactly(toy, "dynamics.limit", witness, wall("x = 0", 1), *premises)
    assert fact == Ends(False, atom_list(f"{WELLS} < 1, x > 0"), toy.context.regions["A"])
    assert toy.says(fact) == (
        "Every orbit in the whole space that reaches a point with L(𝐱) < 1 and x > 0 converges to a point of A."
    )


@pytest.mark.parametrize(
    ("witness", "reason"),
    [
        ({"set": "B", "level": "1", "positive": ["x"]}, FALSE),
        ({"set": "A", "level": "1"}, FALSE),
        ({"set": "A", "level": "2", "positive": ["x"]}, NOT_A_WALL),
        ({"set": "A", "positive": ["x"]}, NOT_A_WALL),
        ({"set": "A", "level": "1", "positive": ["x - 1/2"]}, NOT_A_WALL),
    ],
)
def test_a_false_limit(witness, reason):
    toy, *premises = wells()
    with refused(reason):
        toy.run("dynamics.limit", witness, wall("x = 0", 1), *premises)


def test_a_nested_wall_counts_only_inside_its_outer_wall():
    toy, *premises = wells()
    premises += [wall("x = 0", 1), wall("x = -1", 1, "x > 0")]
    witness = {"set": "A", "level": "1"}
    fact = toy.run("dynamics.limit", witness | {"positive": ["x", "x + 1"]}, *premises)
    assert fact.starts[1:] == atom_list("x > 0, x > -1")
    for positive in (["x + 1"], ["x + 1", "x"], ["-x", "x + 1"]):
        with refused(NOT_A_WALL):
            toy.run("dynamics.limit", witness | {"positive": positive}, *premises)


def test_a_limit_on_an_invariant_surface(exactly):
    toy, *premises = wells()
    surface = InvariantSurface(atom("x = 0"))
    assert exactly(toy, "dynamics.limit", {"set": "O", "zero": ["x"]}, surface, *premises).starts == (atom("x = 0"),)
    with refused("InvariantSurface is missing"):
        toy.run("dynamics.limit", {"set": "O", "zero": ["x + y"]}, surface, *premises)


def test_a_list_for_a_box_names_no_limit():
    toy, converges, listed = wells()
    in_box = replace(listed, regions=listed.regions[:1], box=((Fraction(1, 2), Fraction(2)),) * 2)
    with refused("CriticalList is missing"):
        toy.run("dynamics.limit", {"set": "A"}, converges, in_box)


def test_sets_that_miss_the_leaf_are_no_limits_there(exactly):
    toy = Toy("x^2", invariants={"k": "y"}, leaf={"k": 1})
    listed = CriticalList(True, (toy.set("A", "x = 0, y > 0"), toy.set("B", "x = 0, y <= 0")))
    fact = exactly(toy, "dynamics.limit", {"set": "A", "on_leaf": True}, Converges(), listed)
    assert toy.says(fact) == "Every orbit in the leaf converges to a point of A."
    with refused(FALSE):
        toy.run("dynamics.limit", {"set": "A"}, Converges(), replace(listed, on_leaf=False))
