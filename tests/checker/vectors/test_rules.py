"""The rules for any dimension, and the rules of dynamics that need coordinates."""

import pytest

from rigorflow.checker.core.step import Step
from rigorflow.checker.core.system import unit
from rigorflow.checker.dynamics.hessians import Curvature
from rigorflow.checker.dynamics.sets import Manifold, Point
from rigorflow.checker.present.results.formulas import about_system
from tests.checker.support import Toy, clause, poly, refused

FALSE = "the premises do not show this"


@pytest.mark.parametrize(
    ("bound", "then"),
    [("norm", "v^2*UU2 >= 0"), ("lower", "v^2*UU3 >= m*v^2*UU2"), ("upper", "v^2*UU3 <= M*v^2*UU2")],
)
def test_operator(toy, bound, then):
    assert toy.run_strictly("vectors.operator", {"vector": {"U1": "v"}, "bound": bound}) == clause("", then)


@pytest.mark.parametrize(
    ("witness", "reason"),
    [
        ({"vector": {"e": "1"}, "bound": "lower"}, "the operator acts on E alone"),
        ({"vector": {"U0": "1"}, "bound": "strict"}, "the bound is"),
        ({"vector": {"X0": "1"}, "bound": "norm"}, "not a basis vector"),
    ],
)
def test_a_false_bound(toy, witness, reason):
    with refused(reason):
        toy.run("vectors.operator", witness)


def test_orthogonal(toy):
    witness = {"vector": {"U0": "1", "e": "v"}, "other": {"W1": "1", "e": "2"}}
    assert toy.run_strictly("vectors.orthogonal", witness) == clause("UU0 = 0, v = 0", "UW1 + 2*v = 0")


def complement(toy, conditions, normals, *premises):
    toy.set("B", conditions)
    return toy.run_strictly("vectors.complement", {"set": "B", "normals": normals}, *premises)


def test_complement(toy):
    fact = complement(toy, "v = 0, UW1 = 0", [{"e": "m"}, {"W1": "1"}], *SCALED, clause("", "m^2*WW2 > 0"))
    assert fact == Manifold(toy.context.regions["B"], "linear space", poly("d^2 - 1"))


SCALED = clause("v = 0", "m*v = 0"), clause("m*v = 0", "v = 0")


@pytest.mark.parametrize(
    ("conditions", "normals", "reason"),
    [
        ("v = 0", [{"e": "1"}, {"e": "2"}], FALSE),
        ("", [{}], FALSE),
        ("v = 0, UW0 = 0", [{"e": "1"}], FALSE),
        ("v = 0", [{"e": "1"}, {"W0": "1"}], FALSE),
        ("v >= 0", [{"e": "1"}], FALSE),
        ("v <= 0", [{"e": "1"}], FALSE),
        ("UU0 = 0", [{"U0": "1"}], "a normal must be constant"),
        ("v = 0", [{"e": "1"}, {"ξ0": "1"}], "a normal must be constant"),
        ("v^3 + v = 0", [{"e": "v^2 + 1"}], "a normal must be constant"),
    ],
    ids=["dependent", "zero", "too small", "too large", "upper half", "lower half", "moving", "unknown", "varying"],
)
def test_not_a_complement(toy, conditions, normals, reason):
    with refused(reason):
        complement(toy, conditions, normals)


def test_definite(toy):
    region = toy.set("A", "v != 0")
    fact = toy.run_strictly("vectors.definite", {"set": "A"}, clause("v != 0, ξξ0 > 0", "v^2*ξξ1 > 0"))
    assert fact == Curvature(region, poly("d^2"), poly(0))


@pytest.mark.parametrize("premise", [clause("v != 0, ξξ0 > 0", "v^2*ξξ1 > 0"), clause("", "v^2*ξξ1 >= 0")])
def test_a_form_that_may_vanish_is_not_definite(toy, premise):
    toy.set("X")
    with refused(FALSE):
        toy.run_strictly("vectors.definite", {"set": "X"}, premise)


@pytest.mark.parametrize("rule", ["operator", "orthogonal", "complement", "definite"])
def test_these_rules_say_nothing_of_a_system_in_coordinates(rule):
    with refused("the rule needs a system in every dimension"):
        Toy("UU0", "UU0 v").run(f"vectors.{rule}", {})


@pytest.mark.parametrize(
    ("rule", "witness", "reason"),
    [
        ("dynamics.flow", {"variable": "UU0", "velocity": "0"}, "expected a coordinate"),
        ("dynamics.subspace", {"set": "O"}, "in coordinates"),
        ("dynamics.jacobian", {"set": "O"}, "in coordinates"),
        ("dynamics.ray", {"source": "O", "target": "O", "unknown": "s"}, "in coordinates"),
        ("dynamics.symmetry", {"source": "O", "target": "O"}, "in coordinates"),
        ("core.set", {"label": "X", "box": [["0", "1"]] * 11}, "one side for each variable"),
        ("dynamics.point", {"set": "O", "position": {"U0": "1"}}, "a position must be constant"),
        ("dynamics.point", {"set": "O", "position": {"ξ0": "1"}}, "a position must be constant"),
        ("core.set", {"label": "X", "conditions": ["ξξ0 = 0"]}, "may not be used here"),
    ],
)
def test_an_inner_product_is_not_a_coordinate(toy, rule, witness, reason):
    toy.set("O", "UU0 = 0, v = 0")
    with refused(reason):
        toy.run(rule, witness)


def test_a_point_is_worded_as_a_combination_of_vectors(toy):
    assert toy.says(Point(toy.set("A"), 2 * unit("W0") - unit("e"))) == "A is exactly one point, namely 2·W − e."


def test_no_command_has_a_result_here(toy):
    with refused("needs a system in coordinates"):
        about_system(toy.context)


def test_no_rule_computes_with_numbers_here(toy):
    toy.context.parameters = ()
    with refused("needs a system in coordinates"):
        Step(toy.context, (), [], {}).demand_numbers()
