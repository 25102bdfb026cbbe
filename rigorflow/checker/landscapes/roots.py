"""Counting the real roots of a polynomial in one symbol."""

from fractions import Fraction
from itertools import pairwise

from ..core.limits import demand
from ..core.poly import Poly


def _leading(poly: Poly) -> Fraction:
    return poly.ordered_terms()[0][1]


def _remainder(poly: Poly, divisor: Poly, symbol: str) -> Poly:
    while poly and (excess := poly.degree() - divisor.degree()) >= 0:
        poly -= divisor * Poly.symbol(symbol) ** excess * (_leading(poly) / _leading(divisor))
    return poly


def count_roots(poly: Poly, symbol: str, low: Fraction | None, high: Fraction | None) -> int:
    """The number of roots from `low` to `high`, both included, by Sturm's theorem. A missing end is infinite."""
    demand(poly.degree() >= 1, "the polynomial must not be constant")
    chain = [poly, poly.derivative(symbol)]
    while rest := _remainder(chain[-2], chain[-1], symbol):
        chain.append(-rest.primitive())
    demand(chain[-1].degree() == 0, "the polynomial has a repeated factor")

    def values(end: Fraction | None, side: int) -> list[Fraction]:
        if end is None:
            return [_leading(member) * side ** member.degree() for member in chain]
        return [member.substitute({symbol: end}).number() or Fraction(0) for member in chain]

    def sign_changes(numbers: list[Fraction]) -> int:
        return sum(first != second for first, second in pairwise(number > 0 for number in numbers if number))

    left, right = values(low, -1), values(high, 1)
    return sign_changes(left) - sign_changes(right) + int(left[0] == 0)
