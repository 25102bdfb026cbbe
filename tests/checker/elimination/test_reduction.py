"""The rule `reduce`, on losses whose reduced form is known in closed form."""

import pytest

from rigorflow.checker.core import limits
from rigorflow.checker.elimination.reduction import Reduced
from tests.checker.support import Toy, expanded, poly, refused

# M = (a² + b²)·Id, so the least value for each (a, b) is 3 − (16a² + b²)/(2(a² + b²)).
LOSS = "(a^2 + b^2)*(x^2 + y^2)/2 - 4*a*x - b*y + 3"
POSITIVE = [[1]]


def witness(**changes):
    inverse = [["1", "0"], ["0", "1"]]
    return {"kept": ["a", "b"], "denominator": "a^2 + b^2", "inverse": inverse, "trees": [POSITIVE] * 2} | changes


def reduce(loss=LOSS, variables="a b x y", **changes):
    return Toy(loss, variables).run_strictly("elimination.reduce", witness(**changes))


def test_the_reduced_loss():
    assert reduce() == Reduced(("a", "b"), poly("3*(a^2 + b^2) - 8*a^2 - b^2/2"), poly("a^2 + b^2"))


def test_what_it_says():
    assert Toy(LOSS, "a b x y").says(reduce()) == (
        "The loss stays the same if (a, b) is multiplied, and the other variables are divided, by one number "
        "other than 0. For each (a, b) ≠ 0, it is stationary in the others at exactly one point, where its value is "
        "(−5·a² + 5/2·b²)/(a² + b²)."
    )


def test_a_quadratic_part_that_couples_the_variables():
    """M = |a|²·(2, 1; 1, 1) has the inverse (1, −1; −1, 2)/|a|², and b = (−a, −b)."""
    loss = "(a^2 + b^2)*(2*x^2 + 2*x*y + y^2)/2 - a*x - b*y"
    found = reduce(loss, inverse=[["1", "-1"], ["-1", "2"]])
    assert found.numerator == poly("-(a^2 - 2*a*b + 2*b^2)/2")


def test_one_variable_may_be_eliminated_and_three_kept():
    changes = {"kept": ["a", "b", "c"], "denominator": "a^2 + b^2 + c^2", "inverse": [["1"]], "trees": [POSITIVE] * 3}
    assert reduce("(a^2 + b^2 + c^2)*x^2/2 - c*x", "a b c x", **changes).numerator == poly("-c^2/2")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"kept": ["a", "a"]}, "must be different variables"),
        ({"kept": ["a", "b", "q"]}, "must be different variables"),
        ({"kept": ["a"]}, "at least two variables must be kept"),
        ({"kept": ["a", "b", "x", "y"]}, "and one eliminated"),
        ({"kept": ["a", "x"]}, "unequal degrees"),
        ({"denominator": "0", "inverse": [["0", "0"], ["0", "0"]]}, "homogeneous and not 0"),
        ({"denominator": "a^2 + x^2"}, "may not be used here"),
        ({"inverse": [["1", "0"]]}, "expected a 2 by 2 inverse"),
        ({"inverse": [["1", "0"], ["0"]]}, "expected a 2 by 2 inverse"),
        ({"inverse": [["1", "0"], ["0", "x"]]}, "may not be used here"),
        ({"inverse": [["1", "0"], ["0", "2"]]}, "not that of the quadratic part"),
        ({"inverse": [["1", "1"], ["0", "1"]]}, "not that of the quadratic part"),
        ({"trees": [POSITIVE]}, "a tree for each kept variable"),
        ({"trees": [POSITIVE, []]}, "leaves out a part"),
        ({"trees": [POSITIVE, [[-1]]]}, "do not exclude it"),
        ({"trees": [POSITIVE, [{"in": 0}]]}, "the index 0"),
    ],
)
def test_a_wrong_witness(changes, reason):
    with refused(reason):
        reduce(**changes)


def test_a_true_inverse_with_a_denominator_that_is_not_homogeneous():
    factor = "a^2 + 1"
    with refused("homogeneous"):
        reduce(denominator=expanded(f"({factor})*(a^2 + b^2)"), inverse=[[factor, "0"], ["0", factor]])


@pytest.mark.parametrize(
    ("term", "reason"),
    [("a", "unequal"), ("x^2", "unequal"), ("a^2*x", "unequal"), ("a*x^2", "unequal"), ("a^3*x^3", "not quadratic")],
)
def test_a_loss_of_another_form(term, reason):
    with refused(reason):
        reduce(f"{LOSS} + {term}")


@pytest.mark.parametrize("line", ["a - b", "a + b", "a", "b", "a - 2*b", "2*a + b"])
@pytest.mark.parametrize("tree", [POSITIVE, [0, [1], [1]], [0, 0, [1], [1], 0, [1], [1]]])
def test_a_quadratic_part_that_is_singular_on_a_line(line, tree):
    """On the charts' edges, at their centres, and within one chart alone."""
    with refused("do not exclude it"):
        reduce(f"({line})^2*(x^2 + y^2)/2 - a*x", denominator=expanded(f"({line})^2"), trees=[tree] * 2)


def test_each_chart_is_the_square_from_minus_one_to_one():
    """Each factor is ≥ 0. With a = 1, one Taylor form shows 9 − 8b + 9b² > 0 just for |b| < 9/8."""
    form = "9*a^2 - 8*a*b + 9*b^2"
    assert reduce(f"({form})*(x^2 + y^2)/2 - a*x", denominator=form).denominator == poly(form)


def test_parameters_are_refused():
    toy = Toy(LOSS, "a b x y", parameters={"p": 1})
    with refused("without parameters"):
        toy.run_strictly("elimination.reduce", witness())


def test_the_work_is_paid_for():
    toy = Toy(LOSS, "a b x y")
    with refused("limit on work"), limits.metered(100):
        toy.run_strictly("elimination.reduce", witness())
