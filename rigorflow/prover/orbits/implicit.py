"""Long pieces for stiff orbits: the polynomial with the least defect and jump, by the Gauss–Newton method.

Residuals come from the checker's fixed-point arithmetic and only corrections from floats, so any precision works.
"""

import math
from fractions import Fraction

import numpy as np

from ...checker.tubes.curves import GUARD_BITS, at_time
from ...checker.tubes.field import FieldAlong
from ...checker.tubes.series import Series
from ...checker.tubes.tube import Band, Tube
from ...runtime.deadline import checkpoint
from .floats import Array
from .numbers import log2, trimmed
from .pieces import Fitted, fit

MOST_UNKNOWNS = 1_200
SPARE_POWERS = 2


def hessian_series(along: FieldAlong, powers: int) -> Array:
    """The first coefficients of ∂²G(u(s, 0)), indexed by power, row and column."""
    size, unit = len(along.curve), 1 << along.precision
    hessian = np.zeros((powers, size, size))
    for i, row in enumerate(along.hessian):
        for j, series in enumerate(row):
            values = [value / unit for value in series[0][:powers]]
            hessian[: len(values), i, j] = hessian[: len(values), j, i] = values
    return hessian


def correction(inverse: Array, residual: list[list[int]]) -> list[list[int]]:
    """inverse · residual, to the leading bits, as multiples of the smallest coefficient that a curve can hold."""
    shift = max(0, max(abs(value) for row in residual for value in row).bit_length() - 200)
    leading = np.array([[value >> shift for value in row] for row in residual], dtype=float)
    changes = np.rint(np.ldexp(inverse @ leading, -GUARD_BITS)).tolist()
    return [[int(value) << shift + GUARD_BITS for value in row] for row in changes]


def _jacobian(along: FieldAlong, length: float, order: int) -> Array:
    """Of the defect's coefficients and then the jump, with respect to the curve's coefficients."""
    size, powers = len(along.curve), order + 1 + SPARE_POWERS
    hessian, blocks = hessian_series(along, powers), np.zeros((powers + 1, size, order + 1, size))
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


def _solve(tube: Tube, now: Band, length: Fraction, order: int, bits: int) -> list[Series] | None:
    precision, size = bits + GUARD_BITS, len(now.curve)
    start = [[(sum(part) << bits >> now.precision) << GUARD_BITS for part in series] for series in now.curve]
    curve, last = [[[value, *[0] * order] for value in row] for row in start], math.inf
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
        if change_bits >= last + (iteration < 2):
            return None
        last = change_bits
    return [[trimmed(part) for part in series] for series in curve]


@np.errstate(all="ignore")
def implicit_piece(
    tube: Tube, now: Band, length: Fraction, order: int, tolerance: float, hint: float
) -> tuple[Fitted | None, float]:
    """A piece of this length, if one is good enough; and log₂ of the factor by which to change the length."""
    if (order + 1) * len(now.curve) > MOST_UNKNOWNS:
        return None, -8
    here = hessian_series(tube.field_along(now.curve, now.precision), 1)[0]
    spectrum = np.linalg.eigvalsh(here)
    size = max(0, log2(max(sum(abs(sum(part)) for part in series) for series in now.curve)) - now.precision)
    bits = math.ceil(5 + size - tolerance + math.log2(1 + float(length) * max(1e-3, float(np.abs(spectrum).max()))))
    curve = _solve(tube, now, length, order, bits)
    fitted = fit(tube, now, curve, bits, length, hint) if curve else None
    if fitted is None:
        return None, -2
    # Both what the piece adds to the error, and what its rate gives away, must be small.
    rate, time = float(fitted.piece.rate), float(length)
    added = fitted.drift / max(Fraction(1), -fitted.piece.rate * length)
    if tube.shape.parameters:
        tolerance = max(tolerance, log2(now.error) - 1)
    room = (tolerance + 2 - log2(added)) / (order + 1)
    waste = (rate + float(spectrum[0])) * time / max(1, -rate * time)
    room = min(2, room, -math.log2(max(waste, 1e-3)) / 2)
    return (fitted, room - 0.15) if room >= 0 else (None, min(room - 0.15, -0.5))
