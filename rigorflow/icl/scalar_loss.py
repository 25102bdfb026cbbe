"""The loss of icl-1d in closed form. The prover works with it; the checker derives its own from the definition."""

from collections.abc import Sequence

from ..checker.core.poly import Poly


def coefficients(n: Poly) -> dict[str, Poly]:
    return {"α": 1 + 2 * n, "β": 3 + 6 * n, "γ": 2 + 7 * n, "δ": 1 + 8 * n + 15 * n**2}


def scalar_loss(point: Sequence[Poly], α: Poly, β: Poly, γ: Poly, δ: Poly) -> Poly:
    U, z, Z, v = point
    p, q, r, s = v * U, z * Z, v * Z, z * U
    return (α * p**2 + α * q**2 + β * r**2 + δ * s**2) / 2 + γ * p * q - p - q
