"""Conversions, factoring, linear algebra and ideals, against sympy and against explicit identities."""

import random
from fractions import Fraction

import pytest
import sympy

from rigorflow.checker.core.atoms import eq
from rigorflow.checker.core.poly import Poly
from rigorflow.exact.conversions import from_flint, to_arb, to_flint, to_fmpq, to_fraction
from rigorflow.exact.factoring import common_divisor, factorise, lowest_terms
from rigorflow.exact.ideals import echelon, monic_in, syzygies
from rigorflow.exact.linear import independent, kernel, relations, row_reduced
from rigorflow.exact.matrices import adjugate, inverse
from rigorflow.runtime.deadline import Deadline, Stopped, within

x, y, z = map(Poly.symbol, "xyz")
ZERO, ONE = Poly.of(0), Poly.of(1)


def test_numbers_and_polynomials_come_back_unchanged():
    assert to_fraction(to_fmpq(Fraction(-7, 3))) == Fraction(-7, 3)
    assert to_fraction(to_arb(Fraction(3, 8))) == to_fraction(0.375) == Fraction(3, 8)
    assert to_arb(Fraction(1, 3)).contains(to_fmpq(Fraction(1, 3)))
    for poly in (ZERO, ONE, x**2 * z / 3 - y + 5):
        assert from_flint(to_flint(poly, "zxy"), "zxy") == poly
    assert from_flint(to_flint(ONE, []), []) == ONE


def test_factors_are_scaled_as_the_checker_scales_an_equation():
    number, factors = factorise((x - 2 * y**2) ** 2 * (x - z**3) * y / 6)
    assert (number, dict(factors)) == (Fraction(-1, 6), {2 * y**2 - x: 2, z**3 - x: 1, y: 1})
    assert all(eq(factor).poly == factor for factor, _ in factors)
    assert factorise(Poly.of(5)) == (5, [])


def test_common_factors_cancel():
    assert common_divisor([2 * x**2 - 2 * y**2, ZERO, 4 * x * z + 4 * y * z]) == x + y
    assert lowest_terms(x**2 - y**2, -4 * x * z - 4 * y * z) == ((y - x) / 4, z)
    assert lowest_terms(Poly.of(3), Poly.of(-6)) == (Poly.of(Fraction(-1, 2)), ONE)


@pytest.mark.parametrize("density", [0, 0.06, 0.15, 1])
def test_row_reduction_agrees_with_sympy(density):
    chance = random.Random(density)
    for _ in range(5):
        rows = [[chance.randint(-4, 4) if chance.random() < density else 0 for _ in range(20)] for _ in range(9)]
        rows.append([a - 2 * b for a, b in zip(rows[0], rows[1], strict=True)])
        expected, pivots = sympy.Matrix(rows).rref()
        sparse = [dict(enumerate(row)) for row in rows]
        reduced = row_reduced(sparse)
        assert tuple(reduced) == pivots
        assert [[row.get(j, 0) for j in range(20)] for row in reduced.values()] == expected.tolist()[: len(pivots)]
        basis = [[vector.get(j, 0) for j in range(20)] for vector in kernel(sparse, 20).values()]
        assert basis == [list(vector) for vector in sympy.Matrix(rows).nullspace()]


def test_relations_among_polynomials():
    polys = [x + y, x - y, x, z]
    assert independent(polys) == [0, 1, 3]
    assert relations(polys) == {0: {2: Fraction(-1, 2)}, 1: {2: Fraction(-1, 2)}, 3: {}}
    assert independent([]) == independent([ZERO]) == []


def test_row_reduction_sees_the_deadline():
    with within(Deadline(at=0)), pytest.raises(Stopped):
        row_reduced([{0: 1, 1: 1}, {0: 1, 1: 2}])


def test_inverses():
    assert inverse([[2, 1], [5, 3]]) == [[3, -1], [-5, 2]]
    assert adjugate([[x, y], [ONE, z]]) == ([[z, -y], [-ONE, x]], x * z - y)
    assert adjugate([[x, y], [2 * x, 2 * y]])[1] == ZERO


def test_high_terms_cancel_in_an_ideal():
    polys = [x**2 - y, x * y - 1]
    sums = {
        lead: multipliers[0] * polys[0] + multipliers[1] * polys[1] for lead, multipliers in echelon(polys, "xy", 3)
    }
    assert sums[(("y", 2),)] == y**2 - x
    assert syzygies(polys, "xy", 3) == []
    assert syzygies(polys, "xy", 4) == [[-polys[1], polys[0]]]


def test_a_monic_polynomial_in_one_variable_is_found_only_where_the_roots_are_finite():
    circle_and_line = [x**2 + y**2 - z, x - y]
    multipliers = monic_in(circle_and_line, "x", "xy")
    assert Poly.sum(times * poly for times, poly in zip(multipliers, circle_and_line, strict=True)) == x**2 - z / 2
    assert monic_in([x**2 + y**2 - 1], "x", "xy") is None
    assert monic_in([z * x, y], "x", "xy") is None  # every x is a root where z = 0
