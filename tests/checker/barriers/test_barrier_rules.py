"""Bounds, traps and negative answers. Each refusal is of a witness with one fault, on a system where that matters."""

from dataclasses import replace

import pytest

from rigorflow.checker.barriers.growth import StaysBounded
from rigorflow.checker.barriers.traps import Escapes, Misses, StaysAbove, Trap
from rigorflow.checker.dynamics.bounds import Converges
from rigorflow.checker.dynamics.stability import Attracts
from rigorflow.checker.dynamics.walls import InvariantSurface
from rigorflow.checker.enclosures.minima import SpuriousMinimum
from rigorflow.checker.landscapes.ends import AlmostAllConverge
from tests.checker.support import Toy, atom, atom_list, clause, expanded, poly, refused, written_atoms

FALSE = "the premises do not show this"
EVERY = StaysBounded(())


def stage(function, offset, slope):
    return {"function": expanded(function), "offset": expanded(offset), "slope": expanded(slope)}


def confined(loss, *stages, **more):
    return Toy(loss).run("barriers.confined", {"stages": list(stages), **more})


VALLEY = "(y - x^2)^2 + (1 - x)^2"


def test_one_coordinate_after_another():
    fact = confined(VALLEY, stage("x", 2, 2), stage("y", "2*f1^4", 2))
    assert fact == EVERY
    assert Toy(VALLEY).says(fact) == "Every orbit exists for all t ≥ 0 and is bounded."


def test_invariants_and_then_the_loss_come_first_among_the_bounded_functions():
    stages = stage("x^2 + y^2", "f1^2 + 8*f2 + 8", 0), stage("x", "f3", 0), stage("y", "f3", 0)
    assert confined("(x*y - 1)^2", *stages, invariants=["x^2 - y^2"], floor="0") == EVERY


@pytest.mark.parametrize(
    ("loss", "stages", "more", "reason"),
    [
        (VALLEY, [stage("x", 2, 2)], {}, "some variable"),
        (VALLEY, [], {}, "some variable"),
        (VALLEY, [stage("x", 1, 0), stage("y", "2*f1^4", 2)], {}, FALSE),
        (VALLEY, [stage("x", 2, 2), stage("y", "f1^4", 1)], {}, FALSE),
        ("-x^2 - y^2", [stage("x", 0, -1), stage("y", 0, -1)], {}, FALSE),
        ("-x^2 - y^2", [stage("x", "-f1", 0), stage("y", "-f1", 0)], {"floor": "0"}, FALSE),
        ("x*y", [], {"invariants": ["x", "y"]}, FALSE),
        ("x + y", [], {"invariants": ["x", "y"]}, FALSE),
        ("-x - y", [], {"invariants": ["x", "y"]}, FALSE),
        ("x^2 + y^2", [stage("x", "f1", 0), stage("y", "f1", 0)], {"floor": "1"}, FALSE),
        ("x*y", [stage("x", "f1^2", 0), stage("y", "f2^2", 0)], {}, "f1"),
        ("x*y", [stage("x", "x^2", 0), stage("y", "y^2", 0)], {}, "'x'"),
        (VALLEY, [stage("x", 2, 2) | {"power": 1}, stage("y", "2*f1^4", 2)], {}, "'power' is unknown"),
    ],
)
def test_forged_stages(loss, stages, more, reason):
    with refused(reason):
        confined(loss, *stages, **more)


# With r = x² − y² − 1, the flow is ẋ = −2rx and ẏ = 2ry.
NETWORK, R = "(x^2 - y^2 - 1)^2/2", "(x^2 - y^2 - 1)"


def logarithm(function, cofactor, weight):
    return {"function": expanded(function), "cofactor": expanded(cofactor), "weight": expanded(weight)}


