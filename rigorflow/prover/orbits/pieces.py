"""From a curve to a piece that the checker accepts: a radius and a rate that fit each other."""

import math
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ...checker.core.limits import Refusal
from ...checker.core.syntax import write_number
from ...checker.core.wording import exact
from ...checker.tubes.curves import GUARD_BITS, at_time
from ...checker.tubes.field import FieldAlong
from ...checker.tubes.series import Series
from ...checker.tubes.tube import Band, Piece, Tube, final_error
from ..numbers import clipped, log2, short_above
from .frames import framed_rate

ATTEMPTS = 5
STIFF_BITS = 6
# Below this, an error is too small to change the rate, so the radius may be generous.
NEGLIGIBLE = Fraction(1, 10**7)


@dataclass(frozen=True)
class Fitted:
    piece: Piece
    end: Band
    drift: Fraction
    blur: Fraction = Fraction(0)  # for a stiff piece: about what its radius adds to its rate
    stiffness: float = 0.0


def least_rate(along: FieldAlong, radius: Fraction) -> Fraction:
    size, unit = len(along.curve), 1 << along.precision
    padded = [[row + [0] * (size - len(row)) for row in rows] for rows in along.lower_hessians(radius)]
    spectra = np.linalg.eigvalsh((np.array(padded, dtype=object) / unit).astype(float))
    rate = 1e-14 * size * float(np.abs(spectra).max()) - float(spectra[:, 0].min())
    return short_above(Fraction(rate) + Fraction(2, unit))


def fit(
    tube: Tube, before: Band, curve: list[Series], bits: int, length: Fraction | None, hint: float
) -> Fitted | None:
    """The hint is a guess at the rate. With no length, the piece is a trap."""
    # A curve that goes too far may make a high power too large for floats, or for the checker.
    with suppress(OverflowError, Refusal):
        return _fit(tube, before, curve, bits, length, hint)
    return None


def _stiffness(along: FieldAlong, length: Fraction | None, hint: float) -> float:
    """log₂ of the length in units of the fastest time scale. For a trap, of a 64th of the slowest one."""
    largest = max(abs(row[-1][0][0]) for row in along.hessian)
    time = log2(length) if length else -log2(hint) - 6
    return log2(largest) - along.precision + time


def _fit(
    tube: Tube, before: Band, curve: list[Series], bits: int, length: Fraction | None, hint: float
) -> Fitted | None:
    precision = bits + GUARD_BITS
    first = before.error_about(at_time(curve, -1), precision)
    along = tube.field_along(curve, precision)
    drift = along.drift(length or Fraction(1))
    if length is None:
        needed = max(first, drift / Fraction(-hint)) if hint < 0 else first
    else:
        exponent = Fraction(hint) * length
        needed = (first + drift / max(Fraction(1), -exponent)) * Fraction(math.exp(max(clipped(exponent, 8), 0)))
    stiffness = _stiffness(along, length, hint)
    stiff = stiffness > STIFF_BITS
    generous = needed < NEGLIGIBLE and not stiff
    for _ in range(ATTEMPTS):
        radius = short_above(needed * (8 if generous else Fraction(11, 10)), 2)
        rate, blur = least_rate(along, radius), Fraction(0)
        piece = Piece(length, precision, curve, radius, rate)
        if stiff:
            blur = Fraction(max(map(max, along.hessian_errors(radius))), 1 << precision)
            piece = Piece(length, precision, curve, radius, *framed_rate(along, radius, length, rate, blur))
        if piece.rate >= 0 if length is None else piece.rate * length > 64:
            break
        needed = final_error(first, drift, piece)
        if needed < radius:
            return Fitted(piece, Band(tube.shape, at_time(curve, 1), precision, needed), drift, blur, stiffness)
    return None


def _written(series: Series) -> str:
    return ";".join(" ".join([f"{value >> GUARD_BITS:x}" for value in part]) for part in series)


def written_piece(piece: Piece) -> dict[str, object]:
    length = {} if piece.length is None else {"length": write_number(piece.length)}
    numbers = {"bits": piece.precision - GUARD_BITS, "radius": exact(piece.radius), "rate": exact(piece.rate)}
    frame = {"frame": list(map(_written, piece.frame))} if piece.frame else {}
    return {**length, **numbers, "curve": list(map(_written, piece.curve)), **frame}
