"""The critical points of the whole space, for gradient descent, which keeps no leaf. There the minima are curves."""

from ..checker.core.atoms import gt
from ..checker.core.step import Fact
from ..models.problem import Problem
from ..prover.derivation import Derivation
from ..prover.script import ProofScript, derivation_of, split
from . import one_dimension, simplified
from .quadratic import Quadratic, quadratic_of


def one_dimension_landscape(proof: ProofScript) -> tuple[one_dimension.CriticalPoints, list[Fact]]:
    """The bound, and that each critical point is a global minimum or a saddle. Gives the list and the minima."""
    U, z, Z, v = proof.variables
    one_dimension.constants(proof)
    one_dimension.convergence(proof)
    points = one_dimension.name_critical_points(proof)
    listed, *_, minima = one_dimension.complete_list(proof, points)
    for region in points.b.values():
        proof.apply("curvature", set=region, negative=[proof.vector(U, -z, -Z, v)])
    proof.apply("curvature", set=points.origin, negative=[proof.vector(1, 0, 0, 1)])
    return points, [listed, minima]


def simplified_landscape(q: Quadratic) -> tuple[simplified.Sets, list[Fact]]:
    """The same for z = Z = 0."""
    sets = simplified.name_sets(q)
    simplified.convergence(q)
    (listed,) = simplified.complete_list(q, sets)
    simplified.saddles(q, sets)
    halves = list(sets.minima.values())
    return sets, [listed, simplified.global_minima(q, halves, split(gt(q.v), *halves))]


def one_dimension_whole_space(problem: Problem) -> Derivation:
    proof = ProofScript(problem)
    one_dimension_landscape(proof)
    return derivation_of(proof)


def simplified_whole_space(problem: Problem) -> Derivation:
    proof = ProofScript(problem)
    simplified_landscape(quadratic_of(proof))
    return derivation_of(proof)