def test_a_function_with_a_logarithm():
    fact = Toy(NETWORK).run("barriers.logarithmic", {"logarithms": [logarithm("x", f"-2*{R}", 1)]})
    assert fact == StaysBounded(atom_list("x != 0"))
    assert Toy(NETWORK).says(fact) == "Every orbit that starts with x ≠ 0 exists for all t ≥ 0 and is bounded."


def test_within_an_invariant_surface():
    fact = Toy(NETWORK).needs_each("barriers.logarithmic", {"zero": ["x"]}, InvariantSurface(atom("x = 0")))
    assert fact == StaysBounded(atom_list("x = 0"))
    with refused("InvariantSurface is missing"):
        Toy(NETWORK).run("barriers.logarithmic", {"zero": ["x"]}, InvariantSurface(atom("y = 0")))
    with refused(FALSE):
        Toy(NETWORK).run("barriers.logarithmic", {"zero": ["y"]}, InvariantSurface(atom("y = 0")))


@pytest.mark.parametrize(
    ("terms", "reason"),
    [
        ([], FALSE),
        ([logarithm("x", f"-2*{R}", 9)], FALSE),
        ([logarithm("x + 1", f"-2*{R}", 1)], FALSE),
        ([logarithm("y", f"2*{R}", -1)], FALSE),
        ([logarithm("x", f"-2*{R}", 1) | {"base": "2"}], "'base' is unknown"),
    ],
)
def test_forged_logarithms(terms, reason):
    with refused(reason):
        Toy(NETWORK).run("barriers.logarithmic", {"logarithms": terms})


@pytest.mark.parametrize("cofactor", [-1, -3])
def test_a_cofactor_must_be_exact(cofactor):
    toy = Toy("x^2/2 + y^2/2")
    assert toy.run("barriers.logarithmic", {"logarithms": [logarithm("x^2", -2, 0)]}).starts == atom_list("x^2 != 0")
    with refused(FALSE):
        toy.run("barriers.logarithmic", {"logarithms": [logarithm("x^2", cofactor, 0)]})


def either(function, if_zero, if_nonzero):
    witness = {"function": function, "if_zero": written_atoms(if_zero), "if_nonzero": written_atoms(if_nonzero)}
    premises = StaysBounded(atom_list(if_zero)), StaysBounded(atom_list(if_nonzero))
    return Toy(NETWORK).needs_each("barriers.either", witness, *premises)


def test_two_cases_leave_their_other_conditions():
    assert either("x", "x = 0", "x != 0") == EVERY
    assert either("x", "x = 0, y > 0, x + y > 1", "x != 0, y > 0, y < 1").starts == atom_list("y > 0, x + y > 1, y < 1")
    assert either("x", "x != 0", "x = 0").starts == atom_list("x != 0, x = 0")
    assert either("y", "x = 0", "x != 0").starts == atom_list("x = 0, x != 0")


def test_only_a_bound_on_every_orbit_gives_convergence():
    assert Toy(NETWORK).needs_each("barriers.converges", {}, EVERY) == Converges()
    with refused("StaysBounded is missing"):
        Toy(NETWORK).run("barriers.converges", {}, StaysBounded(atom_list("x != 0")))


def test_almost_every_orbit_starts_off_the_zeros_of_a_polynomial():
    toy, rule = Toy(NETWORK, parameters={"a": 1}), "barriers.almost-all-converge"
    assert toy.needs_each(rule, {"nonzero": ["x"]}, StaysBounded(atom_list("x != 0"))) == AlmostAllConverge()
    for function, starts, reason in (
        ("x", "x = 0", "StaysBounded is missing"),
        ("x", "x != 0, y > 0", "StaysBounded is missing"),
        ("0", "0 != 0", "must not be 0"),
        ("a*x", "a*x != 0", "'a'"),
    ):
        with refused(reason):
            toy.run(rule, {"nonzero": [function]}, StaysBounded(atom_list(starts)))
    with refused("must not be 0"):
        toy.run(rule, {"nonzero": ["x", "0"]}, StaysBounded(atom_list("x != 0, 0 != 0")))


