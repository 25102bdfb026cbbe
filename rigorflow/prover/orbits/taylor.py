"""Taylor series of an orbit: in machine floats while their 53 bits suffice, and in Arb beyond that.

An expansion is a series in t/unit. Its `sizes` are log₂ of each coefficient's size, and its `curve` is the series over
a fraction of the unit, in s from −1 to 1, rounded to so many bits.
"""

import math
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, repeat
from operator import mul

import numpy as np
from flint import arb, fmpz_poly

from ...checker.tubes.curves import GUARD_BITS, Values
from ...checker.tubes.field import Field
from ...checker.tubes.program import Product
from ...checker.tubes.series import Series
from ...checker.tubes.tube import Band
from ...exact.conversions import to_arb
from ...runtime.deadline import checkpoint
from ...runtime.precision import precision
from .floats import Array, FloatField, as_curve, as_floats
from .numbers import log2, trimmed


@lru_cache(maxsize=64)
def _centring(order: int) -> Array:
    """Takes a polynomial in (s + 1)/2 to one in s."""
    return np.array([[math.comb(k, j) / 2**k for j in range(order + 1)] for k in range(order + 1)])


class FloatExpansion:
    working_bits = 53

    def __init__(self, floats: FloatField, band: Band, levels: Array, order: int, unit: Fraction) -> None:
        start = as_floats(band.curve, band.precision, band.shape)
        self._series = floats.taylor(band.shape, start, levels, order, float(unit))
        self.sizes: list[float] = np.log2(np.abs(self._series).sum(axis=2).max(axis=1)).tolist()

    def curve(self, fraction: Fraction, bits: int) -> list[Series]:
        powers = float(fraction) ** np.arange(len(self._series))
        return as_curve(self._series.transpose(1, 2, 0) * powers @ _centring(len(powers) - 1), bits)


def _size(ball: arb) -> float:
    mantissa, exponent = map(int, ball.mid().man_exp())
    return log2(mantissa) + exponent


def _scaled(ball: arb, bits: int) -> int:
    mantissa, exponent = map(int, ball.mid().man_exp())
    return mantissa << exponent + bits if exponent + bits >= 0 else mantissa >> -exponent - bits


class ArbExpansion:
    """For a single orbit. Only the balls' midpoints are used: the checker bounds the error anew."""

    def __init__(self, field: Field, band: Band, levels: Values, order: int, unit: Fraction, working_bits: int) -> None:
        """The levels have the precision of the arithmetic."""
        self.working_bits = working_bits
        with precision(working_bits):
            inputs = [arb((sum(series[0]), -band.precision)) for series in band.curve]
            constants = [arb((sum(series[0]), -working_bits)) for series in levels[0]]
            operations = field.program.operations[: max(0, max(field.gradient) - len(inputs) - len(constants))]
            weights = [[] if isinstance(each, Product) else list(map(to_arb, each.coefficients)) for each in operations]
        self._series = [[value] for value in inputs]
        one, *padded = ([value, *[arb(0)] * order] for value in (arb(1), *constants))
        results: list[list[arb]] = [[] for _ in operations]
        nodes = [one, *self._series, *padded, *results]
        for power in range(order):
            checkpoint()
            with precision(working_bits):
                for operation, factors, result in zip(operations, weights, results, strict=True):
                    if isinstance(operation, Product):
                        result.append(sum(map(mul, nodes[operation.left], nodes[operation.right][power::-1])))
                    else:
                        result.append(sum(map(mul, factors, [nodes[node][power] for node in operation.nodes])))
                factor = to_arb(-unit / (power + 1))
                for series, node in zip(self._series, field.gradient, strict=True):
                    series.append((nodes[node][power] * factor).mid())
        self.sizes = [max(map(_size, balls)) for balls in zip(*self._series, strict=True)]

    def curve(self, fraction: Fraction, bits: int) -> list[Series]:
        spare, curve = len(self.sizes) + 8, []
        for series in self._series:
            checkpoint()
            with precision(self.working_bits):
                powers = accumulate(repeat(to_arb(fraction / 2)), mul, initial=arb(1))
                integers = [_scaled(ball * power, bits + spare) for ball, power in zip(series, powers, strict=False)]
            centred = fmpz_poly(integers)(fmpz_poly([1, 1])).coeffs()
            curve.append([trimmed([(int(value) + (1 << spare - 1)) >> spare << GUARD_BITS for value in centred])])
        return curve


Expansion = FloatExpansion | ArbExpansion
