"""Intervals with rational ends. Arithmetic is exact, and what must be rounded is rounded outward."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import ceil, floor, isqrt, lcm

from ..core import limits
from ..core.context import Box
from ..core.limits import demand, spend
from ..core.poly import Monomial, Poly, monomial_degree, size_in_bits
from ..core.reader import as_index, as_integer, as_list, as_number
from ..core.wording import decimal

Interval = tuple[Fraction, Fraction]
ZERO: Interval = (Fraction(0), Fraction(0))


def pay_for_products(count: int, left_bits: int, right_bits: int) -> None:
    """Pay for so many products of two integers of these sizes, each added to a sum."""
    spend(1 + count * (120_000 + (left_bits + 60) * (right_bits + 60)) // 1_000_000)


def pay_for_fractions(numbers: Iterable[Fraction]) -> None:
    """Pay for a few operations on each of these numbers."""
    spend(sum(2 + (size_in_bits(number) // 1200) ** 2 for number in numbers))


def largest_bits(numbers: Iterable[int]) -> int:
    return max(map(int.bit_length, numbers), default=0)


def over_common_denominator(numbers: Sequence[Fraction | int]) -> tuple[list[int], int]:
    """Integers, and the positive denominator over which they are these numbers."""
    scale = 1
    for denominator in {number.denominator for number in numbers}:
        pay_for_products(2, scale.bit_length(), denominator.bit_length())
        scale = lcm(scale, denominator)
    pay_for_products(len(numbers), scale.bit_length(), max(map(size_in_bits, numbers), default=0) // 2)
    return [number.numerator * (scale // number.denominator) for number in numbers], scale


def as_interval(value: object) -> Interval:
    ends = [as_number(end) for end in as_list(value)]
    demand(len(ends) == 2 and ends[0] <= ends[1], "an interval is a low end, then a high end")
    return ends[0], ends[1]


def as_bits(value: object) -> int:
    return as_index(value, limits.COEFFICIENT_BITS)


def as_integers(value: object) -> list[int]:
    """A list of integers, each a JSON integer or, if it is too long for that, a string."""
    numbers = [as_number(entry) if isinstance(entry, str) else as_integer(entry) for entry in as_list(value)]
    demand(all(number.denominator == 1 for number in numbers), "expected integers")
    return [number.numerator for number in numbers]


def as_integer_rows(value: object) -> list[list[int]]:
    return [as_integers(row) for row in as_list(value)]


def within(inner: Sequence[Interval], outer: Sequence[Interval]) -> bool:
    pay_for_fractions(end for side in (*inner, *outer) for end in side)
    return all(a <= low and high <= b for (low, high), (a, b) in zip(inner, outer, strict=True))


def apart(first: Sequence[Interval], second: Sequence[Interval]) -> bool:
    """Whether two closed boxes have no point in common."""
    for (low, high), (a, b) in zip(first, second, strict=True):
        pay_for_fractions((low, high, a, b))
        if high < a or b < low:
            return True
    return False


def is_point(box: Box) -> bool:
    return all(low == high for low, high in box)


def outward(interval: Interval, bits: int) -> Interval:
    """An interval around this one, whose ends are multiples of 2^−bits."""
    unit = 1 << bits
    pay_for_products(8, bits, bits + max(map(size_in_bits, interval)))
    return Fraction(floor(interval[0] * unit), unit), Fraction(ceil(interval[1] * unit), unit)


def quotient(numerator: Interval, denominator: Interval) -> Interval:
    demand(denominator[0] > 0 or denominator[1] < 0, "the enclosure of a divisor holds 0")
    pay_for_fractions(4 * (*numerator, *denominator))
    corners = [a / b for a in numerator for b in denominator]
    return min(corners), max(corners)


def square_root(interval: Interval, bits: int) -> Interval:
    """Each end is within 2^−bits of the true one, and is exact if that is rational."""
    demand(interval[0] >= 0, "the enclosure of a square is not positive")
    ends = []
    for end, upward in zip(interval, (False, True), strict=True):
        pay_for_products(8, bits + size_in_bits(end), bits + size_in_bits(end))
        square = end.numerator * end.denominator << 2 * bits
        root = isqrt(square)
        ends.append(Fraction(root + (upward and root * root < square), end.denominator << bits))
    return ends[0], ends[1]


def enclosure(interval: Interval, places: int | None = None) -> list[str]:
    """Two decimal strings, rounded outward. By default an end that is a decimal is written in full."""
    pay_for_fractions(4 * interval)
    if places is None:
        places = max(20, *(end.denominator.bit_length() for end in interval))
    return [decimal(interval[0], places, upward=False), decimal(interval[1], places, upward=True)]


class Ranges:
    """Encloses the values of polynomials, term by term, while each symbol stays in its interval."""

    def __init__(self, intervals: Mapping[str, Interval]) -> None:
        ends, self._scale = over_common_denominator([end for interval in intervals.values() for end in interval])
        self._sides = dict(zip(intervals, zip(ends[::2], ends[1::2], strict=True), strict=True))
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
        lows, highs = [0] * (degree + 1), [0] * (degree + 1)
        for monomial, coefficient in zip(poly.terms, coefficients, strict=True):
            least, greatest = sorted(coefficient * end for end in self._monomial(monomial))
            lows[monomial_degree(monomial)] += least
            highs[monomial_degree(monomial)] += greatest
        low = high = 0
        for least, greatest in zip(lows, highs, strict=True):
            low, high = low * self._scale + least, high * self._scale + greatest
        denominator *= self._scale**degree
        return Fraction(low, denominator), Fraction(high, denominator)


def over(variables: Sequence[str], box: Box) -> Ranges:
    return Ranges(dict(zip(variables, box, strict=True)))