@pytest.mark.parametrize(("rule", "witness"), [("confined", {}), ("logarithmic", {}), ("trap", {"start": {}})])
def test_the_rules_need_coordinates(monkeypatch, rule, witness):
    toy = Toy("x^2")
    monkeypatch.setattr(type(toy.context.system), "in_coordinates", False)
    with refused("needs a system in coordinates"):
        toy.run(f"barriers.{rule}", witness)


# ẋ = −12x²(x + 1): the flat point 0 attracts x > 0, and the least loss is −1, at −1.
SHELF = Toy("3*x^4 + 4*x^3", "x")
RIGHT = Trap(None, (poly("x"),), (poly(1),))
SADDLE, LOW = Toy("x*y"), Trap(poly(0), (), (poly(1), poly(-1)))


def side(function, cofactor=None):
    return {"function": expanded(function)} | ({} if cofactor is None else {"cofactor": expanded(cofactor)})


def trap(toy, start, *sides, **level):
    position = dict(zip(toy.context.system.variables, map(expanded, start), strict=True))
    return toy.run("barriers.trap", {"start": position, "sides": list(sides), **level})


def test_traps():
    assert trap(SHELF, [1], side("x", "-12*x*(x + 1)")) == RIGHT
    assert trap(SADDLE, [1, -1], level="0") == LOW
    assert trap(SHELF, [0], side("1 - x")).positive == (poly("1 - x"),)
    assert SHELF.says(RIGHT) == (
        "Every orbit that starts with x > 0, as that from 𝐱 = (1) does, stays in that open set "
        "from then on, for as long as it exists."
    )


def test_a_trap_that_misses_the_leaf_is_not_said_of_it():
    """The leaf y² = −1 is empty, so none of its orbits is unbounded."""
    toy = Toy("x^2*(1 - z)", "x y z", invariants={"k": "y^2"}, leaf={"k": -1})
    assert toy.says(Escapes(trap(toy, [1, 0, 2], level="0"))).startswith("Every orbit in the whole space that starts")


def test_a_side_need_only_hold_below_the_level_and_within_the_other_sides():
    assert trap(SHELF, [-1], side("-x"), level="0").level == poly(0)
    cone = side("x - y", 1), side("x + y", -1)
    assert trap(SADDLE, [1, 0], *cone).positive == (poly("x - y"), poly("x + y"))
    assert trap(SADDLE, [2, -1], side("x", 0), side("-y", 0))
    assert trap(SADDLE, [2, -1], side("x - 1"), side("-y", 0), level="0")


@pytest.mark.parametrize(
    ("toy", "start", "sides", "level", "reason"),
    [
        (SHELF, [2], [side("x - 1")], {}, FALSE),
        (SHELF, [1], [side("x")], {}, FALSE),
        (SHELF, [1], [side("x", 0)], {}, FALSE),
        (SHELF, [2], [side("x - 1", -100)], {}, FALSE),
        (SHELF, [0], [side("x", "-12*x*(x + 1)")], {}, FALSE),
        (SADDLE, [1, 0], [], {"level": "0"}, FALSE),
        (SADDLE, [1, -1], [side("x"), side("-y")], {}, FALSE),
        (SADDLE, [1, 0], [], {}, "a level or a side"),
        (SHELF, [0], [side("1 - x") | {"level": "0"}], {}, "'level' is unknown"),
    ],
)
def test_forged_traps(toy, start, sides, level, reason):
    with refused(reason):
        trap(toy, start, *sides, **level)


def test_a_start_below_every_critical_value_escapes():
    fact = SADDLE.needs_each("barriers.escapes", {"level": "0"}, LOW)
    assert fact == Escapes(LOW)
    assert SADDLE.says(fact) == (
        "Every orbit that starts with x·y < 0, as that from 𝐱 = (1, −1) does, is unbounded as t grows, and does not "
        "converge."
    )
    with refused(FALSE):
        SADDLE.run("barriers.escapes", {"level": "1/9"}, replace(LOW, level=poly("1/9")))
    for other in (replace(LOW, level=poly(1)), replace(LOW, positive=(poly("x"),))):
        with refused("Trap is missing"):
            SADDLE.run("barriers.escapes", {"level": "0"}, other)


