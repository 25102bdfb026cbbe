"""Attractors, normal hyperbolicity, stable fibres and spectral gaps."""

import pytest

from rigorflow.checker.dynamics.hessians import Curvature, Eigenvalues
from rigorflow.checker.dynamics.sets import Critical, Manifold, Point, Regular
from rigorflow.checker.dynamics.stability import Attracts, NormallyHyperbolic, StableFibre
from tests.checker.support import Toy, poly, refused

FALSE = "the premises do not show this"


def curvature(region, positive, negative):
    return Curvature(region, poly(positive), poly(negative))


def test_attracts(exactly):
    toy = Toy("x^2 + y^2")
    origin = toy.set("O", "x = 0, y = 0")
    premises = Point(origin, None), Critical(origin), curvature(origin, 2, 0)
    assert exactly(toy, "dynamics.attracts", {"set": "O"}, *premises) == Attracts(False, origin)
    assert toy.says(Attracts(False, origin)) == (
        "O is an attractor in the whole space: there it is a strict local minimum, the spectrum of its Hessian is "
        "real and positive, and it attracts a neighbourhood exponentially."
    )


def test_an_attractor_in_its_leaf_is_not_one_in_the_whole_space(exactly):
    toy = Toy("(x*y - 1)^2", invariants={"k": "x^2 - y^2"}, leaf={"k": 0})
    a = toy.set("A", "x = 1, y = 1")
    premises = Point(a, None), Critical(a), Regular(a), curvature(a, 1, 0)
    fact = exactly(toy, "dynamics.attracts", {"set": "A", "on_leaf": True}, *premises)
    assert toy.says(fact).startswith("A is an attractor in the leaf: ")
    with refused(FALSE):
        toy.run("dynamics.attracts", {"set": "A"}, *premises)


def test_the_saddle_at_the_tip_of_a_cone_does_not_attract():
    # It has one positive eigenvalue, and its leaf has the dimension 1.
    toy = Toy("(x*y - 1)^2", invariants={"k": "x^2 - y^2"}, leaf={"k": 0})
    o = toy.set("O", "x = 0, y = 0")
    with refused("Regular about O is missing"):
        toy.run("dynamics.attracts", {"set": "O", "on_leaf": True}, Point(o, None), Critical(o), curvature(o, 1, 1))


def test_a_hyperbolic_point(exactly):
    toy = Toy("x^2 + y^2 - z^2", "x y z")
    o = toy.set("O", "x = 0, y = 0, z = 0")
    fact = exactly(toy, "dynamics.normally-hyperbolic", {"set": "O"}, Point(o, None), Critical(o), curvature(o, 2, 1))
    assert fact == NormallyHyperbolic(False, o, poly(0), poly(2), poly(1))
    assert toy.says(fact) == (
        "O is a hyperbolic critical point in the whole space: there its Hessian has exactly 2 positive and 1 negative "
        "eigenvalues, and its stable set is one connected embedded smooth manifold of codimension 1."
    )


def test_a_normally_hyperbolic_line_in_a_leaf(exactly):
    toy = Toy("x^2 - y^2", "x y z w", invariants={"k": "w"}, leaf={"k": 0})
    line = toy.set("B", "x = 0, y = 0, w = 0")
    premises = Manifold(line, "linear space", poly(1)), Critical(line), Regular(line), curvature(line, 1, 1)
    fact = exactly(toy, "dynamics.normally-hyperbolic", {"set": "B", "on_leaf": True}, *premises)
    assert toy.says(fact).startswith(
        "B is a normally hyperbolic manifold of critical points, of dimension 1, in the leaf: "
    )
    with refused(FALSE):
        toy.run("dynamics.normally-hyperbolic", {"set": "B"}, *premises)


def test_a_degenerate_point_is_not_hyperbolic():
    toy = Toy("x^2 + y^3")
    o = toy.set("O", "x = 0, y = 0")
    with refused(FALSE):
        toy.run("dynamics.normally-hyperbolic", {"set": "O"}, Point(o, None), Critical(o), curvature(o, 1, 0))


def test_fibre(exactly):
    toy = Toy("x^2 - y^2 - w^2", "x y z w")
    line, o = toy.set("B", "x = 0, y = 0, w = 0"), toy.set("O", "x = 0, y = 0, z = 0, w = 0")
    premises = Point(o, None), NormallyHyperbolic(False, line, poly(1), poly(1), poly(2))
    fact = exactly(toy, "dynamics.fibre", {"set": "O", "within": "B"}, *premises, any_space=[NormallyHyperbolic])
    assert fact == StableFibre(o, poly(1))
    opening = "The stable set of the point O is a smooth manifold of dimension "
    assert toy.says(fact) == opening + "1: the point itself and two orbits."
    assert toy.says(StableFibre(o, poly(2))) == opening + "2."
    off = toy.set("P", "x = 0, y = 0, z = 0, w = 1")
    with refused(FALSE):
        toy.run("dynamics.fibre", {"set": "P", "within": "B"}, Point(off, None), premises[1])


def gap_on(conditions, count=2):
    """On the z-axis the eigenvalues are 0, −1 and z, for z > 0."""
    toy = Toy("z*x^2/2 - y^2/2", "x y z", unknowns="m")
    axis = toy.set("B", "x = 0, y = 0, z > 0")
    toy.set("C", conditions)
    roots = Eigenvalues(axis, poly("m"), poly("(m + 1)*(m - z)" if count == 2 else "m + 1"), count, poly("-z"))
    return toy, NormallyHyperbolic(False, axis, poly(1), poly(1), poly(1)), roots


def test_gap(exactly):
    toy, *premises = gap_on("x = 0, y = 0, z >= 2")
    witness = {"set": "C", "within": "B", "below": "1", "above": "2"}
    assert toy.says(exactly(toy, "dynamics.gap", witness, *premises, any_space=[NormallyHyperbolic])) == (
        "At each point of C, each eigenvalue of the Hessian is 0, or at most −1, which is negative, or at least 2, "
        "which is positive."
    )


@pytest.mark.parametrize(
    ("conditions", "count", "below", "above"),
    [
        ("x = 0, y = 0, z >= 1", 2, "11/10", "1"),
        ("x = 0, y = 0, z >= 1", 2, "1", "11/10"),
        ("x = 0, y = 0, z >= 1", 2, "0", "1"),
        ("x = 0, y = 0, z >= 1", 2, "1", "0"),
        ("x = 0, y = 0, z > 0", 2, "1", "1"),
        ("x = 0, y = 0, z >= 1", 1, "1", "2"),
        ("y = 0, z >= 1", 2, "1", "1"),
    ],
    ids=["too low", "too high", "no gap below", "no gap above", "not uniform", "a root short", "off the manifold"],
)
def test_a_false_gap(conditions, count, below, above):
    toy, *premises = gap_on(conditions, count)
    with refused(FALSE):
        toy.run("dynamics.gap", {"set": "C", "within": "B", "below": below, "above": above}, *premises)
