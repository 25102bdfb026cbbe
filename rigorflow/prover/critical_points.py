"""The one way to a list of critical points: a built-in system's exact proof, elimination, or the general search."""

from contextlib import suppress

from ..checker.core.context import Box
from ..checker.dynamics.sets import CriticalList
from ..errors import Undecided
from ..runtime.deadline import unstoppable
from ..runtime.signals import abortable
from .built_in import BuiltIn
from .critical.listing import Listing
from .critical.restriction import restricted
from .critical.search import search
from .derivation import Derivation

# A loss file with fewer variables is left to the general search, which needs no hypothesis on the quadratic part.
FEWEST_TO_ELIMINATE = 6


def _already_listed(derivation: Derivation) -> Listing | None:
    """The list that an exact proof has put in the derivation. What that has claimed describes the sets."""
    listed = next((fact for fact in derivation.facts(CriticalList) if fact.on_leaf and fact.box is None), None)
    if listed is None:
        return None
    described = tuple(fact for fact in derivation.claimed if getattr(fact, "region", None) in listed.regions)
    derivation.withdraw(*described, listed)
    return Listing(derivation, listed.regions, described, listed)


def _by_exact_proof(derivation: Derivation, digits: int, built_in: BuiltIn | None) -> Listing | None:
    if built_in is not None:
        with abortable():
            derivation = built_in.critical_list(derivation.problem, digits) or derivation
    return _already_listed(derivation)


def _by_elimination(derivation: Derivation, digits: int) -> Listing | None:
    problem = derivation.problem
    if not problem.leaf or (problem.elimination is None and len(problem.system.variables) < FEWEST_TO_ELIMINATE):
        return None
    from .elimination import critical as elimination  # SciPy is slow to load

    with suppress(Undecided):
        # For a user's loss, the structure may be too weak a guide, and the general search may yet succeed.
        return elimination.search(derivation, digits, or_nothing=problem.elimination is None)
    return None


def list_critical_points(
    derivation: Derivation, digits: int, box: Box | None = None, built_in: BuiltIn | None = None
) -> Listing:
    """The critical points of the leaf, or of the whole space if there is none; in the box, if one is given.

    The steps join the derivation. With a box or a built-in system, the listing may come with another.
    """
    listing = _by_exact_proof(derivation, digits, built_in) or _by_elimination(derivation, digits)
    if listing is None:
        return search(derivation, digits, box)
    if box is None:
        return listing
    with unstoppable():
        in_box = restricted(listing, box)
    return in_box or search(Derivation(derivation.problem), digits, box)
