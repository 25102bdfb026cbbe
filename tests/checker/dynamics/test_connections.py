"""Orbits between critical points, and the surfaces that part basins."""

from dataclasses import replace
from fractions import Fraction

import pytest

from rigorflow.checker.core.system import unit
from rigorflow.checker.dynamics.bounds import Converges
from rigorflow.checker.dynamics.connections import Connects, Crossing, Joins, NoOrbit, Separates
from rigorflow.checker.dynamics.hessians import Curvature
from rigorflow.checker.dynamics.sets import Critical, CriticalList, Level, Point
from rigorflow.checker.dynamics.stability import Attracts, NormallyHyperbolic
from rigorflow.checker.dynamics.walls import Ends, Wall
from tests.checker.support import Toy, atom, atom_list, expanded, poly, refused

FALSE = "the premises do not show this"
WELLS = "(x^2 - 1)^2 + y^2"


def wells(loss=WELLS, **more):
    toy = Toy(loss, unknowns="s u", **more)
    return toy, *(toy.set(label, f"x = {x}, y = 0") for label, x in (("A", 1), ("B", -1), ("O", 0)))


def hyperbolic(region, positive, negative, on_leaf=False):
    return NormallyHyperbolic(on_leaf, region, poly(0), poly(positive), poly(negative))


def wall(function, level=1, on_leaf=False):
    return Wall(on_leaf, atom(f"{function} = 0"), poly(level), ())


def test_crossing(exactly):
    toy, _, _, o = wells()
    premises = hyperbolic(o, 1, 1), Level(o, poly(1)), wall("x")
    fact = exactly(toy, "dynamics.crossing", {"set": "O", "function": "x"}, *premises)
    assert fact == Crossing(False, o, poly("x"), poly(1))
    assert toy.says(fact) == (
        "Exactly two orbits leave each point of O. Both have L(𝐱) < 1; one has x > 0 and the other x < 0."
    )


@pytest.mark.parametrize(
    ("function", "negative", "barrier", "reason"),
    [
        ("x", 0, wall("x"), "NormallyHyperbolic about O is missing"),
        ("x", 2, wall("x"), "NormallyHyperbolic about O is missing"),
        ("x", 1, wall("x", "1/2"), "Wall is missing"),
        ("y", 1, wall("x"), "Wall is missing"),
        ("x", 1, replace(wall("x"), inside=atom_list("y > 0")), "Wall is missing"),
        ("x^2", 1, wall("x^2"), FALSE),
        ("x - 2", 1, wall("x - 2"), FALSE),
        ("x + 2", 1, wall("x + 2"), FALSE),
    ],
)
def test_a_false_crossing(function, negative, barrier, reason):
    toy, _, _, o = wells()
    premises = hyperbolic(o, 2 - negative, negative), Level(o, poly(1)), barrier
    with refused(reason):
        toy.run("dynamics.crossing", {"set": "O", "function": function}, *premises)


def test_a_wall_that_only_touches_the_leaf_is_not_crossed(exactly):
    toy, _, _, o = wells("(x^2 - 1)^2", invariants={"k": "y"}, leaf={"k": 0})
    premises = hyperbolic(o, 0, 1, on_leaf=True), Level(o, poly(1))
    witness = {"set": "O", "on_leaf": True}
    assert exactly(toy, "dynamics.crossing", witness | {"function": "x"}, *premises, wall("x", on_leaf=True)).on_leaf
    with refused(FALSE):
        toy.run("dynamics.crossing", witness | {"function": "x^2 + y"}, *premises, wall("x^2 + y", on_leaf=True))


def joins(right=f"{WELLS} < 1, x > 0", left=f"{WELLS} < 1, x < 0", ends="AB", on_leaf=False):
    toy, a, b, o = wells()
    premises = Ends(on_leaf, atom_list(right), a), Ends(on_leaf, atom_list(left), b)
    return toy, "dynamics.joins", {"set": "O", "ends": list(ends)}, Crossing(on_leaf, o, poly("x"), poly(1)), *premises


@pytest.mark.parametrize("on_leaf", [False, True])
def test_joins(exactly, on_leaf):
    toy, *rest = joins(right=f"{WELLS} < 1, x > 0, y < 1", on_leaf=on_leaf)
    a, b, o = toy.context.regions.values()
    assert exactly(toy, *rest) == Joins(on_leaf, o, (a, b))
    assert toy.says(Joins(on_leaf, o, (a, b))) == (
        "Exactly two orbits leave each point of O: one converges to a point of A, the other to a point of B."
    )


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"ends": "AA"}, FALSE),
        ({"ends": "BB"}, FALSE),
        ({"ends": "A"}, "expected two ends"),
        ({"ends": "ABA"}, "expected two ends"),
        ({"right": f"{WELLS} < 1/2, x > 0"}, FALSE),
        ({"right": "x > 0, y > 0"}, FALSE),
        ({"left": "x < 0, y = 0"}, "not open"),
        ({"left": "x < 0, y >= 0"}, "not open"),
    ],
)
def test_a_false_join(change, reason):
    toy, *rest = joins(**change)
    with refused(reason):
        toy.run(*rest)


