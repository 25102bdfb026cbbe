"""Sums of multiples of polynomials in which chosen terms cancel, by exact linear algebra."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import comb

from flint import fmpq, fmpq_mat

from ...checker.core.poly import Monomial, Poly, monomial_degree

MOST_PRODUCTS = 400
MOST_EXTRA_DEGREE = 8


def _monomials(variables: Sequence[str], most: int) -> Iterator[Poly]:
    for degree in range(most + 1):
        for names in combinations_with_replacement(variables, degree):
            yield Poly({tuple(sorted(Counter(names).items())): Fraction(1)})


def affordable_degrees(polys: Sequence[Poly], variables: Sequence[str]) -> Iterator[int]:
    top = max(poly.degree() for poly in polys)
    for degree in range(top, top + MOST_EXTRA_DEGREE + 1):
        count = sum(comb(len(variables) + degree - poly.degree(), len(variables)) for poly in polys if poly)
        if 0 < count <= MOST_PRODUCTS:
            yield degree


def echelon(
    polys: Sequence[Poly], variables: Sequence[str], degree: int | None
) -> Iterator[tuple[Monomial | None, list[Poly]]]:
    """A basis of the sums of multiples up to this degree, or of constant multiples, by rising leading monomial.

    Each is given by that monomial, which is None for a sum that is 0, and by its multipliers.
    """
    extra = [0 if degree is None else degree - poly.degree() for poly in polys]
    products = [(i, monomial) for i, poly in enumerate(polys) if poly for monomial in _monomials(variables, extra[i])]
    rows = [(monomial * polys[index]).terms for index, monomial in products]
    columns = sorted(
        {m for row in rows for m in row},
        key=lambda m: (-monomial_degree(m), [dict(m).get(name, 0) for name in reversed(variables)]),
    )
    place = {monomial: index for index, monomial in enumerate(columns)}
    matrix = fmpq_mat(len(rows), len(columns) + len(rows))
    for number, row in enumerate(rows):
        matrix[number, len(columns) + number] = 1
        for monomial, value in row.items():
            matrix[number, place[monomial]] = fmpq(value.numerator, value.denominator)
    for entries in reversed(matrix.rref()[0].tolist()):
        terms: list[dict[Monomial, Fraction]] = [{} for _ in polys]
        for (index, factor), entry in zip(products, entries[len(columns) :], strict=True):
            if entry:
                terms[index][next(iter(factor.terms))] = Fraction(int(entry.p), int(entry.q))
        yield next((m for m, entry in zip(columns, entries, strict=False) if entry), None), list(map(Poly, terms))
