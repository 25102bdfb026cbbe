"""FLINT's polynomials in named symbols, for a search that computes much and converts little."""

from collections.abc import Iterable

from flint import fmpq_mpoly

from ..checker.core.poly import Poly
from .conversions import from_flint, to_flint


class Ring:
    """Its polynomials are `fmpq_mpoly`, with their terms in the checker's order. They cannot be hashed or pickled."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = sorted(names)
        self.one = self.lift(Poly.of(1))
        self.symbol: dict[str, fmpq_mpoly] = dict(zip(self.names, self.one.context().gens(), strict=True))

    def lift(self, poly: Poly) -> fmpq_mpoly:
        return to_flint(poly, self.names)

    def lower(self, poly: fmpq_mpoly) -> Poly:
        """The checker's form of a polynomial of the ring, or of a number."""
        return from_flint(self.one * poly, self.names)

    def symbols(self, poly: fmpq_mpoly) -> frozenset[str]:
        """Those that occur in the polynomial."""
        return frozenset(name for name, degree in zip(self.names, poly.degrees(), strict=True) if poly and degree)

    def by_power(self, poly: fmpq_mpoly, name: str) -> dict[int, fmpq_mpoly]:
        """The coefficient of each power of one symbol, where it is not 0."""
        coefficients, power = {}, 0
        while poly:
            poly, rest = divmod(poly, self.symbol[name])
            if rest:
                coefficients[power] = rest
            power += 1
        return coefficients

    def by_monomial(self, poly: fmpq_mpoly, names: Iterable[str]) -> list[tuple[fmpq_mpoly, fmpq_mpoly]]:
        """Each monomial in these symbols with its coefficient, the leading one first."""
        groups = [(self.one, poly)]
        for name in sorted(names):
            groups = [
                (monomial * self.symbol[name] ** power, coefficient)
                for monomial, part in groups
                for power, coefficient in reversed(self.by_power(part, name).items())
            ]
        return sorted(groups, key=lambda group: -group[0].total_degree())

    def substitute(self, poly: fmpq_mpoly, name: str, value: fmpq_mpoly) -> fmpq_mpoly:
        return sum((part * value**power for power, part in self.by_power(poly, name).items()), 0 * self.one)
