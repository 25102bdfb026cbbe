"""The search of `analyze`: each question in turn, with the reason for each that stays open."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ...checker.core.step import Fact
from ...checker.core.wording import listed
from ...checker.dynamics import bounds
from ...checker.dynamics.sets import CriticalList
from ...errors import Undecided
from ...models.invariants import left_to_fix
from ...runtime.deadline import Stopped, unstoppable
from ...runtime.workers import Workers
from ..critical.search import search
from ..derivation import Derivation
from ..elimination import critical as elimination
from .bound import prove_bounded
from .landscape import Landscape

F = TypeVar("F", bound=Fact)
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


@dataclass(frozen=True)
class Start:
    """A derivation, with what the exact proofs about a built-in system have put in it."""

    derivation: Derivation
    facts: Sequence[Fact | None] = ()

    def find(self, kind: type[F]) -> F | None:
        return next((fact for fact in self.facts if isinstance(fact, kind)), None)


def _landscape(start: Start) -> Landscape:
    derivation, problem = start.derivation, start.derivation.problem
    if exact := start.find(CriticalList):
        return Landscape(derivation, exact.regions, exact)
    if missing := list(dict.fromkeys([*problem.unset, *left_to_fix(problem)])):
        options = " ".join(f"--set {name}=VALUE" for name in missing)
        raise Undecided(f"a list of the critical points needs a number for {listed(missing)}: add {options}")
    by_elimination = problem.leaf and elimination.applies(problem)
    found = (elimination.search if by_elimination else search)(derivation, DIGITS, claim=False, workers=Workers())
    if isinstance(found.listed, CriticalList) and found.reason is None:
        return Landscape(derivation, found.listed.regions, found.listed)
    return Landscape(derivation, [point.region for point in found.points], str(found.reason))


def _answer_the_rest(start: Start) -> tuple[str, ...]:
    """Claim what the critical points show. Gives the reasons for what they do not."""
    try:
        landscape = _landscape(start)
    except (Undecided, Stopped) as failure:
        return (str(failure),)
    notes = []
    for question in QUESTIONS:
        try:
            start.derivation.claim(*question(landscape))
        except (Undecided, Stopped) as failure:
            notes.append(str(failure))
    return tuple(dict.fromkeys(notes))


def answer_questions(start: Start) -> Open:
    """Claim all that can be shown before the deadline."""
    derivation = start.derivation
    for function in derivation.context.system.invariants.values():
        derivation.claim(derivation.take(bounds.invariant, {"function": function}, unchecked_from=[]))
    try:
        bound = start.find(bounds.Bounded) or prove_bounded(derivation)
    except (Undecided, Stopped) as failure:
        return Open(str(failure))
    with unstoppable():
        derivation.claim(bound, derivation.take(bounds.converges, {}))
    return Open(notes=_answer_the_rest(start))
