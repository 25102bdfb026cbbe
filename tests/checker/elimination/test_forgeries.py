"""Whole files that try to have a false list of critical points accepted. The true one has P1 to P4."""

import pytest

from tests.checker.forging import Forgery, from_steps
from tests.checker.support import expanded, refused


@pytest.fixture
def forgery():
    forgery = Forgery("elimination")
    del forgery.file["result"]
    return forgery


@pytest.fixture
def listing(forgery):
    return forgery.witness("elimination.critical-list")


def test_a_point_left_out_of_the_list(forgery, listing):
    listing["points"].remove("P1")
    with refused("not in the list"):
        forgery.check()


def test_a_point_left_out_by_naming_its_twin_twice(forgery, listing):
    listing["points"].remove("P1")
    listing["charts"][0]["directions"][0]["negative"] = "P2"
    with refused("not shown to be negative"):
        forgery.check()


def test_a_pair_left_out_by_naming_another_in_its_direction(forgery, listing):
    listing["points"] = ["P1", "P2"]
    listing["charts"][1]["directions"][0] |= {"positive": "P2", "negative": "P1"}
    with refused("not shown to lie in the direction"):
        forgery.check()


def test_a_pair_left_out_by_a_box_that_holds_both_directions(forgery, listing):
    listing["points"] = ["P1", "P2"]
    direction = listing["charts"][1]["directions"][0] | {"box": [["-5", "5"]], "positive": "P2", "negative": "P1"}
    listing["charts"][1] = {"directions": [direction], "tree": [{"in": 0}]}
    with refused("Krawczyk's test fails on a direction"):
        forgery.check()


def test_a_pair_left_out_with_its_chart(forgery, listing):
    listing["points"], listing["charts"] = ["P1", "P2"], listing["charts"][:1]
    with refused("a chart for each kept variable"):
        forgery.check()


def test_one_chart_in_place_of_the_other(forgery, listing):
    listing["points"], listing["charts"] = ["P1", "P2"], listing["charts"][:1] * 2
    with refused("Krawczyk's test fails on a direction"):
        forgery.check()


def test_a_list_of_the_whole_space(forgery, listing):
    """Without a leaf, each point lies on a curve of critical points."""
    del forgery.section["leaf"], forgery.steps[1:]
    forgery.conclude("elimination.critical-list", listing | {"points": []})
    with refused("the leaf must fix"):
        forgery.check()


@pytest.mark.parametrize("node", [[0], [1], [-1]])
def test_no_critical_point_when_every_direction_is_critical(node):
    reduction = {"kept": ["a", "b"], "denominator": "a^2 + b^2", "inverse": [["1", "0"], ["0", "1"]]}
    steps = [("elimination.reduce", reduction | {"trees": [[[1]], [[1]]]})]
    steps.append(("elimination.critical-list", {"charts": [{"tree": [node]}] * 2}))
    loss, invariants = expanded("(a^2 + b^2)*(x^2 + y^2)/2 - a*x - b*y"), {"k": "a^2 + b^2 - x^2 - y^2"}
    with refused("do not exclude"):
        from_steps(loss, "a b x y", *steps, invariants=invariants, leaf={"k": "1"})


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({}, "do not exclude"),
        ({"denominator": "0", "inverse": [["0"]]}, "homogeneous and not 0"),
        ({"denominator": "1"}, "not that of the quadratic part"),
    ],
)
def test_a_quadratic_part_that_is_singular(change, reason):
    """For a = 0 and b ≠ 0 the loss is stationary in y nowhere."""
    witness = {"kept": ["a", "b"], "denominator": "a^2", "inverse": [["1"]], "trees": [[[1]], [[1]]]}
    with refused(reason):
        from_steps("1/2*a^2*y^2 - b*y", "a b y", ("elimination.reduce", witness | change))


def test_a_bracket_along_one_direction_only():
    """On the diagonal ξ = η the form of the saddle xy is positive."""
    identity = {"matrix": [["1", "0"], ["0", "1"]], "vectors": [[1, 0], [0, 1]]}
    witness = {
        "set": "S",
        "unknowns": ["u", "u"],
        "eigenvalues": [["0", "2"]] * 2,
        "below": identity,
        "above": identity,
    }
    with refused("its own unknown"):
        from_steps("x*y", "x y", ("core.set", {"label": "S"}), ("elimination.bracket", witness), unknowns=["u"])