@pytest.mark.parametrize(("on_leaf", "space"), [(False, "the whole space"), (True, "the leaf")])
def test_separates(exactly, on_leaf, space):
    toy, a, b, o = wells()
    premises = Joins(on_leaf, o, (a, b)), Attracts(on_leaf, a), Attracts(on_leaf, b)
    fact = exactly(toy, "dynamics.separates", {"set": "O"}, *premises)
    assert fact == Separates(on_leaf, o, (a, b))
    assert toy.says(fact) == (
        f"The stable set of O parts the basins of A and B in {space}: each of its points is in the boundary of both, "
        "and has a neighbourhood that it and they cover."
    )


def test_one_attractor_under_two_labels_is_not_parted_from_itself():
    toy, a, _, o = wells()
    twin = toy.set("C", "x^3 = 1, y = 0")
    with refused(FALSE):
        toy.run(
            "dynamics.separates", {"set": "O"}, Joins(False, o, (a, twin)), Attracts(False, a), Attracts(False, twin)
        )


def test_ends_that_attract_open_sets_but_are_not_attractors_are_not_parted():
    toy, a, b, o = wells("(x^2 - 1)^2*(1 + y^2) + y^3 + y^4")
    with refused("Attracts about A is missing"):
        toy.run("dynamics.separates", {"set": "O"}, Joins(False, o, (a, b)))
    with refused(FALSE):
        toy.run("dynamics.curvature", {"set": "A", "unknowns": ["s", "u"], "positive": [{"x": "1"}, {"y": "1"}]})
    with refused(FALSE):
        toy.run("dynamics.attracts", {"set": "A"}, Point(a, None), Critical(a), Curvature(a, poly(1), poly(0)))


def test_descent(exactly):
    toy, a, b, o = wells()
    low, equal, high = Level(a, poly(0)), Level(b, poly(0)), Level(o, poly(1))
    assert exactly(toy, "dynamics.descent", {"source": "A", "target": "O"}, low, high) == NoOrbit(a, o)
    assert toy.says(toy.run("dynamics.descent", {"source": "A", "target": "B"}, low, equal)) == (
        "No orbit, other than a constant one, runs from A to B."
    )
    with refused(FALSE):
        toy.run("dynamics.descent", {"source": "O", "target": "A"}, low, high)


def ray(source, target, speed, loss=WELLS):
    toy = Toy(loss, unknowns="s")
    premises = []
    for label, x in (("S", source), ("T", target)):
        region = toy.set(label, f"x = {x}, y = 0")
        premises += Critical(region), Point(region, x * unit("x"))
    return toy, "dynamics.ray", {"source": "S", "target": "T", "unknown": "s", "speed": expanded(speed)}, *premises


@pytest.mark.parametrize("arguments", [(0, 1, "4*s*(1 - s^2)"), (-1, 1, "4*s*(1 - s)", "x^3/3*2 - 2*x + y^2")])
def test_ray(exactly, arguments):
    toy, *rest = ray(*arguments)
    fact = exactly(toy, *rest)
    assert fact == Connects(toy.context.regions["S"], (toy.context.regions["T"],))
    assert toy.says(fact) == "An orbit runs from S to T."


@pytest.mark.parametrize(
    "arguments",
    [
        (1, 0, "-4*(1 - s)*s*(2 - s)"),
        (1, 0, "4*(1 - s)*s*(2 - s)"),
        (0, 0, "1"),
        (0, 1, "0", "y^2"),
        (0, 2, "s*(1 - s)*(2*s - 1)^2", "x^5/10 - x^4/2 + 5*x^3/6 - x^2/2"),
        (0, 1, "4*s*(1 - s^2)", "(x^2 - 1)^2 + y*x^2*(x - 1)^2"),
    ],
    ids=["uphill", "wrong speed", "no length", "at rest", "a critical point between", "leaves the line"],
)
def test_a_false_ray(arguments):
    toy, *rest = ray(*arguments)
    with refused(FALSE):
        toy.run(*rest)


def test_a_ray_needs_exact_positions():
    toy, *rest, point = ray(0, 1, "4*s*(1 - s^2)")
    with refused("the exact position of the point is not known"):
        toy.run(*rest, replace(point, position=None))


def four_wells():
    toy = Toy("(x^2 - 1)^2 + (y^2 - 1)^2")
    places = {"O": (0, 0), "A1": (1, 1), "A2": (-1, 1), "B1": (1, 0), "B2": (0, 1)}
    return toy, *(toy.set(label, f"x = {x}, y = {y}") for label, (x, y) in places.items())


