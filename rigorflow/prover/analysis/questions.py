"""The search of `analyze`: each question in turn, with the reason for each that stays open."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ...checker.barriers.traps import Escapes
from ...checker.core.step import Fact
from ...checker.core.wording import listed
from ...checker.dynamics import bounds
from ...checker.dynamics.sets import CriticalList
from ...checker.enclosures.minima import SpuriousMinimum
from ...checker.landscapes.ends import global_minimum
from ...errors import Undecided
from ...models.invariants import left_to_fix
from ...models.problem import Problem
from ...runtime.deadline import Stopped, stopped, unstoppable
from ..critical_points import list_critical_points
from ..derivation import Derivation
from .convergence import almost_all_converge, settle_convergence
from .final_loss import WORK, demand_numbers, prove_ends_below, prove_one_loss
from .landscape import Landscape
from .samples import Sample, sample_minima
from .symmetries import lies_on_continuum, orbit_dimension
from .traps import known_misses, prove_stays_above

DIGITS = 8
MOST_VARIABLES_LISTED_AT_ONCE = 3  # with more, a short search with no list comes first
# Each gives the facts that answer it, or raises `Undecided`.
QUESTIONS: tuple[Callable[[Landscape], Sequence[Fact]], ...] = (
    Landscape.almost_all,
    Landscape.minima,
)


@dataclass(frozen=True)
class Open:
    """Why convergence is undecided if it is, and why the other answers are."""

    reason: str | None = None
    notes: tuple[str, ...] = ()


def _demand_isolated(problem: Problem) -> None:
    """A list needs numbers, and a leaf that fixes every invariant. More of a leaf helps only with no other symmetry."""
    free = left_to_fix(problem)
    if problem.leaf and free and orbit_dimension(problem.system) > len(problem.leaf) + len(free):
        raise Undecided(
            "the loss has continuous symmetries that no leaf removes, so its critical points cannot be listed: "
            "give no value to an invariant, and the question is asked of the whole space"
        )
    demand_numbers(problem, free if problem.leaf else ())
    if free:
        raise Undecided(f"the critical points cannot be listed, since {listed(free)} may take any value")


def _from_the_list(derivation: Derivation) -> list[str]:
    """Claim what the critical points show. Gives the reasons for what they do not."""
    try:
        if not derivation.facts(CriticalList):
            _demand_isolated(derivation.problem)
        listing = list_critical_points(derivation, DIGITS)
        landscape = Landscape(derivation, listing.regions, listing.complete or str(listing.reason))
    except (Undecided, Stopped) as failure:
        return [str(failure)]
    notes = []
    for question in QUESTIONS:
        try:
            derivation.claim(*question(landscape))
        except (Undecided, Stopped) as failure:
            notes.append(str(failure))
    with suppress(Undecided, Stopped):
        derivation.claim(landscape.least_loss())
    return notes


def _from_second_order_points(derivation: Derivation, samples: Sequence[Sample], work: int = WORK) -> list[str]:
    try:
        one_loss = prove_one_loss(derivation, samples, work=work)
    except (Undecided, Stopped) as failure:
        return [str(failure)]
    with unstoppable():
        derivation.claim(one_loss, derivation.take(global_minimum, {}))
    return []


def _from_a_trap(derivation: Derivation) -> list[str]:
    """Show that an open set of starts misses the global minimum, unless a fact already does, or give the reason."""
    if not any(map(derivation.facts, (SpuriousMinimum, Escapes))):
        try:
            demand_numbers(derivation.problem)
            derivation.claim(prove_stays_above(derivation))
        except (Undecided, Stopped) as failure:
            return [str(failure)]
    return []


def _in_the_whole_space(derivation: Derivation) -> list[str]:
    """A list tells more than the loss alone, so it comes first where the minima seem to be isolated."""
    try:
        demand_numbers(derivation.problem)
        samples = sample_minima(derivation.context.system)
    except (Undecided, Stopped) as failure:
        return [str(failure)]
    listable = not (left_to_fix(derivation.problem) or lies_on_continuum(derivation.context.system, samples))
    list_first = listable and not any(sample.degenerate for sample in samples)
    costly = len(derivation.problem.system.variables) > MOST_VARIABLES_LISTED_AT_ONCE
    if list_first and costly and not _from_second_order_points(derivation, samples, WORK // 100):
        return []
    notes = _from_the_list(derivation) if list_first else []
    if list_first and not notes:
        return []
    if not (reasons := _from_second_order_points(derivation, samples)):
        return []
    missing = _from_a_trap(derivation)
    if listable and not list_first and not (notes := _from_the_list(derivation)):
        return []
    with suppress(Undecided, Stopped):
        derivation.claim(prove_ends_below(derivation, samples))
    if missing and not derivation.facts(SpuriousMinimum):
        return [*reasons, *missing, *notes]
    return notes or ["which ends are local minima is sought only from a list of isolated critical points"]


def _without_convergence(derivation: Derivation) -> list[str]:
    """Claim the negative answers, which need no bound."""
    if stopped():
        return []
    _from_the_list(derivation)
    missing = [] if derivation.problem.leaf else _from_a_trap(derivation)
    return ["that almost every orbit ends at a minimum, or that none is spurious, needs convergence", *missing]


def answer_questions(derivation: Derivation) -> Open:
    """Claim all that can be shown before the deadline."""
    for function in derivation.context.system.invariants.values():
        derivation.claim(derivation.take(bounds.invariant, {"function": function}, unchecked_from=[]))
    reason = settle_convergence(derivation)
    if derivation.problem.leaf:
        notes = _without_convergence(derivation) if reason else _from_the_list(derivation)
    else:
        notes = _in_the_whole_space(derivation) if almost_all_converge(derivation) else _without_convergence(derivation)
    with unstoppable():
        derivation.claim(*known_misses(derivation))
    return Open(reason, tuple(dict.fromkeys(notes)))
