"""Long pieces for stiff orbits: the polynomial with the least defect and jump, by the Gauss–Newton method.

Residuals come from the checker's fixed-point arithmetic and only corrections from floats, so any precision works.
"""

import math
from fractions import Fraction
from itertools import zip_longest

import numpy as np
from flint import fmpq_poly

from ...checker.tubes.curves import GUARD_BITS, at_time
from ...checker.tubes.field import FieldAlong
from ...checker.tubes.series import Series
from ...checker.tubes.tube import Band, Piece, Tube
from ...exact.conversions import to_fmpq
from ...runtime.deadline import checkpoint
from ..numbers import log2, trimmed
from .floats import Array
from .frames import hessian_series
from .pieces import Fitted, fit

MOST_UNKNOWNS = 1_200
SPARE_POWERS = 2
MOST_SETBACKS = 2  # rounds of Newton's method whose correction is no smaller than the last
MOST_GROWTH = 3  # log₂ of the ratio of one length to the last


def correction(inverse: Array, residual: list[list[int]]) -> list[list[int]]:
    """inverse · residual, to the leading bits, as multiples of the smallest coefficient that a curve can hold."""
    shift = max(0, max(abs(value) for row in residual for value in row).bit_length() - 200)
    leading = np.array([[value >> shift for value in row] for row in residual], dtype=float)
    changes = np.rint(np.ldexp(inverse @ leading, -GUARD_BITS)).tolist()
    return [[int(value) << shift + GUARD_BITS for value in row] for row in changes]


def _jacobian(along: FieldAlong, length: float, order: int) -> Array:
    """Of the defect's coefficients and then the jump, with respect to the curve's coefficients."""
    size, powers = len(along.curve), order + 1 + SPARE_POWERS
    hessian, blocks = hessian_series(along, powers)[0], np.zeros((powers + 1, size, order + 1, size))
    for power in range(order + 1):
        blocks[power:powers, :, power] = length * hessian[: powers - power]
        blocks[max(power - 1, 0), :, power] += 2 * power * np.eye(size)
        blocks[powers, :, power] = (-1) ** power * np.eye(size)
    return blocks.reshape((powers + 1) * size, -1)


def _residual(along: FieldAlong, start: list[list[int]], length: Fraction, order: int) -> list[list[int]]:
    def entry(position: list[int], force: list[int], power: int) -> int:
        speed, push = sum(position[power + 1 : power + 2]), sum(force[power : power + 1])
        return 2 * (power + 1) * speed + push * length.numerator // length.denominator

    defects = [
        [entry(position, force, power) for position, force in zip(series, forces, strict=True)]
        for power in range(order + 1 + SPARE_POWERS)
        for series, forces in zip(along.curve, along.gradient, strict=True)
    ]
    ends = zip(at_time(along.curve, -1), start, strict=True)
    return defects + [[part[0] - value for part, value in zip(series, row, strict=True)] for series, row in ends]


def _continued(last: Piece, length: Fraction, order: int, precision: int) -> list[Series]:
    """The last piece's polynomial on the next span of time, cut where its terms stop falling.

    In a curved valley Newton's method needs this: a straight guess leaves the valley, where the Hessian is far off.
    """
    ratio = length / (last.length or length)
    parts = [part for series in last.curve for part in series]
    sizes = [log2(max(map(abs, column))) for column in zip_longest(*parts, fillvalue=0)][: order + 1]
    count = 1 + min(range(len(sizes)), key=lambda k: max(sizes[k : k + 2]) + k * log2(1 + 2 * ratio), default=0)
    time = fmpq_poly([to_fmpq(1 + ratio), to_fmpq(ratio)])

    def moved(part: list[int]) -> list[int]:
        values = [int(value.floor()) for value in fmpq_poly(part[:count])(time).coeffs()]
        values = [value << precision >> last.precision + GUARD_BITS << GUARD_BITS for value in values]
        return values + [0] * (order + 1 - len(values))

    return [list(map(moved, series)) for series in last.curve]


def _solve(tube: Tube, now: Band, before: Piece, length: Fraction, order: int, bits: int) -> list[Series] | None:
    precision, size = bits + GUARD_BITS, len(now.curve)
    start = [[(sum(part) << bits >> now.precision) << GUARD_BITS for part in series] for series in now.curve]
    curve, last, setbacks = _continued(before, length, order, precision), math.inf, 0
    for iteration in range(12 + bits // 16):
        checkpoint()
        along = tube.field_along(curve, precision)
        jacobian = _jacobian(along, float(length), order)
        inverse = np.linalg.pinv(jacobian, rcond=1e-15)
        changes = correction(inverse, _residual(along, start, length, order))
        for index, row in enumerate(changes):
            for part, change in zip(curve[index % size], row, strict=True):
                part[index // size] -= change
        change_bits = max(abs(value) for row in changes for value in row).bit_length()
        if change_bits <= GUARD_BITS + 3 or (iteration and 2 * change_bits - last <= GUARD_BITS):
            break
        setbacks += change_bits >= last
        if setbacks > MOST_SETBACKS or change_bits > last + 16:
            return None
        last = change_bits
    return [[trimmed(part) for part in series] for series in curve]


@np.errstate(all="ignore")
def implicit_piece(
    tube: Tube, now: Band, before: Piece, length: Fraction, tolerance: float, hint: float, extra_bits: float
) -> tuple[Fitted | None, float]:
    """A piece of this length, if one is good enough; and log₂ of the factor by which to change the length."""
    here = hessian_series(tube.field_along(now.curve, now.precision), 1)[0, 0]
    spectrum, time = np.linalg.eigvalsh(here), float(length)
    size = max(0, log2(max(sum(abs(sum(part)) for part in series) for series in now.curve)) - now.precision)
    # The defect holds the curve's own error times the largest eigenvalue.
    depth = size - tolerance + math.log2(1 + time * float(np.abs(spectrum).max()))
    order = math.ceil(0.2 * depth) + 2
    # Rounding must stay so far below the tolerance that the length is seen to have room to grow.
    bits = math.ceil(depth + 2 + order / 2 + max(0, math.log2(time) - 10) + extra_bits)
    if (order + 1) * len(now.curve) > MOST_UNKNOWNS:
        return None, -8
    curve = _solve(tube, now, before, length, order, bits)
    fitted = fit(tube, now, curve, bits, length, hint) if curve else None
    if fitted is None:
        return None, -2
    # Both what the piece adds to the error, and what its rate gives away, must be small.
    rate = float(fitted.piece.rate)
    added = fitted.drift / max(Fraction(1), -fitted.piece.rate * length)
    if tube.shape.parameters:
        tolerance = max(tolerance, log2(now.error) - 1)
    room = (tolerance + 2 - log2(added)) / (order + 1)
    used = max(len(part) for series in fitted.piece.curve for part in series)
    if room > 0:
        # If the last coefficients are 0, the defect is mere rounding, and says nothing of the length.
        room = max(room, depth / max(used, 1) - depth / order)
    waste = (rate + float(spectrum[0])) * time / max(1, -rate * time)
    room = min(MOST_GROWTH, room, -math.log2(max(waste, 1e-3)) / 2)
    return (fitted, room - 0.15) if room >= 0 else (None, min(room - 0.15, -0.5))
