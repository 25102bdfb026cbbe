"""Remark 5.4, first half: for d = 1, every N and every κ, almost every orbit converges to a global minimum.

The lemmas are in `rigorflow/icl/one_dimension.py`, since the commands use them too.
"""

from rigorflow.builder import Certificate, Proof, certify
from rigorflow.icl import one_dimension
from rigorflow.proofs.support import run_alone

NAME = "remark-5.4-convergence"


def prove() -> Certificate:
    proof = Proof("icl-1d", set={"N": "symbolic", "kappa": "symbolic"})
    proof.claim(*one_dimension.establish(proof)[1])
    return certify(proof, name=NAME)


if __name__ == "__main__":
    run_alone(NAME)
