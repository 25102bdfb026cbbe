"""Pieces that stand still at a minimum of G: traps, and the long ends of finite orbits."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ...checker.tubes.curves import GUARD_BITS
from ..numbers import log2
from .floats import Array, as_curve, as_floats
from .frames import hessian_series
from .implicit import correction
from .pieces import Fitted, fit
from .track import FLOAT_BITS, Track


@dataclass(frozen=True)
class Minimum:
    point: Array  # as a polynomial in ξ
    hessian: Array
    gap: float  # its least eigenvalue
    distance: float  # from the end of the track


def nearby_minimum(track: Track) -> Minimum | None:
    """The minimum that Newton's method finds from the end of the track, if G is convex on the way."""
    floats, shape, levels = track.field.floats, track.tube.shape, track.levels
    if levels is None or not track.in_float_range:
        return None
    start = point = as_floats(track.now.curve, track.now.precision, shape)
    for _ in range(12):
        hessian = floats.hessian(point, levels)
        # With 1 on its diagonal, a Hessian is not taken for singular merely because the variables' scales differ.
        scales = np.sqrt(np.abs(np.diag(hessian))) + np.finfo(float).tiny ** 0.5
        balanced = hessian / np.outer(scales, scales)
        regularity = float(np.linalg.eigvalsh(balanced)[0]) if np.isfinite(balanced).all() else 0.0
        if not regularity > 1e-13:
            return None
        change = np.linalg.solve(hessian, floats.gradient(shape, point, levels))
        point = point - change
        if np.abs(change).max() <= max(1e-11, 1e-15 / regularity) * max(1, np.abs(point).max()):
            gap = 1 / float(np.linalg.norm(np.linalg.inv(hessian), 2))
            return Minimum(point, hessian, gap, float(np.linalg.norm(np.abs(point - start).sum(axis=1))))
    return None


def resting_piece(track: Track, minimum: Minimum, length: Fraction | None, accuracy: int) -> Fitted | None:
    """A piece that stands at the minimum, placed to so many bits, for this long or for ever."""
    conditioning = math.log2(max(np.abs(minimum.hessian).max(), 1) / min(minimum.gap, 1))
    # Fixed point holds few digits of a small coefficient, which shows where it multiplies a large power.
    bits = accuracy + 4 + math.ceil(conditioning + (track.field.slowness if track.magnitude > 1 else 0))
    rough = min(bits, 60)
    curve = [[[sum(part) << bits - rough] for part in s] for s in as_curve(minimum.point[:, :, None], rough)]
    # Newton's method in fixed point, with the Hessian in floats: each round gains up to forty bits.
    # In a stiff valley the Hessian changes much over the last digits, so it is taken anew each time.
    for _ in range(2 + bits // 10 if bits > FLOAT_BITS - max(track.magnitude, 0) else 0):
        along = track.tube.field_along(curve, bits + GUARD_BITS)
        inverse = np.linalg.inv(hessian_series(along, 1)[0, 0])
        changes = correction(inverse, [[sum(part) for part in series] for series in along.gradient])
        if max(log2(change) for row in changes for change in row) > along.precision + track.scale:
            return None
        for series, row in zip(curve, changes, strict=True):
            for part, change in zip(series, row, strict=True):
                part[0] -= change
        if all(abs(change) <= 4 << GUARD_BITS for row in changes for change in row):
            break
    return fit(track.tube, track.now, curve, bits, length, -minimum.gap)
