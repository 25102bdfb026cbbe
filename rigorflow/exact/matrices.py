"""Small dense matrices, as lists of rows."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from flint import fmpq_mpoly

from ..checker.core.poly import Poly
from ..runtime.deadline import checkpoint
from .conversions import from_flint, from_matrix, symbols_of, to_flint, to_matrix

Numbers = Sequence[Sequence[Fraction]]


def inverse(matrix: Numbers) -> list[list[Fraction]]:
    """Raises ZeroDivisionError if the matrix is singular."""
    return from_matrix(to_matrix(matrix).inv())


def less_identity(matrix: Numbers, multiple: Fraction) -> list[list[Fraction]]:
    """matrix − multiple · Id."""
    return [[entry - multiple if i == j else entry for j, entry in enumerate(row)] for i, row in enumerate(matrix)]


def adjugate(matrix: Sequence[Sequence[Poly]]) -> tuple[list[list[Poly]], Poly]:
    """Polynomials K and D with K · matrix = D · Id and no common factor. D is 0 if the matrix is always singular."""
    names = symbols_of(entry for row in matrix for entry in row)
    size, pivot = len(matrix), to_flint(Poly.of(1), names)
    rows = [
        [to_flint(entry, names) for entry in (*row, *(Poly.of(int(i == j)) for j in range(size)))]
        for i, row in enumerate(matrix)
    ]
    # Gauss–Jordan elimination without fractions (Bareiss): each division is exact.
    for column in range(size):
        chosen = next((i for i in range(column, size) if not rows[i][column].is_zero()), None)
        if chosen is None:
            return [[Poly.of(0)] * size for _ in matrix], Poly.of(0)
        rows[column], rows[chosen] = rows[chosen], rows[column]
        top = rows[column]
        for row in (row for row in rows if row is not top):
            checkpoint()
            row[:] = [(top[column] * a - row[column] * b) / pivot for a, b in zip(row, top, strict=True)]
        pivot = top[column]
    common = reduce(fmpq_mpoly.gcd, (entry for row in rows for entry in row[size:]), pivot)
    scaled = [[from_flint(entry / common, names) for entry in row[size:]] for row in rows]
    return scaled, from_flint(pivot / common, names)
