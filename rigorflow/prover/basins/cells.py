"""The work on one cell of the plane. It depends on the cell and on the plan alone, whichever process does it."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Literal

from ...checker.core.context import Box
from ...runtime.deadline import checkpoint
from ..orbits.floats import as_floats
from ..orbits.rest import nearby_minimum
from ..orbits.runs import look_for_set, run_to_end, set_trap
from ..orbits.track import Track
from ..orbits.tube_field import TubeField

DEGREE = 3
ACCURACY = 36
MOST_PIECES = 120
SAMPLE_ACCURACY = 20
SAME_POINT = 1e-6

Position = tuple[float, ...]


@dataclass(frozen=True)
class Plan:
    """Cells end at the sets of the field's goals. Failing that, `ending` says what a nearby minimum is good for.

    With "walls", for nothing; with "traps", for the cell's own trap; with "wells", for a well that all cells share.
    """

    field: TubeField
    plane: tuple[int, int]
    ending: Literal["walls", "traps", "wells"]
    known: tuple[Position, ...] = ()  # the minima that have been tried for a well


@dataclass(frozen=True)
class Limits:
    """Where a cell's own trap puts its limits; and for the middle of the cell, the limit and its leaf."""

    box: Box
    loss: tuple[Fraction, Fraction]
    middle: Position
    leaf: Position


@dataclass(frozen=True)
class Outcome:
    tube: dict[str, object] | None = None
    limits: Limits | None = None
    minimum: Position | None = None  # one that has no well yet
    axis: int | None = None  # for a cell without a tube: the side that matters most, or None if no cut will help
    written_bytes: int = 0


def same_point(first: Position, second: Position) -> bool:
    return all(abs(a - b) <= SAME_POINT * max(1, abs(a)) for a, b in zip(first, second, strict=True))


def _run(plan: Plan, track: Track, earliest: float = 0.0) -> tuple[str | None, Position | None]:
    found: list[Position] = []

    def has_ended(track: Track) -> bool:
        if track.time >= earliest and look_for_set(track):
            return True
        is_convex = bool(track.pieces) and track.pieces[-1].rate < 0
        minimum = nearby_minimum(track) if is_convex and plan.ending != "walls" else None
        if minimum is None:
            return False
        if plan.ending == "traps":
            size = max(track.magnitude, track.first_magnitude, track.spread)
            return minimum.distance < 2 ** (size - 4) and set_trap(track, minimum, 20)
        position = tuple(minimum.point[:, 0].tolist())
        if not any(same_point(position, other) for other in plan.known):
            found.append(position)
        return bool(found)

    reason = run_to_end(track, MOST_PIECES, has_ended)
    if reason == "time":
        checkpoint()
    return reason, next(iter(found), None)


def _is_hopeless(plan: Plan, cell: Box) -> bool:
    """Whether not even single orbits from the cell can be followed to an end."""
    for first, second in [(1, 1), (2, 2), *product((0, 3), repeat=2)]:
        point = [low for low, _ in cell]
        for axis, thirds in zip(plan.plane, (first, second), strict=True):
            point[axis] += (cell[axis][1] - cell[axis][0]) * Fraction(thirds, 3)
        if _run(plan, Track(plan.field, tuple((value, value) for value in point), 0, SAMPLE_ACCURACY))[0] is None:
            return False
    return True


def _limits(track: Track) -> Limits | None:
    if track.trap is None or track.levels is None:
        return None
    end = track.trap.end
    middle = as_floats(end.curve, end.precision, end.shape)[:, 0].tolist()
    return Limits(end.box(), end.range_of(track.field.exact.loss)[0], tuple(middle), tuple(track.levels[:, 0].tolist()))


def examine(plan: Plan, task: tuple[Box, bool, float]) -> Outcome:
    """A doubtful cell that gets no tube is also asked whether smaller cells could do better.

    The cell is not expected to reach a set before the time `earliest`.
    """
    cell, doubtful, earliest = task
    track = Track(plan.field, cell, DEGREE, ACCURACY)
    reason, minimum = _run(plan, track, earliest)
    if minimum is not None:
        return Outcome(minimum=minimum)
    if reason is None:
        return Outcome(tube=track.witness(), limits=_limits(track), written_bytes=track.written_bytes)
    if doubtful and _is_hopeless(plan, cell):
        return Outcome()
    effects = [sum(abs(sum(series[parameter])) for series in track.now.curve) for parameter in (1, 2)]
    return Outcome(axis=sorted(plan.plane)[effects[1] > effects[0]])
