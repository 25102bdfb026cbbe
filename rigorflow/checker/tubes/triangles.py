"""Arithmetic on symmetric matrices of integers."""

from collections.abc import Sequence
from operator import mul

from ..core.limits import make_room, spend
from ..enclosures.integers import largest_bits, pay_for_products

Triangle = list[list[int]]  # a symmetric matrix, by its rows up to the diagonal
Form = tuple[int, list[int], int]  # a constant, a slope for each direction, and a bound on the rest


def is_definite(rows: Triangle) -> bool:
    """Sylvester's test by Bareiss' elimination, whose divisions are exact."""
    previous = 1
    while rows:
        *rows, last = rows
        pivot = last[-1]
        if pivot <= 0:
            return False
        bits = max(map(abs, last)).bit_length()
        spend(1 + len(rows) ** 2 * (1 + (bits // 400) ** 2) // 2)
        make_room(len(rows) ** 2 * bits // 8)
        rows = [
            [(entry * pivot - a * b) // previous for entry, b in zip(row, last, strict=False)]
            for row, a in zip(rows, last, strict=False)
        ]
        previous = pivot
    return True


def gram_matrix(rows: Sequence[Sequence[int]]) -> Triangle:
    """The dot product of each pair of rows."""
    bits = largest_bits(entry for row in rows for entry in row)
    pay_for_products(len(rows) * sum(map(len, rows)), bits, bits)
    return [[sum(map(mul, row, other)) for other in rows[: i + 1]] for i, row in enumerate(rows)]


def at_corner(forms: Sequence[Sequence[Form]], signs: Sequence[int]) -> Triangle:
    """The linear part of each entry, where each direction has the value 1 or −1."""
    spend(len(forms) ** 2)
    return [[middle + sum(map(mul, signs, slopes)) for middle, slopes, _ in row] for row in forms]
