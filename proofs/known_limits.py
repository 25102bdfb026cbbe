"""The walls of the two systems whose phase portraits are known, as ends for the tubes of `orbit` and `basins`."""

from dataclasses import replace
from fractions import Fraction

from rigorflow.builder import Proof, derivation_of
from rigorflow.checker.core.poly import Poly
from rigorflow.models.problem import Problem
from rigorflow.proofs import remark_4_3, remark_5_4, remark_5_4_convergence
from rigorflow.proofs.quadratic import quadratic_of
from rigorflow.prover.derivation import Derivation


def _scalar_walls(proof: Proof) -> None:
    remark_5_4_convergence.constants(proof)
    remark_5_4_convergence.convergence(proof)
    points = remark_5_4_convergence.name_critical_points(proof)
    remark_5_4_convergence.locate(proof, points)
    remark_5_4_convergence.complete_list(proof, points)
    remark_5_4.limits(proof, points)


def _simplified_walls(proof: Proof) -> None:
    quadratic = quadratic_of(proof)
    sets = remark_4_3.name_sets(quadratic)
    remark_4_3.convergence(quadratic)
    remark_4_3.locate(quadratic, sets)
    remark_4_3.complete_list(quadratic, sets)
    list(remark_4_3.walls(quadratic, sets, level=0))


WALLS = {"icl-1d": _scalar_walls, "icl-simplified": _simplified_walls}


def with_walls(problem: Problem) -> Derivation:
    """A derivation, for every leaf at once, that knows from where orbits reach each A."""
    proof = Proof(replace(problem, parameters={"kappa": Fraction(1)}, leaf={"kappa": Poly.symbol("kappa")}))
    WALLS[str((problem.model or {})["name"])](proof)
    return derivation_of(proof)
