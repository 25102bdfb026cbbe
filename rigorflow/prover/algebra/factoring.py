"""Factoring and exact division, by FLINT."""

from fractions import Fraction
from functools import lru_cache

from ...checker.core.poly import Poly
from ...models.factors import from_flint, to_flint


@lru_cache(maxsize=1 << 14)
def factors(poly: Poly) -> tuple[Fraction, tuple[tuple[Poly, int], ...]]:
    """The constant, and the irreducible factors with their exponents."""
    if len(poly.terms) <= 1:
        monomial, value = next(iter(poly.terms.items()), ((), Fraction(0)))
        return value, tuple((Poly.symbol(name), power) for name, power in monomial)
    names = sorted(poly.symbols())
    constant, parts = to_flint(poly, names).factor()
    return Fraction(int(constant.p), int(constant.q)), tuple((from_flint(p, names), int(k)) for p, k in parts)


def exact_quotient(poly: Poly, divisor: Poly) -> Poly | None:
    names = sorted(poly.symbols())
    if not divisor.symbols() or not divisor.symbols() <= set(names):
        return None
    quotient, remainder = divmod(to_flint(poly, names), to_flint(divisor, names))
    return from_flint(quotient, names) if remainder.is_zero() else None


def ratio(poly: Poly, unit: Poly) -> Fraction:
    """The number c with poly = c · unit, for polynomials known to be proportional."""
    monomial, value = next(iter(unit.terms.items()))
    return poly.terms[monomial] / value
