import pytest

from rigorflow.loading.systems import load_problem
from rigorflow.models.invariants import find_invariants, left_to_fix, with_invariants
from tests.checker.support import poly


def problem(loss, variables, settings=None, **tables):
    return load_problem({"variables": variables.split(), "loss": loss, **tables}, settings)


@pytest.mark.parametrize(
    ("loss", "variables", "expected"),
    [
        ("(x*y - 1)^2", "x y", ["x^2 - y^2"]),
        ("(x*y - 1)^2", "y x", ["y^2 - x^2"]),
        ("(x^2*y - 1)^2", "x y", ["x^2 - 2*y^2"]),
        ("(x*y*z - 1)^2", "x y z", ["x^2 - y^2", "x^2 - z^2"]),
        ("(x + 2*y - 1)^2", "x y z", ["2*x - y", "z"]),
        ("((x - 1)*y - 1)^2", "x y", ["2*x - x^2 + y^2"]),
        ("(a*b + c*d - 1)^2", "a b c d", ["a^2 - b^2", "c^2 - d^2", "a*d - b*c", "a*c - b*d"]),
        ("(x*y - 1)^2 + x^2/10^40", "x y", []),
    ],
)
def test_invariants_known_by_hand(loss, variables, expected):
    named = {f"I{number}": poly(text) for number, text in enumerate(expected, 1)}
    assert find_invariants(problem(loss, variables)) == named


def test_an_invariant_holds_for_every_value_of_a_symbol():
    assert find_invariants(problem("(x*y - 1)^2/b", "x y", symbols={"b": "> 0"})) == {"I1": poly("x^2 - y^2")}
    assert find_invariants(problem("(x*y - 1)^2 + b*x^2", "x y", symbols={"b": "real"})) == {}


def test_given_invariants_and_names_are_not_repeated():
    given = problem("(x*y*z - 1)^2", "x y z", invariants={"I1": "3*y^2 - 3*x^2 + 1"})
    assert find_invariants(given) == {"I2": poly("x^2 - z^2")}


def test_a_name_means_the_same_whichever_is_set():
    second = problem("(x*y*z - 1)^2", "x y z", {"I2": 5})
    assert second.system.invariants == {"I2": poly("x^2 - z^2")}
    assert find_invariants(second) == {"I1": poly("x^2 - y^2")}


def test_only_independent_invariants_are_left_to_fix():
    wide = problem("(a*b + c*d - 1)^2", "a b c d", {"I2": 1})
    assert left_to_fix(with_invariants(wide, find_invariants(wide))) == ["I1", "I3"]
