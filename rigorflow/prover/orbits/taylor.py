"""Taylor series of an orbit: in machine floats while their 53 bits suffice, and in Arb beyond that."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, repeat
from operator import mul
from typing import Any, Protocol

import numpy as np
from flint import arb, fmpz_poly

from ...checker.tubes.field import Field, Values
from ...checker.tubes.program import Product
from ...checker.tubes.series import Series
from ...checker.tubes.tube import GUARD_BITS, Band
from ...exact.conversions import to_arb
from ...runtime.deadline import checkpoint
from ...runtime.precision import precision
from .floats import Array, FloatField, as_curve, as_floats
from .numbers import log2, trimmed


class Expansion(Protocol):
    """A Taylor series in t/unit."""

    sizes: list[float]  # log₂ of each coefficient's size
    working_bits: int  # of the arithmetic

    def curve(self, fraction: Fraction, bits: int) -> list[Series]:
        """The series over this fraction of the unit, in s from −1 to 1, rounded to so many bits."""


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


def _scaled(ball: Any, bits: int) -> int:
    mantissa, exponent = map(int, ball.mid().man_exp())
    return mantissa << exponent + bits if exponent + bits >= 0 else mantissa >> -exponent - bits


class _Combination:
    def __init__(self, coefficients: Sequence[Fraction], terms: list[list[Any]]) -> None:
        self._terms = list(zip(map(to_arb, coefficients), terms, strict=True))
        self.values: list[Any] = []

    def extend(self, power: int) -> None:
        first, *others = [coefficient * term[power] for coefficient, term in self._terms]
        self.values.append(sum(others, first))


class _Convolution:
    def __init__(self, left: list[Any], right: list[Any]) -> None:
        self._left, self._right = left, right
        self.values: list[Any] = []

    def extend(self, power: int) -> None:
        self.values.append(sum(map(mul, self._left, self._right[power::-1])))


class ArbExpansion:
    """For a single orbit. Only the balls' midpoints are used: the checker bounds the error anew."""

    def __init__(self, field: Field, band: Band, levels: Values, order: int, unit: Fraction, working_bits: int) -> None:
        """The levels have the precision of the arithmetic."""
        self.working_bits = working_bits
        with precision(working_bits):
            given = [(series, band.precision) for series in band.curve]
            given += [(series, working_bits) for series in levels[0]]
            nodes = [[arb(1)], *([arb((sum(series[0]), -bits))] for series, bits in given)]
            self._series = nodes[1 : 1 + len(band.curve)]
            for constant in (nodes[0], *nodes[1 + len(band.curve) :]):
                constant += [arb(0)] * order
            steps: list[_Convolution | _Combination] = []
            for operation in field.program.operations[: max(0, max(field.gradient) + 1 - len(nodes))]:
                if isinstance(operation, Product):
                    steps.append(_Convolution(nodes[operation.left], nodes[operation.right]))
                else:
                    steps.append(_Combination(operation.coefficients, [nodes[node] for node in operation.nodes]))
                nodes.append(steps[-1].values)
        for power in range(order):
            checkpoint()
            with precision(working_bits):
                for step in steps:
                    step.extend(power)
                factor = to_arb(-unit / (power + 1))
                for series, node in zip(self._series, field.gradient, strict=True):
                    series.append((nodes[node][power] * factor).mid())
        self.sizes = [max(map(self._size, balls)) for balls in zip(*self._series, strict=True)]

    @staticmethod
    def _size(ball: Any) -> float:
        mantissa, exponent = map(int, ball.mid().man_exp())
        return log2(mantissa) + exponent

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
