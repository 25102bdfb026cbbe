"""What makes a semidefinite program small and well scaled: natural lengths, and changes of sign."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from ...checker.core.poly import Monomial, Poly
from ..numbers import log2


def natural_lengths(loss: Poly, variables: Sequence[str]) -> dict[str, float]:
    """For each variable, the log₂ of a length from which on the terms of highest degree outweigh the others."""
    pure = {m[0][0]: -log2(v) / m[0][1] for m, v in sorted(loss.terms.items()) if len(m) == 1 and m[0][0] in variables}
    lengths = dict.fromkeys(variables, 0.0)
    if len(pure) == len(variables):
        lengths = {name: round(length - min(pure.values())) for name, length in pure.items()}
    sizes: dict[int, float] = {}
    for monomial, value in loss.terms.items():
        degree = sum(power for name, power in monomial if name in lengths)
        size = log2(value) + sum(power * lengths.get(name, 0) for name, power in monomial)
        sizes[degree] = max(size, sizes.get(degree, size))
    top = max(sizes, default=0)
    common = max(((size - sizes[top]) / (top - degree) for degree, size in sizes.items() if degree < top), default=0)
    return {name: length + max(0, round(common)) for name, length in lengths.items()}


def scale(poly: Poly, lengths: Mapping[str, float]) -> Fraction:
    """The power of two that brings the polynomial to about 1 at these lengths."""
    sizes = (log2(v) + sum(k * lengths.get(name, 0) for name, k in m) for m, v in poly.terms.items())
    return Fraction(2) ** -round(max(sizes, default=0))


class Parities:
    """Classes of monomials under the changes of sign that keep the problem. A Gram matrix need not mix two."""

    def __init__(self, kept: Sequence[Poly], kept_up_to_sign: Sequence[Poly]) -> None:
        self._pivots: dict[str, frozenset[str]] = {}
        generators = [self._odd(monomial) for poly in kept for monomial in poly.terms]
        generators += [self._odd(m) ^ self._odd(min(poly.terms)) for poly in kept_up_to_sign for m in poly.terms]
        for generator in dict.fromkeys(generators):
            if rest := self._reduced(generator):
                self._pivots[min(rest)] = rest

    @staticmethod
    def _odd(monomial: Monomial) -> frozenset[str]:
        return frozenset(name for name, power in monomial if power % 2)

    def _reduced(self, odd: frozenset[str]) -> frozenset[str]:
        for name, generator in self._pivots.items():
            odd ^= generator if name in odd else frozenset()
        return odd

    def of(self, poly: Poly) -> frozenset[str]:
        return self._reduced(self._odd(next(iter(poly.terms))))
