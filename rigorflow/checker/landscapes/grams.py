"""A positive semidefinite matrix, as a witness gives it."""

from fractions import Fraction
from operator import mul

from ..core.limits import demand, make_room
from ..core.reader import Fields, as_index, as_list, as_number
from ..enclosures.integers import as_integer_rows, largest_bits, pay_for_fractions, pay_for_products


def _read_entry(value: object, size: int) -> tuple[int, int, Fraction]:
    entry = as_list(value)
    demand(len(entry) == 3, "an entry is a row, a column and a number")
    return as_index(entry[0], size), as_index(entry[1], size), as_number(entry[2])


def read_gram(block: Fields, size: int) -> list[list[Fraction | int]]:
    """FFᵀ + R, for a matrix F of integers and a symmetric R that is diagonally dominant. So it is semidefinite."""
    factor = block.take("factor", as_integer_rows)
    demand(len(factor) == size, "the factor must have a row for each member of the basis")
    bits = largest_bits(entry for row in factor for entry in row)
    pay_for_products(size * (size + sum(map(len, factor))), bits, bits)
    make_room(size * size * (40 + bits // 4))
    # A row that is shorter than another ends in zeros.
    gram: list[list[Fraction | int]] = [[sum(map(mul, first, second)) for second in factor] for first in factor]
    room = [Fraction(0)] * size
    for i, j, number in block.each("rest", lambda value: _read_entry(value, size)):
        # An entry's denominator can grow while those of the room cancel.
        pay_for_fractions((Fraction(gram[i][j]), room[i], room[j], number))
        gram[i][j] += number
        if i == j:
            room[i] += number
        else:
            gram[j][i] += number
            room[i] -= abs(number)
            room[j] -= abs(number)
    demand(all(left >= 0 for left in room), "the Gram matrix is not shown to be semidefinite")
    return gram
