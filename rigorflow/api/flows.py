"""What `orbit` and `basins` share: the system, what is known of its limits, and the files that they write."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..checker.core.context import Box
from ..checker.present.terminal import printable
from ..errors import InputError, Undecided
from ..files import PathLike, check_writable
from ..models.invariants import find_invariants, with_invariants
from ..models.problem import Problem
from ..prover.derivation import Derivation

FIGURE_FORMATS = ("png", "pdf", "svg")
WITH_WALLS = ("icl-1d", "icl-simplified")
MOST_VARIABLES = 100
LARGEST_START = 10**60
# Beyond this, the exact proof of the walls takes longer than the integration that it spares.
MOST_VARIABLES_FOR_WALLS = 17


def check_outputs(out: PathLike | None, plot: PathLike | None) -> None:
    paths = [check_writable(path) for path in (out, plot) if path is not None]
    if plot is not None and Path(plot).suffix.lower()[1:] not in FIGURE_FORMATS:
        raise InputError(f"a plot's file must end in .png, .pdf or .svg, not '{printable(Path(plot).name)}'")
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("the certificate and the plot need different files")


def check_size(box: Box) -> None:
    if any(abs(end) > LARGEST_START for side in box for end in side):
        raise InputError("a box of starts must lie within 10^60 of the origin; rescale the variables")


def derivation_for(problem: Problem, to_limits: bool) -> Derivation:
    """A derivation about every leaf, with all the invariants that can be found; for limits, with any known walls."""
    size = len(problem.system.variables)
    if size > MOST_VARIABLES:
        raise InputError(f"orbits can be enclosed for at most {MOST_VARIABLES} variables, and this system has {size}")
    problem = replace(problem, leaf={})
    if problem.model is None:
        return Derivation(with_invariants(problem, find_invariants(problem)))
    if to_limits and problem.model["name"] in WITH_WALLS and size <= MOST_VARIABLES_FOR_WALLS:
        from ..proofs import known_limits

        with suppress(Undecided):
            return known_limits.with_walls(problem)
    return Derivation(problem)
