"""The theorems that the rules of gradient descent take on trust."""

from ..core.theorem import Theorem

DESCENT_CONVERGES = Theorem(
    "the theorem of Absil, Mahony and Andrews: a bounded descent sequence of an analytic function converges",
    "Absil, Mahony and Andrews",
)
CENTRE_STABLE_MAP = Theorem(
    "the centre-stable manifold theorem for a local diffeomorphism", "centre-stable theorem for maps"
)

STEP = Theorem("the step lemma, by which small steps stay in a bounded set", "step lemma", ours=True)
