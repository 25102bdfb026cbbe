"""All critical points of the full model in two dimensions on one leaf, and where almost every orbit of it ends."""

from rigorflow.builder import Proof
from rigorflow.errors import InputError, Undecided
from rigorflow.models.numbers import exact_number
from rigorflow.proofs import full_model
from rigorflow.prover.elimination.critical import search


def on_leaf(cov: object, N: object, kappa: object) -> Proof:
    """For explicit Λ, N and κ ≠ 0. Orbits converge, and a saddle attracts a null set; so the minima take the rest."""
    if not exact_number(kappa, "kappa"):
        raise InputError("kappa must not be 0: that leaf is singular at the origin, where no stable set is known null")
    model = full_model.FullModel(cov, exact_number(N, "N"), kappa)
    proof, found = model.proof, search(model.steps, claim=False)
    if found.listed is None:
        raise Undecided(found.reason)
    proof.claim(*(fact for point in found.points for fact in (point.enclosed, point.spectrum)), found.listed)
    minima = [point.region for point in found.points if not point.spectrum.negative]
    proof.claim(*(proof.apply("attracts", set=region, on_leaf=True) for region in minima))
    proof.claim(*model.global_minima(), *model.converges())
    proof.apply("partition", sets=found.listed.regions, on_leaf=True)
    for region in found.listed.regions:
        if region not in minima:
            proof.apply("avoided", set=region, on_leaf=True)
    proof.claim(proof.apply("almost-all", sets=minima, on_leaf=True))
    return proof
