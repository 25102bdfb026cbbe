"""Whether gradient descent reaches a global minimum from almost every start."""

from contextlib import suppress

from ...checker.core.step import Fact
from ...checker.dynamics import bounds
from ...checker.dynamics.sets import GlobalMinima
from ...checker.enclosures.minima import SpuriousMinimum
from ...checker.iterates.ends import listed_minima
from ...checker.outcomes import rules
from ...errors import Undecided
from ...runtime.deadline import unstoppable
from ..analysis.landscape import Landscape
from ..analysis.questions import DIGITS
from ..critical_points import list_critical_points
from ..derivation import Derivation


def _from_a_list(derivation: Derivation) -> list[Fact]:
    listing = list_critical_points(derivation, DIGITS)
    landscape = Landscape(derivation, listing.regions, listing.complete or str(listing.reason))
    facts = landscape.minima()
    with unstoppable():
        if not isinstance(facts[-1], SpuriousMinimum):
            return [facts[-1], derivation.take(rules.no_spurious, {})]
        for region, described in landscape.spurious_minima():
            with suppress(Undecided):
                return [*described, derivation.take(rules.misses, {"set": region})]
    raise Undecided("some local minimum is not global, and it is not known whether the starts reach it")


def prove_outcome(derivation: Derivation) -> list[Fact]:
    """After `avoids-saddles`, the facts that answer the question. Raises `Undecided` with the reason if none do."""
    with unstoppable():
        if derivation.facts(GlobalMinima):
            return [derivation.take(listed_minima, {})]
        derivation.take(bounds.converges, {})
    if not derivation.context.system.invariants:
        return _from_a_list(derivation)
    raise Undecided("the critical points of the whole space are not isolated, so they have no list")
