"""The checker's polynomials as FLINT's, for factorising and for fast evaluation."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from ..checker.core.atoms import eq
from ..checker.core.limits import spend
from ..checker.core.poly import Poly


def to_flint(poly: Poly, names: Sequence[str]) -> Any:
    ring = fmpq_mpoly_ctx.get(("x", len(names)))
    terms = ((dict(monomial), value) for monomial, value in poly.terms.items())
    return ring.from_dict(
        {tuple(powers.get(name, 0) for name in names): fmpq(v.numerator, v.denominator) for powers, v in terms}
    )


def from_flint(poly: Any, names: Sequence[str]) -> Poly:
    return Poly(
        {
            tuple(sorted((name, int(k)) for name, k in zip(names, powers, strict=True) if k)): Fraction(
                int(value.p), int(value.q)
            )
            for powers, value in poly.terms()
        }
    )


def factorise(poly: Poly) -> tuple[Fraction, list[tuple[Poly, int]]]:
    """A number and irreducible factors with their powers. Each has coprime integer coefficients, the first positive."""
    names = sorted(poly.symbols())
    spend(len(poly.terms) * poly.degree() ** 2)
    factors = [(eq(from_flint(factor, names)).poly, int(power)) for factor, power in to_flint(poly, names).factor()[1]]
    monomial, value = next(iter(poly.terms.items()))
    return value / Poly.product(factor**power for factor, power in factors).terms[monomial], factors


def lowest_terms(numerator: Poly, denominator: Poly) -> tuple[Poly, Poly]:
    """The same quotient with no common factor; the denominator has coprime integer coefficients, the first positive."""
    names = sorted(numerator.symbols() | denominator.symbols()) or ["x"]
    top, bottom = to_flint(numerator, names), to_flint(denominator, names)
    common = top.gcd(bottom)
    reduced = from_flint(bottom / common, names)
    normal = eq(reduced).poly
    monomial = next(iter(normal.terms))
    return from_flint(top / common, names) * (normal.terms[monomial] / reduced.terms[monomial]), normal
