"""The step `tubes.orbit`, from the tubes that a search has found."""

import math
from contextlib import nullcontext
from fractions import Fraction
from typing import TypeVar

from ...checker.core.context import Box
from ...checker.core.limits import Refusal
from ...checker.core.step import Clause, Fact
from ...checker.dynamics.bounds import Bounded
from ...checker.dynamics.sets import Level, Point
from ...checker.dynamics.walls import Ends
from ...checker.enclosures.intervals import ZERO, over
from ...checker.tubes.goals import Goals, leaves_of, named_signs
from ...checker.tubes.orbits import Request, enclose_constants
from ...errors import Undecided
from ...runtime.deadline import Deadline, unstoppable, within
from ..derivation import Derivation
from ..ledger import written
from .tube_field import TubeField, balanced_weight
from .numbers import log2, short_above
from .search import Found, find_tubes

F = TypeVar("F", bound=Fact)

BOUND_DIGITS = 6
SLICES = (1, 8, 64, 512)


def facts_of(derivation: Derivation, kind: type[F]) -> list[F]:
    return [entry.fact for entry in derivation.entries if isinstance(entry.fact, kind) and not entry.case]


def tube_field_of(derivation: Derivation, start: Box, with_goals: bool) -> TubeField:
    context = derivation.context
    ends = facts_of(derivation, Ends) if with_goals else []
    goals = Goals(context, leaves_of(context, start), ends) if ends else None
    return TubeField(context.system, balanced_weight(context.system, start), goals)


def facts_about(derivation: Derivation, label: str) -> list[Fact]:
    """From where orbits reach the set, and that it has the signs which its label gives."""
    context = derivation.context
    members, signs = context.members(context.regions[label]), named_signs(label, context.system.variables)
    ends = [fact for fact in facts_of(derivation, Ends) if fact.region.label == label]
    return [*ends, *(derivation.lemma(Clause(members, (sign,))) for sign in signs if sign not in members)]


def _reach(derivation: Derivation, request: Request, found: Found, bounded: Bounded) -> Fraction:
    ends = [track.trap.end if track.trap else track.now for track in found.tracks]
    loss = max(band.range_of(found.tracks[0].field.exact.loss)[0][1] for band in ends)
    ((_, most),) = enclose_constants(derivation.context, request, [bounded.offset + bounded.slope * loss], 1, 64)
    exponent = log2(most) / (2 * bounded.power)
    return short_above(Fraction(2 ** (exponent % 1) * (1 + 1e-6)) * Fraction(2) ** math.floor(exponent), 4)


def _slices(derivation: Derivation, request: Request, point: Point) -> int | None:
    """Into how many parts to cut the range of leaves, for the set's position to be enclosed well."""
    position, best = list(derivation.context.system.at(point.position).values()) if point.position else [], None
    for slices in SLICES if request.radius else SLICES[:1]:
        try:
            box = enclose_constants(derivation.context, request, position, slices, 4 * request.digits + 256)
        except Refusal:
            continue
        width = sum(high - low for low, high in box)
        if best is not None and 10 * width >= 9 * best[0]:
            break
        best = width, slices
    return best[1] if best else None


def _limit_premises(derivation: Derivation, request: Request, found: Found) -> tuple[list[Fact], dict[str, object]]:
    """What is known of the set at which the tubes end, and the part of the witness that goes with it."""
    if found.stopped:
        return [], {"stopped": found.stopped}
    label, witness = found.tracks[0].label, dict[str, object]()
    if label is None:
        return [], witness
    region = derivation.context.regions[label]
    known = facts_about(derivation, label)
    known += (fact for fact in facts_of(derivation, Level) if fact.region == region)
    for point in facts_of(derivation, Point):
        if point.region == region and (slices := _slices(derivation, request, point)):
            known.append(point)
            witness["slices"] = slices
    if not all(track.trap for track in found.tracks):
        bounded = facts_of(derivation, Bounded)[0]
        known.append(bounded)
        witness["reach"] = written(_reach(derivation, request, found, bounded))
    return known, witness


def _is_critical(derivation: Derivation, request: Request) -> bool:
    system = derivation.context.system
    values = over(system.variables, request.box)
    return not request.radius and all(values(system.loss.derivative(name)) == ZERO for name in system.variables)


def prove_orbit(derivation: Derivation, request: Request, places: int | None = None) -> int:
    """Take the step that encloses the orbits as far as they can be followed, and give its number.

    It uses the derivation's `Ends` facts, if there are any. `places` is for the bound.
    """
    asked = {"from": request.centre, "radius": request.radius or None, "until": request.until, "digits": request.digits}
    witness = {key: written(value) for key, value in asked.items() if value is not None}
    critical = _is_critical(derivation, request)
    if critical and request.until is not None:
        return derivation.defer("tubes.rest", witness)
    try:
        field = tube_field_of(derivation, request.box, with_goals=request.until is None)
    except Refusal as refusal:
        raise Undecided(str(refusal)) from None
    # From a critical point, only a minimum is worth a search: a trap or a set about it says more than `rest` does.
    with within(Deadline.after(0)) if critical else nullcontext():
        found = find_tubes(field, request)
    if critical and found.stopped:
        return derivation.defer("tubes.rest", witness)
    with unstoppable():
        premises, extra = _limit_premises(derivation, request, found)
    if found.stopped:
        for track in found.tracks:
            track.label = track.trap = None
    if places is None:
        size = max(max(track.first_magnitude, track.magnitude, track.spread) for track in found.tracks)
        places = min(BOUND_DIGITS + math.ceil(min(max(-size * math.log10(2), 0), 2_000)), 2_000)
    cover = [entry if isinstance(entry, int) else entry.witness() for entry in found.cover]
    witness |= {"places": places, **extra, "weight": written(field.weight), "cover": cover}
    return derivation.defer("tubes.orbit", witness, premises)
