"""For `rigorflow critical`: the exact lists of Remarks 4.3 and 5.4, for one N, Λ and κ, with enclosures."""

from fractions import Fraction

from rigorflow.builder import Proof, derivation_of
from rigorflow.checker.core.context import Region
from rigorflow.checker.core.step import Fact
from rigorflow.models.problem import Problem
from rigorflow.proofs import remark_4_3, remark_5_4_convergence
from rigorflow.proofs.quadratic import quadratic_of
from rigorflow.prover.critical.continua import describe_sphere
from rigorflow.prover.critical.points import claim_point, enclose_exact_point
from rigorflow.prover.derivation import Derivation


def _claim_points(proof: Proof, regions: list[Region], digits: int) -> None:
    derivation = derivation_of(proof)
    for region in regions:
        claim_point(derivation, enclose_exact_point(derivation, region, digits))


def _one_dimension(proof: Proof, κ: Fraction, digits: int) -> Fact:
    remark_5_4_convergence.constants(proof)
    points = remark_5_4_convergence.name_critical_points(proof)
    remark_5_4_convergence.locate(proof, points)
    remark_5_4_convergence.complete_list(proof, points)
    regions = [region for region in points.all if region != points.origin or not κ]
    _claim_points(proof, regions, digits)
    return proof.apply("enclosures.restrict", on_leaf=True, sets=regions)


def _simplified(proof: Proof, κ: Fraction, digits: int) -> Fact:
    q = quadratic_of(proof)
    sets = remark_4_3.name_sets(q)
    remark_4_3.locate(q, sets)
    listed = remark_4_3.complete_list(q, sets)[-1]
    minima = [*sets.minima.values()]
    if κ == 0:
        listed = remark_4_3.only_the_origin(q, sets)
        _claim_points(proof, [*minima, sets.origin], digits)
        return listed
    _claim_points(proof, minima, digits)
    if κ > 0 or q.size.number() == 1:
        return proof.apply("enclosures.restrict", on_leaf=True, sets=minima, using=[q.bound("norm", q.U)])
    remark_4_3.saddles(q, sets)
    remark_4_3.sphere_of_saddles(q, sets)
    describe_sphere(derivation_of(proof), sets.b_on_leaf, sets.b, -κ, digits)
    return listed


def on_leaf(problem: Problem, digits: int) -> Derivation:
    """The claims of `critical` for icl-1d or icl-simplified, on the problem's leaf."""
    proof, κ = Proof(problem), problem.leaf["kappa"].number() or Fraction(0)
    prove_list = _one_dimension if (problem.model or {})["name"] == "icl-1d" else _simplified
    proof.claim(prove_list(proof, κ, digits))
    return derivation_of(proof)
