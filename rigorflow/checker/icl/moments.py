"""Exact expectations of polynomials in independent centred Gaussian vectors."""

from collections.abc import Sequence

from ..core.limits import counted
from ..core.poly import Monomial, Poly, monomial_product


class Gaussian:
    """A centred Gaussian vector, whose coordinates are symbols that no certificate can write."""

    def __init__(self, name: str, covariance: Sequence[Sequence[Poly]]) -> None:
        self.index = {f"#{name}{i}": i for i in range(len(covariance))}
        self._covariance = covariance
        self._moments: dict[tuple[int, ...], Poly] = {(): Poly.of(1)}
        self.coordinates = [Poly.symbol(symbol) for symbol in self.index]

    def moment(self, monomial: Monomial) -> Poly:
        return self._pairings(tuple(self.index[symbol] for symbol, power in monomial for _ in range(power)))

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


def mean_product(first: Poly, second: Poly, vectors: Sequence[Gaussian]) -> Poly:
    """E[first · second], one vector at a time, so that a product whose moment is zero is never formed."""
    if not vectors:
        return first * second
    vector, others = vectors[0], vectors[1:]
    partners = second.collect(vector.index)
    parts = []
    for monomial, coefficient in first.collect(vector.index).items():
        moments = (
            (vector.moment(monomial_product(monomial, other)), part) for other, part in counted(partners).items()
        )
        partner = Poly.sum(moment * part for moment, part in moments if moment)
        if partner:
            parts.append(mean_product(coefficient, partner, others))
    return Poly.sum(parts)
