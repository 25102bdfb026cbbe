"""Short numbers on the safe side of a value."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from flint import fmpz

from ...checker.core.poly import Poly
from ...exact.squares import form_matrix, rank_one_parts
from ..numbers import short_above


def constant_term(poly: Poly) -> Fraction:
    return poly.terms.get((), Fraction(0))


def root_above(value: Fraction, power: int) -> Fraction:
    """A short positive number whose power is at least the value."""
    if value <= 0:
        return Fraction(1, 1000)
    fine = 10**6 * value.denominator
    whole = int(value * fine**power)
    root = int(fmpz(whole).root(power))
    return short_above(Fraction(root if root**power == whole else root + 1, fine))


def spectral_radius(form: Poly, variables: Sequence[str]) -> Fraction:
    """A short q with |form| ≤ q·|x|², which is the least such number if that is short."""
    matrix = form_matrix(form, variables)
    largest = max(abs(entry) for row in matrix for entry in row)
    if not largest:
        return largest
    estimate = Fraction(float(np.linalg.norm([[float(e / largest) for e in row] for row in matrix], 2))) * largest
    size = short_above(estimate * (1 - Fraction(1, 10**9)))
    negated = [[-entry for entry in row] for row in matrix]
    if rank_one_parts(matrix, -size) is None or rank_one_parts(negated, -size) is None:
        return short_above(size * Fraction(1001, 1000))
    return size
