"""Intervals with rational ends. Arithmetic is exact, and what must be rounded is rounded outward."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from math import ceil, floor, isqrt
from typing import NamedTuple

from ..core.limits import demand, make_room, spend
from ..core.poly import Monomial, Poly, monomial_degree, pay_for_number, size_in_bits
from ..core.reader import as_list, as_number
from .integers import largest_bits, over_common_denominator, pay_for_fractions, pay_for_products

Side = tuple[Fraction, Fraction]  # the two ends of a side of a box; an Interval is one


class Interval(NamedTuple):
    """The closed interval from `low` to `high`. The result of an operator holds each result on members.

    A number counts as the interval of that one point. The operators are those of arithmetic, not a tuple's.
    """

    low: Fraction
    high: Fraction

    @staticmethod
    def of(value: Side | Fraction | int) -> Interval:
        return Interval(*value) if isinstance(value, tuple) else Interval.about(value, 0)

    @staticmethod
    def about(centre: Fraction | int, radius: Fraction | int) -> Interval:
        middle = Fraction(centre)
        return Interval(middle - radius, middle + radius) if radius else Interval(middle, middle)

    @property
    def is_point(self) -> bool:
        return self.low == self.high

    @property
    def width(self) -> Fraction:
        pay_for_fractions(self)
        return self.high - self.low

    @property
    def sign(self) -> int:
        """1 or −1 if every member has that sign, and else 0."""
        return (self.low > 0) - (self.high < 0)

    def is_below(self, other: Interval) -> bool:
        """Whether each member is less than each member of the other."""
        return self.high < other.low

    def __contains__(self, value: Fraction | int) -> bool:  # type: ignore[override]
        return self.low <= value <= self.high

    def __neg__(self) -> Interval:
        return Interval(-self.high, -self.low)

    def __add__(self, other: Interval | Fraction | int) -> Interval:  # type: ignore[override]
        low, high = Interval.of(other)
        pay_for_fractions((*self, low, high))
        return Interval(self.low + low, self.high + high)

    def __sub__(self, other: Interval | Fraction | int) -> Interval:
        return self + -other

    def __mul__(self, other: Interval | Fraction | int) -> Interval:  # type: ignore[override]
        factor = Interval.of(other)
        pay_for_fractions(4 * (*self, *factor))
        corners = [a * b for a in self for b in factor]
        return Interval(min(corners), max(corners))

    def __rmul__(self, other: Fraction | int) -> Interval:  # type: ignore[override]
        return self * other

    def __truediv__(self, other: Interval | Fraction | int) -> Interval:
        divisor = Interval.of(other)
        demand(0 not in divisor, "the enclosure of a divisor holds 0")
        return self * Interval(1 / divisor.high, 1 / divisor.low)

    def __and__(self, other: Interval) -> Interval:
        """The common part of two enclosures of one value."""
        return Interval(max(self.low, other.low), min(self.high, other.high))

    def square_root(self, bits: int) -> Interval:
        """Each end is within 2^−bits of the true one, and is exact if that is rational."""
        demand(self.low >= 0, "the enclosure of a square is not positive")
        ends = []
        for end, upward in ((self.low, False), (self.high, True)):
            pay_for_products(8, bits + size_in_bits(end), bits + size_in_bits(end))
            square = end.numerator * end.denominator << 2 * bits
            root = isqrt(square)
            ends.append(Fraction(root + (upward and root * root < square), end.denominator << bits))
        return Interval(*ends)

    def outward(self, parts: int) -> Interval:
        """The least interval around this one whose ends are multiples of 1/parts."""
        pay_for_products(8, parts.bit_length(), parts.bit_length() + max(map(size_in_bits, self)))
        return Interval(Fraction(floor(self.low * parts), parts), Fraction(ceil(self.high * parts), parts))

    def halves(self) -> tuple[Interval, Interval]:
        pay_for_number(size_in_bits(self.low) + size_in_bits(self.high))
        middle = (self.low + self.high) / 2
        return Interval(self.low, middle), Interval(middle, self.high)

    def slices(self, count: int) -> Iterator[Interval]:
        """So many intervals of one width that cover this one."""
        step = self.width / count
        for index in range(count):
            pay_for_fractions((self.low, step))
            yield Interval(self.low + index * step, self.low + (index + 1) * step)


ZERO = Interval.of(0)


def as_interval(value: object) -> Interval:
    ends = [as_number(end) for end in as_list(value)]
    demand(len(ends) == 2 and ends[0] <= ends[1], "an interval is a low end, then a high end")
    return Interval(*ends)


def minimum(values: Sequence[Interval]) -> Interval:
    """An enclosure of the least of some numbers, from an enclosure of each."""
    pay_for_fractions(end for value in values for end in value)
    return Interval(min(value.low for value in values), min(value.high for value in values))


def intervals(box: Iterable[Side]) -> tuple[Interval, ...]:
    return tuple(Interval(low, high) for low, high in box)


def with_side(box: Sequence[Side], axis: int, side: Side) -> tuple[Side, ...]:
    """The box with one side replaced."""
    spend((len(box) + 8) // 16)
    return (*box[:axis], side, *box[axis + 1 :])


def within(inner: Sequence[Side], outer: Sequence[Side]) -> bool:
    pay_for_fractions(end for side in (*inner, *outer) for end in side)
    return all(a <= low and high <= b for (low, high), (a, b) in zip(inner, outer, strict=True))


def apart(first: Sequence[Side], second: Sequence[Side]) -> bool:
    """Whether two closed boxes have no point in common."""
    for (low, high), (a, b) in zip(first, second, strict=True):
        pay_for_fractions((low, high, a, b))
        if high < a or b < low:
            return True
    return False


def all_apart(boxes: Sequence[Sequence[Side]]) -> bool:
    """Whether no two of the boxes have a point in common. Those that a gap along some axis parts are not compared."""
    groups = [list(boxes)]
    for axis in range(len(boxes[0]) if boxes else 0):
        groups = [part for group in groups for part in _parted(group, axis) if len(part) > 1]
    return all(apart(*pair) for group in groups for pair in combinations(group, 2))


def _parted(boxes: Sequence[Sequence[Side]], axis: int) -> list[list[Sequence[Side]]]:
    pay_for_fractions(end for box in boxes for end in (*box[axis],) * len(boxes).bit_length())
    parts: list[list[Sequence[Side]]] = []
    reach = None
    for box in sorted(boxes, key=lambda box: box[axis][0]):
        low, high = box[axis]
        if reach is None or reach < low:
            parts.append([])
        parts[-1].append(box)
        reach = high if reach is None else max(reach, high)
    return parts


def is_point(box: Iterable[Side]) -> bool:
    return all(low == high for low, high in box)


def hull(boxes: Iterable[Sequence[Side]]) -> tuple[Interval, ...]:
    """The least box that holds them all."""
    return tuple(
        Interval(min(low for low, _ in sides), max(high for _, high in sides)) for sides in zip(*boxes, strict=True)
    )


def volume(box: Iterable[Side]) -> Fraction:
    total = Fraction(1)
    for side in intervals(box):
        pay_for_fractions((total, *side))
        total *= side.width
    return total


class Ranges:
    """Encloses the values of polynomials, term by term, while each symbol stays in its interval."""

    def __init__(self, sides: Mapping[str, Side]) -> None:
        ends, self._scale = over_common_denominator([end for side in sides.values() for end in side])
        self._sides = dict(zip(sides, zip(ends[::2], ends[1::2], strict=True), strict=True))
        self._bits = largest_bits([self._scale, *ends])
        self._known: dict[Monomial, tuple[int, int]] = {(): (1, 1)}

    def _monomial(self, monomial: Monomial) -> tuple[int, int]:
        """The exact range of a monomial, times the scale to the power of its degree."""
        if monomial not in self._known:
            low = high = 1
            for name, power in monomial:
                spend(3)
                pay_for_products(6, power * self._bits, max(power * self._bits // 2, largest_bits((low, high))))
                a, b = self._sides[name]
                powers = (a**power, b**power, 0) if a < 0 < b else (a**power, b**power)
                corners = [end * factor for end in (low, high) for factor in powers]
                low, high = min(corners), max(corners)
            self._known[monomial] = low, high
        return self._known[monomial]

    def __call__(self, poly: Poly) -> Interval:
        spend(1 + 2 * len(poly.terms))
        if not poly:
            return ZERO
        coefficients, denominator = over_common_denominator(list(poly.terms.values()))
        degree = poly.degree()
        bits = degree * self._bits + denominator.bit_length()
        pay_for_products(2 * len(coefficients), bits, largest_bits(coefficients))
        pay_for_products(40 + degree, 0, 0)
        pay_for_products(4 + degree, bits, bits // 2)
        make_room(degree * bits // 4)
        lows, highs = [0] * (degree + 1), [0] * (degree + 1)
        for monomial, coefficient in zip(poly.terms, coefficients, strict=True):
            least, greatest = sorted(coefficient * end for end in self._monomial(monomial))
            lows[monomial_degree(monomial)] += least
            highs[monomial_degree(monomial)] += greatest
        low = high = 0
        for least, greatest in zip(lows, highs, strict=True):
            low, high = low * self._scale + least, high * self._scale + greatest
        denominator *= self._scale**degree
        return Interval(Fraction(low, denominator), Fraction(high, denominator))


def over(variables: Sequence[str], box: Sequence[Side]) -> Ranges:
    return Ranges(dict(zip(variables, box, strict=True)))
