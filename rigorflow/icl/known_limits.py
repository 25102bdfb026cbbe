"""Where orbits end, by Remarks 4.3 and 5.4: the walls for `orbit` and `basins`, and all of it for `analyze`."""

from dataclasses import replace
from fractions import Fraction

from ..checker.core.poly import Poly
from ..models.problem import Problem
from ..prover.derivation import Derivation
from ..prover.script import ProofScript, derivation_of
from . import one_dimension, simplified
from .quadratic import quadratic_of

# Beyond this, the exact proof of the walls takes longer than the integration that it spares.
MOST_VARIABLES_FOR_WALLS = 17


def _on_every_leaf(problem: Problem) -> ProofScript:
    parameters = {**problem.parameters, "kappa": Fraction(1)}
    return ProofScript(replace(problem, parameters=parameters, leaf={"kappa": Poly.symbol("kappa")}))


def one_dimension_walls(problem: Problem) -> Derivation:
    proof = _on_every_leaf(problem)
    one_dimension.walls(proof)
    return derivation_of(proof)


def simplified_walls(problem: Problem) -> Derivation | None:
    if len(problem.system.variables) > MOST_VARIABLES_FOR_WALLS:
        return None
    proof = _on_every_leaf(problem)
    quadratic = quadratic_of(proof)
    sets = simplified.name_sets(quadratic)
    simplified.convergence(quadratic)
    simplified.locate(quadratic, sets)
    simplified.complete_list(quadratic, sets)
    list(simplified.walls(quadratic, sets, level=0))
    return derivation_of(proof)


def one_dimension_analysis(problem: Problem) -> Derivation:
    proof = ProofScript(problem) if problem.leaf else _on_every_leaf(problem)
    one_dimension.establish(proof)
    return derivation_of(proof)
