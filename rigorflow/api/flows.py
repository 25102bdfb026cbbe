"""What `orbit` and `basins` share: the system, and what is known of its limits."""

from contextlib import suppress
from dataclasses import replace

from ..errors import InputError, Undecided
from ..models.invariants import find_invariants, with_invariants
from ..models.problem import Problem
from ..prover.derivation import Derivation
from ..runtime.deadline import Stopped

WITH_WALLS = ("icl-1d", "icl-simplified")
MOST_VARIABLES = 100
# Beyond this, the exact proof of the walls takes longer than the integration that it spares.
MOST_VARIABLES_FOR_WALLS = 17


def derivation_for(problem: Problem, to_limits: bool) -> Derivation:
    """A derivation about every leaf, with all the invariants that can be found; for limits, with any known walls."""
    size = len(problem.system.variables)
    if size > MOST_VARIABLES:
        raise InputError(f"orbits can be enclosed for at most {MOST_VARIABLES} variables, and this system has {size}")
    problem = replace(problem, leaf={})
    if problem.model is None:
        with suppress(Stopped):
            problem = with_invariants(problem, find_invariants(problem))
        return Derivation(problem)
    if to_limits and problem.model["name"] in WITH_WALLS and size <= MOST_VARIABLES_FOR_WALLS:
        from ..proofs import known_limits

        with suppress(Undecided, Stopped):
            return known_limits.with_walls(problem)
    return Derivation(problem)
