"""The full model with Λ = diag(1, 2) and N = 1, on the leaf κ = 1: all critical points, and where orbits end."""

from rigorflow.builder import Certificate, certify
from rigorflow.proofs import full_critical
from rigorflow.proofs.support import run_alone

NAME = "full-critical-1"


def prove() -> Certificate:
    return certify(full_critical.on_leaf("1,2", N=1, kappa=1), name=NAME)


if __name__ == "__main__":
    run_alone(NAME)
