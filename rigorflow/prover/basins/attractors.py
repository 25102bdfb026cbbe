"""The attractors of a user's loss, as sets M1, M2, … numbered by loss and then by position."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cmp_to_key

import numpy as np
from scipy.sparse.csgraph import connected_components

from ...checker.core.context import Box
from ...checker.core.step import Fact
from ...checker.tubes.orbits import rounded
from ...checker.tubes.tube import Piece, hull
from ..derivation import Derivation
from ..orbits.flow import Flow
from ..orbits.numbers import log2, short_above
from ..orbits.pieces import widened, written_piece
from ..orbits.rest import nearby_minimum, resting_piece
from ..orbits.track import Track
from .cells import Position

WELL_ACCURACY = 48
WELL_PLACES = 9
FAMILY_PLACES = 4


@dataclass(frozen=True)
class Attractor:
    """A box that holds it, the loss there, and for a single point the well about it."""

    box: Box
    loss: tuple[Fraction, Fraction]
    trap: Piece | None = field(default=None, compare=False)


def _order(first: Attractor, second: Attractor) -> int:
    """Values whose enclosures overlap count as equal."""
    for (a, b), (c, d) in zip((first.loss, *first.box), (second.loss, *second.box), strict=True):
        if b < c or d < a:
            return -1 if b < c else 1
    return (first.box > second.box) - (first.box < second.box)


def numbered(attractors: Sequence[Attractor]) -> dict[Attractor, str]:
    return {attractor: f"M{number}" for number, attractor in enumerate(sorted(attractors, key=cmp_to_key(_order)), 1)}


def well_at(flow: Flow, position: Position) -> Attractor | None:
    """The minimum near this position, with about the widest ball on which the checker finds the loss convex."""
    track = Track(flow, tuple((Fraction(value), Fraction(value)) for value in position), 0, WELL_ACCURACY)
    with np.errstate(all="ignore"):
        minimum = nearby_minimum(track)
        fitted = resting_piece(track, minimum, None, WELL_ACCURACY + 32) if minimum else None
    if minimum is None or fitted is None:
        return None
    trap, low, high = fitted.piece, log2(fitted.piece.radius), 40.0
    while high - low > 0.1:
        middle = (low + high) / 2
        wider = widened(track.tube, trap, short_above(Fraction(2**middle)))
        trap, low, high = (wider, middle, high) if wider.rate < -minimum.gap / 64 else (trap, low, middle)
    box = rounded(fitted.end.box(), max(WELL_PLACES, 3 + round(-0.3 * low)))
    if sum((b - a) ** 2 for a, b in box) > trap.radius**2:
        return None
    return Attractor(box, fitted.end.range_of(flow.field.loss)[0], trap)


def families(limits: Sequence[Box]) -> list[Attractor]:
    """For each cell, the family of minima to which it leads. Cells whose limits and losses overlap share one."""
    sides = np.array(limits, dtype=float).reshape(len(limits), -1, 2)
    touching = np.array([((sides[:, :, 0] <= own[:, 1]) & (own[:, 0] <= sides[:, :, 1])).all(axis=1) for own in sides])
    count, groups = connected_components(touching, directed=False)
    hulls = [hull(box for box, own in zip(limits, groups, strict=True) if own == group) for group in range(count)]
    found = [Attractor(rounded(box[:-1], FAMILY_PLACES), box[-1]) for box in hulls]
    return [found[group] for group in groups]


def introduce(derivation: Derivation, attractor: Attractor, label: str) -> list[Fact]:
    """Name the attractor's set, and prove its well if it has one."""
    derivation.apply("core.set", {"label": label, "critical": True, "box": attractor.box})
    if attractor.trap is None:
        return []
    return [derivation.apply("tubes.well", {"set": label, "trap": written_piece(attractor.trap)})]
