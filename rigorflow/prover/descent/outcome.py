"""Whether gradient descent reaches a global minimum from almost every start."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from ...checker.barriers.growth import StaysBounded
from ...checker.core.step import Fact
from ...checker.dynamics.bounds import Bounded
from ...checker.dynamics.sets import GlobalMinima
from ...checker.enclosures.minima import SpuriousMinimum
from ...checker.iterates.ends import listed_minima
from ...checker.landscapes.ends import global_minimum
from ...checker.outcomes import rules
from ...errors import Undecided
from ...runtime.deadline import unstoppable
from ..analysis.convergence import Bound, converges_by
from ..analysis.final_loss import prove_one_loss
from ..analysis.landscape import Landscape
from ..analysis.questions import DIGITS
from ..analysis.samples import Sample, sample_minima
from ..analysis.symmetries import lies_on_continuum
from ..critical_points import list_critical_points
from ..derivation import Derivation


def _from_a_list(derivation: Derivation) -> list[Fact]:
    listing = list_critical_points(derivation, DIGITS)
    landscape = Landscape(derivation, listing.regions, listing.complete or str(listing.reason))
    conclusion = landscape.minima()[-1]
    with unstoppable():
        if not isinstance(conclusion, SpuriousMinimum):
            return [conclusion, derivation.take(rules.no_spurious, {})]
        for region, facts in landscape.spurious_minima():
            with suppress(Undecided):
                return [*facts, derivation.take(rules.misses, {"set": region})]
    raise Undecided("some local minimum is not global, but none was shown to be one of the starts")


def _from_second_order_points(derivation: Derivation, samples: Sequence[Sample]) -> list[Fact]:
    # A flat saddle is avoided only because the flow keeps its invariants, and a step does not.
    one_loss = prove_one_loss(derivation, samples, flat_saddles=False)
    with unstoppable():
        derivation.take(global_minimum, {})
        return [one_loss, derivation.take(rules.second_order, {})]


def _searches(derivation: Derivation) -> list[Callable[[], list[Fact]]]:
    """The first gives up at once if samples end at different losses. Only a list can show that the answer is no."""
    system = derivation.context.system
    samples = sample_minima(system)
    searches: list[Callable[[], list[Fact]]] = [partial(_from_second_order_points, derivation, samples)]
    if not (system.invariants or lies_on_continuum(system, samples)):
        searches.append(partial(_from_a_list, derivation))
    return searches


def prove_outcome(derivation: Derivation) -> list[Fact]:
    """After `avoids-saddles`, the facts that answer the question. Raises `Undecided` with the reasons if none do."""
    with unstoppable():
        if derivation.facts(GlobalMinima):
            return [derivation.take(listed_minima, {})]
        bounds: list[Bound] = [*derivation.facts(Bounded), *derivation.facts(StaysBounded)]
        converges_by(derivation, bounds[0])
    reasons = []
    for search in _searches(derivation):
        try:
            return search()
        except Undecided as failure:
            if derivation.facts(SpuriousMinimum):
                raise
            reasons.append(str(failure))
    raise Undecided("; and ".join(reasons))