def bridge(on_leaf=False):
    toy, o, a1, a2, b1, b2 = four_wells()
    if on_leaf:
        toy.context.leaf["k"] = poly(0)  # the rule only matches the spaces of its premises
    premises = {
        "converges": Converges(),
        "saddle": hyperbolic(o, 0, 2),
        "first": Attracts(on_leaf, a1),
        "second": Attracts(on_leaf, a2),
        "to first": Connects(o, (a1,)),
        "to second": Connects(o, (a2,)),
        "list": CriticalList(on_leaf, (o, a1, a2, b1, b2)),
    }
    return toy, {"source": "O", "ends": ["A1", "A2"], "on_leaf": on_leaf}, premises


@pytest.mark.parametrize("on_leaf", [False, True])
def test_bridge(exactly, on_leaf):
    toy, witness, premises = bridge(on_leaf)
    assert toy.says(exactly(toy, "dynamics.bridge", witness, *premises.values())) == "An orbit runs from O to B1 or B2."


def test_only_an_attractor_in_the_same_space_is_ruled_out_as_the_end_of_a_bridge():
    toy, witness, premises = bridge()
    elsewhere = Attracts(True, toy.context.regions["B1"])
    assert toy.says(toy.run("dynamics.bridge", witness, *premises.values(), elsewhere)).endswith("to B1 or B2.")


@pytest.mark.parametrize(
    ("key", "change", "reason"),
    [
        ("saddle", {"positive": poly(1), "negative": poly(1)}, FALSE),
        ("saddle", {"dimension": poly(1)}, "NormallyHyperbolic about O is missing"),
        ("list", {"box": ((Fraction(-1), Fraction(1)),) * 2}, "CriticalList is missing"),
    ],
)
def test_a_false_bridge(key, change, reason):
    toy, witness, premises = bridge()
    premises[key] = replace(premises[key], **change)
    with refused(reason):
        toy.run("dynamics.bridge", witness, *premises.values())


def test_a_bridge_needs_two_different_ends():
    toy, witness, premises = bridge()
    with refused(FALSE):
        toy.run("dynamics.bridge", witness | {"ends": ["A1", "A1"]}, *premises.values())


SAME, SWAP = [["1", "0"], ["0", "1"]], [["0", "1"], ["1", "0"]]


def symmetry(maps, source="O", target="B1", targets=None):
    toy, *_ = four_wells()
    regions = toy.context.regions
    premise = Connects(regions[source], tuple(regions[label] for label in targets or maps))
    witness = {"source": source, "target": target, "maps": [{"set": s, "matrix": m} for s, m in maps.items()]}
    return toy, "dynamics.symmetry", witness, premise


@pytest.mark.parametrize("matrix", [SWAP, [["0", "1"], ["-1", "0"]]])
def test_symmetry(exactly, matrix):
    toy, *rest = symmetry({"B1": SAME, "B2": matrix})
    assert toy.says(exactly(toy, *rest)) == "An orbit runs from O to B1."


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (({"B2": SAME},), FALSE),
        (({"B2": [["0", "-1"], ["1", "0"]]},), FALSE),
        (({"A1": [["-1", "0"], ["0", "1"]]}, "B1", "A2"), FALSE),
        (({"B1": SAME}, "O", "B1", ["B1", "B2"]), "Connects about O is missing"),
        (({"B2": SWAP[:1]},), "expected a 2 by 2 matrix"),
        (({"B2": [["0", "1"], ["1"]]},), "expected a 2 by 2 matrix"),
    ],
    ids=["misses the target", "the inverse", "moves the source", "an end is left out", "one row", "a short row"],
)
def test_a_false_symmetry(arguments, reason):
    toy, *rest = symmetry(*arguments)
    with refused(reason):
        toy.run(*rest)


@pytest.mark.parametrize(
    ("end", "extra", "reason"),
    [
        ("x = 2, y = 1/2", {"matrix": [["2", "0"], ["0", "1/2"]]}, "the map is not orthogonal"),
        ("x = -1, y = 1", {"matrix": [["-1", "0"], ["0", "1"]]}, FALSE),
        ("x = 1, y = 1", {"matrix": SAME, "note": ""}, "the key 'note' is unknown"),
    ],
    ids=["a scaling that keeps the loss", "a reflection that does not", "an unknown key"],
)
def test_a_symmetry_is_orthogonal_and_keeps_the_loss(end, extra, reason):
    toy = Toy("(x*y - 1)^2")
    premise = Connects(toy.set("O", "x = 0, y = 0"), (toy.set("A", "x = 1, y = 1"),))
    toy.set("T", end)
    with refused(reason):
        toy.run("dynamics.symmetry", {"source": "O", "target": "T", "maps": [{"set": "A"} | extra]}, premise)
