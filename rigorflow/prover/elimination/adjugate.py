"""The inverse of a matrix of polynomials."""

from collections.abc import Sequence
from functools import reduce

from ...checker.core.poly import Poly
from ...models.factors import from_flint, to_flint


def adjugate(matrix: Sequence[Sequence[Poly]]) -> tuple[list[list[Poly]], Poly]:
    """Polynomials K and D with K · matrix = D · Id and no common factor. D is 0 if the matrix is always singular."""
    names = sorted({name for row in matrix for entry in row for name in entry.symbols()}) or ["x"]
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
        rows = [
            row if row is top else [(top[column] * a - row[column] * b) / pivot for a, b in zip(row, top, strict=True)]
            for row in rows
        ]
        pivot = top[column]
    common = reduce(lambda divisor, entry: divisor.gcd(entry), (entry for row in rows for entry in row[size:]), pivot)
    inverse = [[from_flint(entry / common, names) for entry in row[size:]] for row in rows]
    return inverse, from_flint(pivot / common, names)
