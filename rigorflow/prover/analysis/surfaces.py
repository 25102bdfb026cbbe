"""Invariant surfaces: polynomials g whose derivative along the flow is a multiple k·g."""

from collections.abc import Iterator
from itertools import combinations

from ...checker.core.atoms import eq
from ...checker.core.poly import Poly, monomial_degree
from ...checker.core.system import System
from ...exact.factoring import common_divisor, factorise, quotient
from ...runtime.deadline import checkpoint


def _factors(poly: Poly) -> list[Poly]:
    checkpoint()
    return [factor for factor, _ in factorise(poly)[1]] if poly else []


def _directions(system: System) -> Iterator[Poly]:
    """Linear forms that may be normal to an invariant plane."""
    axes = [Poly.symbol(name) for name in system.variables]
    yield from axes
    for first, second in combinations(axes, 2):
        yield from (first + second, first - second)
    degrees = sorted({monomial_degree(monomial) for monomial in system.loss.terms})
    parts = (Poly({m: v for m, v in system.loss.terms.items() if monomial_degree(m) == degree}) for degree in degrees)
    for poly in (*parts, *system.invariants.values()):
        yield from (factor - factor.terms.get((), 0) for factor in _factors(poly) if factor.degree() == 1)


def invariant_surfaces(system: System) -> dict[Poly, Poly]:
    """Irreducible polynomials g, each with its cofactor k, the planes first. The search is not exhaustive."""
    candidates = []
    for direction in dict.fromkeys(eq(form).poly for form in _directions(system)):
        # A plane with this normal is invariant exactly if it divides the normal velocity.
        candidates += _factors(system.rate_of_change(direction))
    for invariant in system.invariants.values():
        candidates += _factors(invariant)
    found = {}
    for function in sorted(dict.fromkeys(candidates), key=Poly.degree):
        rate = system.rate_of_change(function)
        if rate and common_divisor([rate, function]).degree() == function.degree():
            found[function] = quotient(rate, function)
    return found
