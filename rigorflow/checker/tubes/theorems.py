"""The theorems that the rules of tubes take on trust."""

from ..core.theorem import Theorem
from ..dynamics.theorems import BOUNDED, GRONWALL

TUBE = Theorem("the tube lemma, on logarithmic norms", "tube lemma", ours=True)
TRAP = Theorem("the trap lemma", "trap lemma", ours=True)
RESIDUAL = Theorem("the residual lemma, on sums of squares", "residual lemma", ours=True)
CRITERION = Theorem("Sylvester's criterion for a positive definite matrix", "Sylvester's criterion")

# What the proofs of both lemmas use, and the bound on the Hessian.
UNDERLYING = (BOUNDED, GRONWALL, CRITERION)
