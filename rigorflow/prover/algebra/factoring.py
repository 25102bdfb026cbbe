"""Factoring and exact division, by FLINT."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

import flint

from ...checker.core.poly import Poly


def _to_flint(poly: Poly, names: Sequence[str]) -> Any:
    ring = flint.fmpq_mpoly_ctx.get(("x", len(names)))
    return ring.from_dict(
        {
            tuple(powers.get(name, 0) for name in names): flint.fmpq(value.numerator, value.denominator)
            for powers, value in ((dict(monomial), value) for monomial, value in poly.terms.items())
        }
    )


def _from_flint(poly: Any, names: Sequence[str]) -> Poly:
    return Poly(
        {
            tuple((name, int(k)) for name, k in zip(names, powers, strict=True) if k): Fraction(int(c.p), int(c.q))
            for powers, c in poly.to_dict().items()
        }
    )


@lru_cache(maxsize=1 << 14)
def factors(poly: Poly) -> tuple[Fraction, tuple[tuple[Poly, int], ...]]:
    """The constant, and the irreducible factors with their exponents."""
    if len(poly.terms) <= 1:
        monomial, value = next(iter(poly.terms.items()), ((), Fraction(0)))
        return value, tuple((Poly.symbol(name), power) for name, power in monomial)
    names = sorted(poly.symbols())
    constant, parts = _to_flint(poly, names).factor()
    return Fraction(int(constant.p), int(constant.q)), tuple((_from_flint(p, names), int(k)) for p, k in parts)


def exact_quotient(poly: Poly, divisor: Poly) -> Poly | None:
    names = sorted(poly.symbols())
    if not divisor.symbols() or not divisor.symbols() <= set(names):
        return None
    quotient, remainder = divmod(_to_flint(poly, names), _to_flint(divisor, names))
    return _from_flint(quotient, names) if remainder.is_zero() else None


def ratio(poly: Poly, unit: Poly) -> Fraction:
    """The number c with poly = c · unit, for polynomials known to be proportional."""
    monomial, value = next(iter(unit.terms.items()))
    return poly.terms[monomial] / value
