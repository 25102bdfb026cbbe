"""All critical points of the full model in two dimensions on one leaf, and where almost every orbit of it ends."""

from rigorflow import InputError
from rigorflow.builder import Proof
from rigorflow.proofs import full_model


def on_leaf(cov: object, N: object, kappa: object) -> Proof:
    """For explicit Λ, N and κ ≠ 0. Orbits converge, and a saddle attracts a null set; so the minima take the rest."""
    model = full_model.FullModel(cov, N, kappa)
    proof = model.proof
    if not proof.leaf["kappa"]:
        raise InputError("kappa must not be 0: that leaf is singular at the origin, where no stable set is known null")
    points, listed = proof.critical_points()
    proof.claim(*(fact for point in points for fact in (point.enclosed, point.spectrum)), listed)
    minima = [point.region for point in points if not point.spectrum.negative]
    proof.claim(*(proof.apply("attracts", set=region, on_leaf=True) for region in minima))
    proof.claim(*model.global_minima(), *model.converges())
    proof.apply("partition", sets=listed.regions, on_leaf=True)
    for region in listed.regions:
        if region not in minima:
            proof.apply("avoided", set=region, on_leaf=True)
    proof.claim(proof.apply("almost-all", sets=minima, on_leaf=True))
    return proof
