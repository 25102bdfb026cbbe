"""Completing squares, and the ring of named symbols."""

from fractions import Fraction

import pytest

from rigorflow import Undecided
from rigorflow.checker.core.poly import Poly
from rigorflow.exact.ring import Ring
from rigorflow.exact.squares import Square, form_matrix, form_squares

x, y, z = map(Poly.symbol, "xyz")


def test_a_semidefinite_form_gives_as_many_squares_as_its_rank():
    matrix = form_matrix(2 * (x - y) ** 2 + 3 * z**2, "xyz")
    assert matrix == [[2, -2, 0], [-2, 2, 0], [0, 0, 3]]
    assert form_squares(matrix, [x, y, z]) == [Square(2, x - y), Square(3, z)]


@pytest.mark.parametrize("form", [x * y, -(x**2), (x + y) ** 2 - y**2 / 10**30])
def test_any_other_form_is_undecided(form):
    with pytest.raises(Undecided):
        form_squares(form_matrix(form, "xy"), [x, y])


def test_a_ring_collects_and_substitutes():
    ring = Ring("zyx")
    poly = ring.lift(x**2 * z + x * y**2 - x * y * z + Fraction(1, 3))
    assert ring.symbols(poly) == {*"xyz"} and ring.symbols(0 * poly) == ring.symbols(ring.one) == set()
    assert {k: ring.lower(part) for k, part in ring.by_power(poly, "y").items()} == {
        0: x**2 * z + Fraction(1, 3),
        1: -x * z,
        2: x,
    }
    groups = [tuple(map(ring.lower, group)) for group in ring.by_monomial(poly, "yx")]
    assert groups == [(x * y**2, Poly.of(1)), (x**2, z), (x * y, -z), (Poly.of(1), Poly.of(Fraction(1, 3)))]
    assert ring.lower(ring.substitute(poly, "y", ring.lift(z))) == x**2 * z + Fraction(1, 3)
