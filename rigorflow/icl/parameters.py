"""The model's n and Λ, as a proof about a built-in system sees them."""

from fractions import Fraction
from typing import Any, cast

from ..checker.core.poly import Poly
from ..checker.core.reader import as_number
from ..prover.script import ProofScript, derivation_of


def context_weight(proof: ProofScript) -> Poly:
    """n = 1/N of a built-in system: a number, or the parameter n."""
    length = (derivation_of(proof).problem.model or {}).get("N")
    return Poly.of(Fraction(1, length)) if isinstance(length, int) else proof.symbol("n")


def covariance(proof: ProofScript) -> list[list[Poly]]:
    """Λ of a built-in system in coordinates."""
    rows = cast(list[Any], (derivation_of(proof).problem.model or {})["cov"])
    if isinstance(rows[0], str):
        return [[proof.symbol(name) if name == other else Poly.of(0) for other in rows] for name in rows]
    return [[Poly.of(as_number(entry)) for entry in row] for row in rows]
