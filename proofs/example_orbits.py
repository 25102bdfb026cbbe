"""Orbits of icl-1d for N = 1, on leaves with κ < 0, κ = 0 and κ > 0: how far they stray, and where they end."""

from fractions import Fraction

from rigorflow.builder import Certificate
from rigorflow.checker.tubes.orbits import Request
from rigorflow.loading.systems import load_problem
from rigorflow.models.numbers import exact_numbers
from rigorflow.proofs import known_limits
from rigorflow.proofs.support import run_alone
from rigorflow.prover.certificate import certify_sections
from rigorflow.prover.orbits.proof import prove_orbit

NAME = "example-orbits"


def orbits(start: str, radius: str = "0", until: int | None = None, digits: int = 12) -> Request:
    return Request(
        exact_numbers(start, "a start"), Fraction(radius), None if until is None else Fraction(until), digits
    )


# A start is (U, z, Z, v), and κ = v² + z² − U² − Z².
EXAMPLES = (
    orbits("1, 1/4, 1/2, -1/2"),  # κ < 0: v changes its sign on the way
    orbits("-1/2, 1/1000000, 1/1000000, 1/2"),  # κ = 0: it passes close by the origin
    orbits("1/2, 1/4, -1/2, 1"),  # κ > 0
    orbits("1/2, 1/4, -1/2, 1", until=10, digits=20),
    orbits("1/2, 1/4, -1/2, 1", radius="1/100", digits=2),
    orbits("1/2, 1/4, -1/2, 10"),  # stiff: the Hessian's eigenvalues at the limit run from 0.02 to 900
)


def prove() -> Certificate:
    derivation = known_limits.with_walls(load_problem("icl-1d"))
    # With two places, the bounds do not show the machine's rounding, and the statement is the same everywhere.
    derivation.claim(*(prove_orbit(derivation, request, places=2) for request in EXAMPLES))
    return certify_sections([derivation.section()], NAME)


if __name__ == "__main__":
    run_alone(NAME)
