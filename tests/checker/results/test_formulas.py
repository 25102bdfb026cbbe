"""Formulas in results, and the result of `compare`."""

import pytest

from rigorflow.checker.present.results.formulas import write_formula
from rigorflow.loading.systems import load_problem
from tests.checker.support import Toy, checked, poly, refused


def toy_with_reciprocals():
    heading = load_problem("icl-1d", {"N": "symbolic"}).heading()
    heading["domain"] += ["n + 1 > 0", "b > 0"]
    heading["parameters"] |= {"b": "1"}
    return Toy.from_heading(heading | {"reciprocals": {"r": "n", "s": "n + 1", "t": "b"}})


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ("0", "0"),
        ("-n", "-1/N"),
        ("3/2*n^2*U - U", "3/2*U/N^2 - U"),
        ("r^2 - 2*t", "N^2 - 2/b"),
        ("-s^2*v + 1", "-v/(1/N + 1)^2 + 1"),
    ],
)
def test_reciprocals_become_divisions(formula, text):
    assert write_formula(poly(formula), toy_with_reciprocals().context) == text


def test_a_users_n_is_not_the_models():
    assert write_formula(poly("n*x"), Toy("n*x", parameters={"n": 1}).context) == "n*x"


@pytest.mark.parametrize(("numerator", "denominator", "root"), [("1", "b", True), ("2", "b", False), ("1", "t", False)])
def test_no_other_defined_symbol(numerator, denominator, root):
    toy = toy_with_reciprocals()
    toy.grid = ()
    toy.run("core.define", {"symbol": "q", "numerator": numerator, "denominator": denominator, "root": root})
    with refused("no defined symbol but a reciprocal"):
        write_formula(poly("q"), toy.context)


def test_the_result_of_compare():
    toy, step = Toy("x*y"), {"rule": "core.loss-form", "witness": {"form": "2*x*y + 1", "factor": "2", "constant": "1"}}
    expected = {"status": "proved", "variables": ["x", "y"], "loss": "x*y", "factor": "2", "differences": []}
    assert checked(toy.section([step]), result="compare").result == expected | {
        "typed_flow": {},
        "assumed": None,
        "domain": [],
        "invariants": {},
        "typed_loss": "2*x*y + 1",
        "constant": "1",
    }
    with refused("exactly one claim"):
        checked(toy.section([step, step], [0, 1]), result="compare")
    with refused("exactly one claim"):
        checked(toy.section([{"rule": "core.cut", "witness": {"then": ["1 > 0"]}}]), result="compare")
