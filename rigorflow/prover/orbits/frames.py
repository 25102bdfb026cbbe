"""A frame that turns with a piece, for a rate that the Hessian's entries are too large to show.

The frame is a polynomial near (H + ν)^(−1/2), with ν a little above the rate. In it H + ν is nearly the identity.
"""

import math
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.polynomial.chebyshev import chebfit, chebpts1, chebvander

from ...checker.tubes.curves import GUARD_BITS
from ...checker.tubes.field import FieldAlong
from ...checker.tubes.series import Series, Shape
from ..numbers import short_above
from .floats import Array, as_curve

MOST_VARIABLES = 12  # the checker's work on a frame grows as the cube
MOST_TIMES = 32
FRAME_BITS = 52
NEGLIGIBLE_GROWTH = 0.02  # of the error, on one piece


def hessian_series(along: FieldAlong, powers: int) -> Array:
    """The first coefficients of ∂²G(u(s, ξ)), indexed by monomial, power, row and column."""
    size, unit = len(along.curve), 1 << along.precision
    hessian = np.zeros((len(along.shape.monomials), powers, size, size))
    for i, row in enumerate(along.hessian):
        for j, series in enumerate(row):
            for matrices, part in zip(hessian, series, strict=True):
                values = [value / unit for value in part[:powers]]
                matrices[: len(values), i, j] = matrices[: len(values), j, i] = values
    return hessian


@lru_cache(maxsize=16)
def _monomials_at_samples(shape: Shape) -> Array:
    count = 3 * len(shape.monomials) if shape.parameters else 1
    points = np.cos(np.pi * np.random.default_rng(0).random((count, shape.parameters)))
    return np.stack([points[:, list(monomial)].prod(axis=1) for monomial in shape.monomials], axis=1)


def _in_fixed_point(coefficients: Array, bits: int) -> tuple[Series, ...]:
    rough = min(bits, FRAME_BITS - math.frexp(np.abs(coefficients).max())[1])
    return tuple([[value << bits - rough for value in part] for part in s] for s in as_curve(coefficients, rough))


def _inverse_roots(values: Array, vectors: Array, margin: float) -> Array:
    """Of the matrices with these eigenvalues, of which the margin is the least."""
    soft = values.max(axis=(0, 1)) < 3 * margin
    if (values[..., ~soft] > 16 * margin).all():
        # Floats give small eigenvalues few digits. A cluster that stands apart needs none: one scale will do.
        values = np.where(soft, margin, values)
    roots: Array = (vectors / np.sqrt(values)[..., None, :]) @ vectors.swapaxes(-1, -2)
    return roots


def _fitted(samples: Array, monomials: Array, times: Array) -> Array:
    """A polynomial through the samples, indexed by row, column, monomial and power of s."""
    in_parameters = np.einsum("ma,atij->tijm", np.linalg.pinv(monomials), samples)
    series = chebfit(times, in_parameters.reshape(len(times), -1), len(times) - 1)
    # The checker sums absolute coefficients, which magnifies what is left out in the k-th term by (1 + √2)^k.
    sizes = np.abs(series).max(axis=1)
    left_out = (sizes[1:-1] + sizes[2:]) * (1 + math.sqrt(2)) ** np.arange(len(times) - 2)
    count = 1 + int(np.argmin(left_out))
    values = chebvander(times, count - 1) @ series[:count]
    powers = np.linalg.lstsq(np.vander(times, count, increasing=True), values, rcond=None)[0]
    return powers.T.reshape(*in_parameters.shape[1:], count)


def framed_rate(
    along: FieldAlong, radius: Fraction, length: Fraction | None, plain: Fraction, blur: Fraction
) -> tuple[Fraction, tuple[Series, ...]]:
    """A rate well below the plain one, with its frame, if one is found; else the plain one, with none.

    The blur is about what the radius adds to any rate.
    """
    size, order = len(along.curve), max(len(part) for series in along.curve for part in series)
    if size > MOST_VARIABLES:
        return plain, ()
    times, monomials = chebpts1(min(order + 4, MOST_TIMES)), _monomials_at_samples(along.shape)
    powers = max(len(part) for row in along.hessian for series in row for part in series)
    in_time = np.vander(times, powers, increasing=True)
    samples = np.einsum("am,tk,mkij->atij", monomials, in_time, hessian_series(along, powers), optimize=True)
    values, vectors = np.linalg.eigh(samples)
    least, most = float(values[..., 0].min()), float(values[..., 0].max())
    margin = max(NEGLIGIBLE_GROWTH / float(length) if length else 0, most - least, abs(least) / 8, size * float(blur))
    if not 0 < 3 * margin < plain + least:
        return plain, ()
    coefficients = _fitted(_inverse_roots(values - least + margin, vectors, margin), monomials, times)
    frame = _in_fixed_point(coefficients.reshape(size * size, *coefficients.shape[2:]), along.precision - GUARD_BITS)
    for share in (0.25, 1, 2):
        rate = short_above(Fraction(share * margin - least))
        if along.has_rate(rate, radius, frame):
            return rate, frame
    return plain, ()
