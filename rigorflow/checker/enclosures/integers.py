"""Long integers: how a witness writes them, and what arithmetic on them costs."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm

from ..core import limits
from ..core.limits import make_room, spend
from ..core.poly import size_in_bits
from ..core.reader import as_index, as_list, as_long_integer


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
    make_room(len(numbers) * scale.bit_length() // 8)
    return [number.numerator * (scale // number.denominator) for number in numbers], scale


def weighted_sum(weights: Iterable[Fraction], values: Iterable[Fraction]) -> Fraction:
    """Σ weight·value. Its denominator may grow with each term, so each is paid for."""
    total = Fraction(0)
    for weight, value in zip(weights, values, strict=True):
        pay_for_fractions((total, weight, value))
        total += weight * value
    return total


def as_bits(value: object) -> int:
    return as_index(value, limits.COEFFICIENT_BITS)


def as_integers(value: object) -> list[int]:
    return list(map(as_long_integer, as_list(value)))


def as_integer_rows(value: object) -> list[list[int]]:
    return [as_integers(row) for row in as_list(value)]
