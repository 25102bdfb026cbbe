"""The rule `bowl`, with explicit covers. L = (x² − 1)² has minima at ±1, and a pass of height 1 at 0."""

from fractions import Fraction

import pytest

from rigorflow.checker.core.syntax import write_atom
from rigorflow.checker.tubes.curves import combination
from tests.checker.forging import from_steps
from tests.checker.support import expanded, refused

from .support import coordinate, piece

# Eight cells of width 1/8, from 1/2 to 3/2. The well holds the two that meet 1.
EIGHTHS = [0, 0, 0, "high", [-1], 0, [-1], "well", 0, 0, "well", [1], 0, [1], "high"]


def bowl(cover=EIGHTHS, level="1/4", box=(("1/2", "3/2"),), label="M1", radius="3/20"):
    steps = [
        ("core.set", {"label": "M1", "critical": True, "box": [["999/1000", "1001/1000"]]}),
        ("core.set", {"label": "M2", "critical": True, "box": [["-1001/1000", "-999/1000"]]}),
        ("tubes.well", {"set": "M1", "trap": piece([coordinate([1])], radius=radius, rate=-1)}),
        ("tubes.bowl", {"set": label, "box": box, "level": level, "cover": cover}),
    ]
    return from_steps(expanded("(x^2 - 1)^2"), "x", *steps)


def replaced(place, leaf):
    return [*EIGHTHS[:place], leaf, *EIGHTHS[place + 1 :]]


def test_orbits_below_the_level_and_inside_the_box_reach_the_well():
    (claim,) = bowl().sections[0].claims
    assert (claim.fact.on_leaf, claim.fact.region.label) == (False, "M1")
    assert list(map(write_atom, claim.fact.starts)) == ["-4*x^4 + 8*x^2 - 3 > 0", "2*x - 1 > 0", "-2*x + 3 > 0"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"level": str(Fraction(39, 64) ** 2)}, "above the level on a cell"),  # the loss at 5/8
        ({"cover": replaced(3, [-1])}, "on a face of the box"),
        ({"cover": replaced(14, [1])}, "on a face of the box"),
        ({"cover": replaced(6, "well")}, "inside the well"),
        ({"radius": "1/8"}, "inside the well"),
        ({"cover": replaced(7, [-1])}, "rise in a cell's direction"),
        ({"cover": replaced(4, [1])}, "rise in a cell's direction"),
        ({"cover": replaced(4, [0])}, "rise in a cell's direction"),
        ({"cover": replaced(4, [-1, 0])}, "one integer for each variable"),
        ({"cover": replaced(4, None)}, "expected a list"),
        ({"cover": EIGHTHS[:-1]}, "leaves out a part"),
        ({"label": "M2"}, "Well"),
    ],
)
def test_a_false_hypothesis_is_refused(change, message):
    with refused(message):
        bowl(**change)


@pytest.mark.parametrize(
    ("leaf", "message"), [("high", "above the level"), ("well", "inside"), ([1], "rise"), ([-1], "rise")]
)
def test_a_second_minimum_cannot_be_hidden(leaf, message):
    """The cell from −9/8 to −1 holds the other minimum. The cells before it are true."""
    cover = [0, 0, 0, "high", [-1], 0, [-1], leaf, "high"]
    with refused(message):
        bowl(cover, level="1/100", box=[["-3/2", "-1/2"]])


def test_a_direction_combines_the_partial_derivatives_and_their_errors():
    """3·(1 ± 2/8) − 2·(1/8 ± 1/8), in eighths."""
    assert combination([3, -2], ([[[8], [1]], [[1], [4]]], [2, 1])) == ([[[22], [-5]]], [8])


def test_a_cell_that_meets_one_face_is_not_interior():
    """For x² + y² and the box [−2, 2] × [0, 1], the cell [−1, 0] × [0, 1] lies in the well, and on two faces."""
    cover = [0, 0, "high", "well", 0, "well", "high"]
    steps = [
        ("core.set", {"label": "M1", "critical": True, "box": [["-1/10", "1/10"]] * 2}),
        ("tubes.well", {"set": "M1", "trap": piece([coordinate([0])] * 2, radius=5, rate=-1)}),
        ("tubes.bowl", {"set": "M1", "box": [["-2", "2"], ["0", "1"]], "level": "1/10", "cover": cover}),
    ]
    with refused("on a face of the box"):
        from_steps("x^2 + y^2", "x y", *steps)
