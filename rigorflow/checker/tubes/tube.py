"""A tube: the orbit from the start with parameters ξ stays near a piecewise polynomial curve u(t, ξ)."""

import re
from dataclasses import dataclass
from fractions import Fraction

from ..core.context import Box
from ..core.limits import demand, spend
from ..core.poly import pay_for_number, size_in_bits
from ..core.reader import Fields, as_integer, as_number, as_text
from ..enclosures.intervals import Interval
from .field import Field, FieldAlong, Functions, Values, euclidean, units_above
from .series import Series, Shape, shape_of

GUARD_BITS = 12
MOST_BITS = 16_000
MOST_ORDER = 2_000
MOST_DIRECTIONS = 6
COEFFICIENT = re.compile(r"-?[0-9a-f]{1,8000}")


@dataclass(frozen=True)
class Piece:
    """A curve with a tube about it. A trap is a piece without a length: it stands still, and lasts for ever."""

    length: Fraction | None
    precision: int
    curve: list[Series]
    radius: Fraction
    rate: Fraction


def _read_series(value: object, shape: Shape) -> Series:
    text = as_text(value)
    spend(len(text) // 16 + len(shape.monomials))
    parts = [part.split(" ") if part else [] for part in text.split(";")]
    demand(len(parts) == len(shape.monomials), "a coordinate needs one part for each monomial")
    demand(max(map(len, parts)) <= MOST_ORDER, f"a curve is past the limit of {MOST_ORDER} coefficients")
    demand(all(all(map(COEFFICIENT.fullmatch, part)) for part in parts), "a coefficient is not a hexadecimal integer")
    return [[int(word, 16) << GUARD_BITS for word in part] for part in parts]


def read_piece(value: object, shape: Shape, dimension: int, lasting: bool = False) -> Piece:
    fields = Fields(value)
    length = None if lasting else fields.take("length", as_number)
    bits = fields.take("bits", as_integer)
    radius, rate = fields.take("radius", as_number), fields.take("rate", as_number)
    curve = list(fields.each("curve", lambda text: _read_series(text, shape)))
    fields.finish()
    demand(length is None or length > 0, "a length must be positive")
    demand(0 <= bits <= MOST_BITS, f"the bits must be from 0 to {MOST_BITS}")
    demand(len(curve) == dimension, "a curve needs one coordinate for each variable")
    return Piece(length, bits + GUARD_BITS, curve, radius, rate)


def growth(exponent: Fraction) -> tuple[Fraction, Fraction]:
    """Upper bounds on exp(z) and on (exp(z) − 1)/z, from exp(z) ≤ (1 − z/1024)^−1024 and from convexity."""
    demand(exponent <= 512, "rate times length is past the limit of 512")
    scale = 1024 * exponent.denominator
    power = (scale << 64) // (scale - exponent.numerator) + 1
    for _ in range(10):
        power = (power * power >> 64) + 1
    return Fraction(power, 1 << 64), -1 / exponent if exponent < -2 else Fraction(power + (1 << 64), 1 << 65)


def final_error(first: Fraction, drift: Fraction, piece: Piece) -> Fraction:
    """The error at the end of a piece. The drift bounds the defect times the length, or a trap's defect itself."""
    if piece.length is None:
        demand(piece.rate < 0, "the rate of a trap must be negative")
        last = drift / -piece.rate
    else:
        carried, added = growth(piece.rate * piece.length)
        last = first * carried + drift * added
    return Fraction(units_above(last, piece.precision), 1 << piece.precision)


def at_time(curve: list[Series], end: int) -> list[Series]:
    """The curve at s = −1 or s = 1."""
    return [[[sum(part[::2]) + end * sum(part[1::2])] for part in series] for series in curve]


def _range_in_time(coefficients: list[int]) -> tuple[int, int]:
    """From the ends if the slope keeps its sign; else from 17 samples and a bound on the second derivative."""
    slopes = [power * abs(value) for power, value in enumerate(coefficients)]
    if 2 * sum(slopes[1:2]) >= sum(slopes):
        middle, half = sum(coefficients[::2]), abs(sum(coefficients[1::2]))
        return middle - half, middle + half
    spend(2 * len(slopes) * (1 + max(slopes).bit_length() // 1000))
    samples = []
    for eighth in range(-8, 9):
        total = 0
        for value in reversed(coefficients):
            total = (total * eighth >> 3) + value
        samples.append(total)
    slack = sum((power - 1) * slope for power, slope in enumerate(slopes)) // 512 + 1 + len(slopes)
    return min(samples) - slack, max(samples) + slack


def enclosures(shape: Shape, values: Values, precision: int) -> tuple[Interval, ...]:
    sides = []
    for series, error in zip(*values, strict=True):
        spend(8 + 2 * len(series))
        low, high = _range_in_time(series[0])
        middle, _, rest = shape.split([[], *series[1:]], 0) if shape.parameters else (0, [], 0)
        low, high = low + middle - rest - error, high + middle + rest + error
        sides.append(Interval(Fraction(low, 1 << precision), Fraction(high, 1 << precision)))
    return tuple(sides)


@dataclass(frozen=True)
class Band:
    """The points within `error`, in the Euclidean norm, of a curve."""

    shape: Shape
    curve: list[Series]
    precision: int
    error: Fraction

    def values(self) -> Values:
        return self.curve, [units_above(self.error, self.precision)] * len(self.curve)

    def box(self) -> tuple[Interval, ...]:
        return enclosures(self.shape, self.values(), self.precision)

    def range_of(self, functions: Functions) -> tuple[Interval, ...]:
        return enclosures(self.shape, functions.on(self.shape, *self.values(), self.precision), self.precision)

    def error_about(self, curve: list[Series], precision: int) -> Fraction:
        """The error of the same points about another curve. Neither curve may depend on time."""
        gaps = (
            sum(abs((sum(a) << precision) - (sum(b) << self.precision)) for a, b in zip(old, new, strict=True))
            for old, new in zip(self.curve, curve, strict=True)
        )
        return self.error + Fraction(euclidean(gaps), 1 << (precision + self.precision))


class Tube:
    """The orbits from a box. Its sides that are not points are middle + ξ·half, or count as error at degree 0."""

    def __init__(self, field: Field, start: Box, degree: int, directions: int) -> None:
        demand(0 <= directions <= MOST_DIRECTIONS, f"the directions must be from 0 to {MOST_DIRECTIONS}")
        self.field, self.start, self.directions = field, start, directions
        self.shape = shape_of(sum(low < high for low, high in start), degree)
        self._levels: dict[int, Values] = {}

    def _start_values(self, precision: int) -> Values:
        curve, errors, parameter = [], [], 0
        for low, high in self.start:
            pay_for_number(size_in_bits(low) + size_in_bits(high) + precision)
            spend(10)
            curve.append(self.shape.constant(units_above((low + high) / 2, precision)))
            half = units_above((high - low) / 2, precision)
            if half and self.shape.parameters:
                parameter += 1
                curve[-1][parameter], half = [half], 1
            errors.append(1 + half)
        return curve, errors

    def opening(self, precision: int) -> Band:
        curve, errors = self._start_values(precision)
        return Band(self.shape, curve, precision, Fraction(euclidean(errors), 1 << precision))

    def levels(self, precision: int) -> Values:
        """κ(ξ): the invariants at the start."""
        if precision not in self._levels:
            self._levels[precision] = self.field.invariants.on(self.shape, *self._start_values(precision), precision)
        return self._levels[precision]

    def field_along(self, curve: list[Series], precision: int) -> FieldAlong:
        return FieldAlong(self.field, self.shape, curve, self.levels(precision), precision, self.directions)

    def follow(self, before: Band, piece: Piece) -> tuple[Band, Band]:
        """If the orbits are in a band now: where they stay during the piece, and where they are, or tend, after it."""
        curve, precision = piece.curve, piece.precision
        first = before.error_about(at_time(curve, -1), precision)
        demand(first < piece.radius, "the orbits are not inside the piece at its start")
        along = self.field_along(curve, precision)
        steady = all(len(part) <= 1 for series in curve for part in series)
        demand(piece.length is not None or steady, "a trap may not depend on time")
        last = final_error(first, along.drift(piece.length or Fraction(1)), piece)
        demand(last < piece.radius, "the defect may carry the orbits out of the piece")
        along.demand_rate(piece.rate, piece.radius)
        during = Band(self.shape, curve, precision, max(first, last))
        return during, Band(self.shape, at_time(curve, 1), precision, last)
