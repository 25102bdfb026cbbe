"""Sums of multiples of polynomials in which chosen terms cancel, by row reduction of their multiples up to a degree."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import comb

from ..checker.core.poly import Monomial, Poly, monomial_degree
from .linear import Row, equations, kernel, row_reduced

MOST_PRODUCTS = 400
MOST_EXTRA_DEGREE = 8


def monomials(variables: Sequence[str], most: int) -> Iterator[Monomial]:
    """Those of degree up to `most`, the lowest first."""
    for degree in range(most + 1):
        for names in combinations_with_replacement(variables, degree):
            yield tuple(sorted(Counter(names).items()))


def leading_first(unordered: Iterable[Monomial], variables: Sequence[str]) -> list[Monomial]:
    """In falling graded reverse lexicographic order."""
    return sorted(unordered, key=lambda m: (-monomial_degree(m), [dict(m).get(x, 0) for x in reversed(variables)]))


def affordable_degrees(polys: Sequence[Poly], variables: Sequence[str]) -> Iterator[int]:
    """The degrees, from that of the polynomials on, at which their multiples are few enough to reduce at once."""
    top = max(poly.degree() for poly in polys)
    for degree in range(top, top + MOST_EXTRA_DEGREE + 1):
        count = sum(comb(len(variables) + degree - poly.degree(), len(variables)) for poly in polys if poly)
        if 0 < count <= MOST_PRODUCTS:
            yield degree


class _Multiples:
    """Each polynomial times each monomial that keeps it within the degree; with no degree, the polynomials alone."""

    def __init__(self, polys: Sequence[Poly], variables: Sequence[str], degree: int | None) -> None:
        room = {i: 0 if degree is None else degree - poly.degree() for i, poly in enumerate(polys) if poly}
        self._count = len(polys)
        self._factors = [(index, monomial) for index, most in room.items() for monomial in monomials(variables, most)]
        self.products = [Poly({monomial: Fraction(1)}) * polys[index] for index, monomial in self._factors]

    def multipliers(self, weights: Mapping[int, Fraction]) -> list[Poly]:
        """The multiplier of each polynomial in a combination of the products."""
        terms: list[dict[Monomial, Fraction]] = [{} for _ in range(self._count)]
        for place, weight in sorted(weights.items()):
            index, monomial = self._factors[place]
            terms[index][monomial] = weight
        return list(map(Poly, terms))


def echelon(
    polys: Sequence[Poly], variables: Sequence[str], degree: int | None
) -> Iterator[tuple[Monomial | None, list[Poly]]]:
    """A basis of the sums of multiples up to this degree, or of constant multiples, by rising leading monomial.

    Each is given by that monomial, which is None for a sum that is 0, and by its multipliers. The order is graded
    reverse lexicographic.
    """
    multiples = _Multiples(polys, variables, degree)
    columns = {monomial for product in multiples.products for monomial in product.terms}
    return _reduced(multiples, leading_first(columns, variables))


def monic_in(polys: Sequence[Poly], variable: str, variables: Sequence[str]) -> list[Poly] | None:
    """Multipliers with which the sum is monic in one variable and free of the others, if a low degree has any.

    Symbols that are not among the variables may occur in its lower coefficients.
    """
    others, symbols = {*variables} - {variable}, sorted({symbol for poly in polys for symbol in poly.symbols()})

    def rank(monomial: Monomial) -> tuple[bool, int, int, Monomial]:
        powers = dict(monomial)
        return others.isdisjoint(powers), -powers.get(variable, 0), -monomial_degree(monomial), monomial

    for degree in (None, *affordable_degrees(polys, symbols)):
        multiples = _Multiples(polys, symbols, degree)
        columns = sorted({monomial for product in multiples.products for monomial in product.terms}, key=rank)
        for leading, multipliers in _reduced(multiples, columns):
            if leading is not None and all(symbol == variable for symbol, _ in leading):
                return multipliers
    return None


def _reduced(multiples: _Multiples, columns: Sequence[Monomial]) -> Iterator[tuple[Monomial | None, list[Poly]]]:
    place, width = {monomial: index for index, monomial in enumerate(columns)}, len(columns)
    rows: list[Row] = [
        {place[monomial]: value for monomial, value in product.terms.items()} | {width + number: Fraction(1)}
        for number, product in enumerate(multiples.products)
    ]
    for pivot, row in reversed(row_reduced(rows).items()):
        weights = {column - width: entry for column, entry in row.items() if column >= width}
        yield columns[pivot] if pivot < width else None, multiples.multipliers(weights)


def syzygies(polys: Sequence[Poly], variables: Sequence[str], degree: int) -> list[list[Poly]]:
    """A basis of the multipliers with Σ multiplier · poly = 0, where no product passes the degree.

    Those that use the last polynomial come last, by the rising degree of its multiplier.
    """
    multiples = _Multiples(polys, variables, degree)
    basis = kernel(equations(multiples.products), len(multiples.products))
    return list(map(multiples.multipliers, basis.values()))
