"""The search of `analyze`: each question in turn, with the reason for each that stays open."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...checker.core.step import Fact
from ...checker.core.wording import listed
from ...checker.dynamics import bounds
from ...checker.dynamics.sets import CriticalList
from ...errors import Undecided
from ...models.invariants import left_to_fix
from ...runtime.deadline import Stopped, unstoppable
from ..critical_points import list_critical_points
from ..derivation import Derivation
from .bound import prove_bounded
from .landscape import Landscape

DIGITS = 8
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


def _landscape(derivation: Derivation) -> Landscape:
    problem = derivation.problem
    missing = list(dict.fromkeys([*problem.unset, *left_to_fix(problem)]))
    if missing and not derivation.facts(CriticalList):
        options = " ".join(f"--set {name}=VALUE" for name in missing)
        raise Undecided(f"a list of the critical points needs a number for {listed(missing)}: add {options}")
    listing = list_critical_points(derivation, DIGITS)
    return Landscape(derivation, listing.regions, listing.complete or str(listing.reason))


def _answer_the_rest(derivation: Derivation) -> tuple[str, ...]:
    """Claim what the critical points show. Gives the reasons for what they do not."""
    try:
        landscape = _landscape(derivation)
    except (Undecided, Stopped) as failure:
        return (str(failure),)
    notes = []
    for question in QUESTIONS:
        try:
            derivation.claim(*question(landscape))
        except (Undecided, Stopped) as failure:
            notes.append(str(failure))
    return tuple(dict.fromkeys(notes))


def answer_questions(derivation: Derivation) -> Open:
    """Claim all that can be shown before the deadline."""
    for function in derivation.context.system.invariants.values():
        derivation.claim(derivation.take(bounds.invariant, {"function": function}, unchecked_from=[]))
    try:
        bound = next(iter(derivation.facts(bounds.Bounded)), None) or prove_bounded(derivation)
    except (Undecided, Stopped) as failure:
        return Open(str(failure))
    with unstoppable():
        derivation.claim(bound, derivation.take(bounds.converges, {}))
    return Open(notes=_answer_the_rest(derivation))
