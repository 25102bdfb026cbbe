"""Reducing a polynomial by equations, keeping the multipliers that a witness needs."""

from collections.abc import Sequence
from dataclasses import dataclass

from flint import fmpq_mpoly

from .comparisons import Condition, within_limits
from .deductions import ONE, Multiple, SignedProduct

MOST_ROUNDS = 200


@dataclass(frozen=True)
class Rewrite:
    """An equation, read as initial · lead = the rest, where the lead is a monomial and the initial is not zero."""

    equation: Condition
    lead: fmpq_mpoly
    initial: SignedProduct


@dataclass(frozen=True)
class Reduction:
    """multiplier · (the polynomial) = rest + Σ multiples."""

    multiplier: SignedProduct
    rest: fmpq_mpoly
    multiples: tuple[Multiple, ...]


def reduce(poly: fmpq_mpoly, rewrites: Sequence[Rewrite]) -> Reduction:
    multiplier, multiples = ONE, dict[Condition, fmpq_mpoly]()
    for _ in range(MOST_ROUNDS):
        changed = False
        for rewrite in rewrites:
            if not (quotient := poly // rewrite.lead):
                continue
            if rewrite.initial.atoms:
                initial = rewrite.initial.value
                poly, multiplier = poly * initial, multiplier * rewrite.initial
                multiples = {equation: factor * initial for equation, factor in multiples.items()}
            else:
                quotient /= rewrite.initial.coefficient
            poly = within_limits(poly - quotient * rewrite.equation.poly)
            multiples[rewrite.equation] = multiples.get(rewrite.equation, 0) + quotient
            changed = True
        if not changed:
            break
    return Reduction(multiplier, poly, tuple((factor, equation) for equation, factor in multiples.items()))
