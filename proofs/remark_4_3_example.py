"""Remark 4.3 for the review's test case, in coordinates, where the checker derives the loss itself."""

from rigorflow.builder import Certificate, Proof, certify
from rigorflow.proofs import model, remark_4_3
from rigorflow.proofs.support import run_alone

NAME = "remark-4.3-example"


def for_covariance(cov: object, N: object) -> Proof:
    """The whole portrait, for every κ, for any rational positive definite Λ and any N."""
    proof = remark_4_3.for_covariance(cov, N)
    proof.claim(model.simplified_form(proof))
    return proof


def prove() -> Certificate:
    return certify(for_covariance("1,2", 1), name=NAME)


if __name__ == "__main__":
    run_alone(NAME)
