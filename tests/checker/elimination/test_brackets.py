"""The rule `bracket`. On {x = 0, 1 ≤ y ≤ 2} the Hessian of x²y²/2 + xz is (y², 0, 1; 0, 0, 0; 1, 0, 0)."""

from fractions import Fraction

import pytest

from rigorflow.checker.enclosures.spectra import Spectrum
from tests.checker.support import Toy, refused


def bracket(corner, vectors):
    return {"matrix": [[corner, "0", "1"], ["0", "0", "0"], ["1", "0", "0"]], "vectors": vectors}


# With the corner 0 the eigenvalues are −1, 0 and 1; with the corner 24/5 they are −1/5, 0 and 5.
BELOW = bracket("0", [[70711, 0, 70711], [0, 100000, 0], [70711, 0, -70711]])
ABOVE = bracket("24/5", [[98058, 0, 19612], [0, 100000, 0], [19612, 0, -98058]])
STATED = [["-1.001", "-0.199"], ["0", "0"], ["0.999", "5.001"]]


def run(conditions="x = 0, y >= 1, y <= 2", parameters=None, **changes):
    toy = Toy("x^2*y^2/2 + x*z", "x y z", unknowns="p q r s", parameters=parameters, grid=(0, 1, -1, 2, 3))
    region = toy.set("B", conditions)
    witness = {"set": "B", "unknowns": ["p", "q", "r"], "below": BELOW, "above": ABOVE, "eigenvalues": STATED}
    return region, toy.run("elimination.bracket", witness | changes)


def test_the_spectrum_lies_between_those_of_the_brackets():
    region, spectrum = run()
    assert spectrum == Spectrum(region, tuple(tuple(map(Fraction, side)) for side in STATED))


def test_a_bracket_may_touch_the_hessian():
    assert run("x = 0, y >= 0, y <= 2")[1].positive == 1
    assert run("x = 0, y = 0", above=BELOW)[1].negative == 1


@pytest.mark.parametrize(
    ("place", "side"),
    [
        (0, ["-0.999", "-0.199"]),
        (0, ["-1.001", "-0.201"]),
        (1, ["0.001", "1"]),
        (2, ["1.001", "5.001"]),
        (2, ["0.999", "4.999"]),
    ],
)
def test_an_interval_that_is_too_narrow(place, side):
    with refused("not shown to hold its eigenvalue"):
        run(eigenvalues=[*STATED[:place], side, *STATED[place + 1 :]])


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"conditions": "x = 0, y >= 1, y <= 3"}, "the premises do not show this"),
        ({"below": ABOVE}, "the premises do not show this"),
        ({"above": BELOW}, "the premises do not show this"),
        ({"parameters": {"k": 1}}, "without parameters"),
        ({"unknowns": ["p", "q", "p"]}, "its own unknown for each variable"),
        ({"unknowns": ["p", "q"]}, "its own unknown for each variable"),
        ({"unknowns": ["p", "q", "x"]}, "one of the section's unknowns"),
        ({"eigenvalues": STATED[:2]}, "one eigenvalue for each variable"),
        ({"below": BELOW | {"matrix": [["0", "0", "2"], ["0"] * 3, ["0"] * 3]}}, "not symmetric"),
        ({"below": BELOW | {"matrix": [["0"] * 3] * 2}}, "a 3 by 3 matrix"),
        ({"below": BELOW | {"matrix": [["0"] * 2] * 3}}, "a 3 by 3 matrix"),
        ({"below": BELOW | {"matrix": [["0"] * 3, ["0"] * 3, ["0"]]}}, "a 3 by 3 matrix"),
        ({"below": BELOW | {"more": 1}}, "is unknown"),
    ],
)
def test_a_wrong_witness(changes, reason):
    with refused(reason):
        run(**changes)
