"""The Hessian of x² + xy + y² has the eigenvalues 1 and 3. The axes, as eigenvectors, put each only in [1, 3]."""

import pytest

from tests.checker.support import Toy, refused

HESSIAN = {"matrix": [["2", "1"], ["1", "2"]], "vectors": [[1, 0], [0, 1]]}


def run(side):
    toy = Toy("x^2 + x*y + y^2", unknowns="p q")
    toy.set("B")
    witness = {"set": "B", "unknowns": ["p", "q"], "below": HESSIAN, "above": HESSIAN, "eigenvalues": [side, side]}
    return toy.run("elimination.bracket", witness)


@pytest.mark.parametrize("end", ["1", "3"])
def test_an_interval_must_hold_both_ends_of_the_enclosures(end):
    assert run(["1", "3"]).intervals == ((1, 3), (1, 3))
    with refused("is not shown to hold its eigenvalue"):
        run([end, end])
