"""Exact expectations of polynomials in independent centred Gaussian vectors."""

from collections.abc import Sequence
from fractions import Fraction

from ..core.limits import spend
from ..core.poly import Monomial, Poly, monomial_product


class Gaussian:
    """A centred Gaussian vector, whose coordinates are symbols that no certificate can write."""

    def __init__(self, name: str, covariance: Sequence[Sequence[Poly]]) -> None:
        self._index = {f"#{name}{i}": i for i in range(len(covariance))}
        self._covariance = covariance
        self._moments: dict[tuple[int, ...], Poly] = {(): Poly.of(1)}
        self.coordinates = [Poly.symbol(symbol) for symbol in self._index]

    def moment(self, monomial: Monomial) -> Poly:
        return self._pairings(tuple(self._index[symbol] for symbol, power in monomial for _ in range(power)))

    def _pairings(self, indices: tuple[int, ...]) -> Poly:
        """Isserlis' theorem: pair the first factor with each of the others in turn."""
        if indices not in self._moments:
            first, others = self._covariance[indices[0]], indices[1:]
            self._moments[indices] = Poly.sum(
                first[partner] * self._pairings(others[:place] + others[place + 1 :])
                for place, partner in enumerate(others)
                if first[partner]
            )
        return self._moments[indices]

    def split(self, poly: Poly) -> dict[Monomial, Poly]:
        """The coefficient of each monomial in this vector's coordinates."""
        spend(3 * len(poly.terms))
        groups: dict[Monomial, dict[Monomial, Fraction]] = {}
        for monomial, value in poly.terms.items():
            own = tuple(factor for factor in monomial if factor[0] in self._index)
            groups.setdefault(own, {})[tuple(f for f in monomial if f[0] not in self._index)] = value
        return {own: Poly(terms) for own, terms in groups.items()}


def mean_product(first: Poly, second: Poly, vectors: Sequence[Gaussian]) -> Poly:
    """E[first · second], one vector at a time, so that a product whose moment is zero is never formed."""
    if not vectors:
        return first * second
    vector, others = vectors[0], vectors[1:]
    partners = vector.split(second)
    parts = []
    for monomial, coefficient in vector.split(first).items():
        spend(3 * len(partners))
        moments = ((vector.moment(monomial_product(monomial, other)), part) for other, part in partners.items())
        partner = Poly.sum(moment * part for moment, part in moments if moment)
        if partner:
            parts.append(mean_product(coefficient, partner, others))
    return Poly.sum(parts)