def test_a_critical_point_on_the_boundary_stops_an_escape():
    with refused(FALSE):
        SHELF.run("barriers.escapes", {"positive": ["x"]}, RIGHT)
    beyond = Trap(None, (poly("x - 1"),), (poly(2),))
    assert Toy("-x^2", "x").run("barriers.escapes", {"positive": ["x - 1"]}, beyond) == Escapes(beyond)


def test_an_unknown_stands_for_the_loss():
    toy, witness = Toy("x*y", unknowns="s"), {"level": "0", "unknown": "s"}
    assert toy.run_strictly("barriers.escapes", witness, LOW, clause("x = 0, s = x*y", "s = 0")) == Escapes(LOW)
    for loss, level in (("x*y", "1"), ("x*y - 1", "0")):
        with refused(FALSE):
            Toy(loss, unknowns="s").run("barriers.escapes", witness | {"level": level}, replace(LOW, level=poly(level)))


def stays_above(floor, lower):
    return SHELF.needs_each("barriers.stays-above", {"positive": ["x"], "floor": floor, "lower": {"x": lower}}, RIGHT)


def test_a_trap_above_a_lower_point():
    fact = stays_above("0", "-1")
    assert fact == StaysAbove(RIGHT, poly(0), (poly(-1),))
    assert SHELF.says(fact).endswith("keeps L(𝐱) ≥ 0 for as long as it exists, and the loss is below that at 𝐱 = (−1).")
    for floor, lower in (("1", "-1"), ("-1", "-1"), ("0", "0")):
        with refused(FALSE):
            stays_above(floor, lower)


def test_the_floor_need_only_hold_below_the_level_and_may_be_reached():
    toy, cited = Toy("(x^2 - 1)^2 + y", "x y"), Trap(poly(2), (poly("y + 1"),), (poly(1), poly(0)))
    witness = {"level": "2", "positive": ["y + 1"], "floor": "-1", "lower": {"x": "1", "y": "-2"}}
    lemma = clause("(x^2 - 1)^2 + y < 2, y > -1", "(x^2 - 1)^2 + y >= -1")
    assert toy.run_strictly("barriers.stays-above", witness, cited, lemma).trap == cited


def test_a_trap_is_an_open_part_of_the_whole_space_only():
    toy = Toy("x*y", invariants={"k": "x^2 - y^2"}, leaf={"k": 1})
    for fact in (Escapes(LOW), StaysAbove(RIGHT, poly(0), (poly(-1),))):
        assert toy.needs_each("barriers.misses", {}, fact) == Misses(on_leaf=False)
        with refused("may miss the leaf"):
            toy.run("barriers.misses", {"on_leaf": True}, fact)
    with refused("is missing"):
        toy.run("barriers.misses", {}, LOW)


def test_the_basin_of_a_spurious_minimum():
    toy = Toy("x*y", invariants={"k": "x^2 - y^2"}, leaf={"k": 1})
    high, low, witness = toy.set("A"), toy.set("B"), {"on_leaf": True, "set": "A"}
    spurious, attracts = SpuriousMinimum(True, high, low), Attracts(True, high)
    fact = toy.needs_each("barriers.misses", witness, spurious, attracts)
    assert fact == Misses(on_leaf=True)
    assert toy.says(fact).startswith("In the leaf, the starts whose orbits do not converge to a global minimum")
    for premises in (
        (SpuriousMinimum(False, high, low), attracts),
        (SpuriousMinimum(True, low, high), attracts),
        (spurious, Attracts(False, high)),
        (spurious, Attracts(True, low)),
    ):
        with refused("is missing"):
            toy.run("barriers.misses", witness, *premises)
