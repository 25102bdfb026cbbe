"""From a numerical solution to exact squares."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from math import floor, log2

import numpy as np

from ...checker.core.poly import Poly
from ...errors import Undecided
from ...exact.squares import Square, form_squares
from .programs import SemidefiniteProgram, Solution

# Exact elimination gives the fewest squares, but on a larger matrix its numbers grow long.
LARGEST_ELIMINATION = 8


def _by_elimination(matrix: list[list[Fraction]], basis: Sequence[Poly]) -> list[Square] | None:
    try:
        return form_squares(matrix, basis)
    except Undecided:
        return None


def _by_dominance(matrix: list[list[Fraction]], basis: Sequence[Poly]) -> list[Square] | None:
    """A rounded Cholesky factor takes most of the matrix, and leaves a rest that is diagonally dominant."""
    size, floats = len(basis), np.array(matrix, dtype=float)
    room = np.linalg.eigvalsh(floats)[0] / 2
    if room <= 1e-14 * floats.max():
        return None
    step = Fraction(2) ** floor(log2(room / (2 * size**1.5 * floats.max() ** 0.5)))
    factor = np.linalg.cholesky(floats - room * np.eye(size)) / float(step)
    whole = np.array([[round(entry) for entry in row] for row in factor.tolist()], dtype=object)
    rest = np.array(matrix, dtype=object) - (whole @ whole.T) * step**2
    squares = [(step**2, Poly.sum(m * k for m, k in zip(basis, column, strict=True) if k)) for column in whole.T]
    for i, j in combinations(range(size), 2):
        squares.append((abs(rest[i, j]), basis[i] + (basis[j] if rest[i, j] > 0 else -basis[j])))
    squares += [(rest[i, i] + abs(rest[i, i]) - sum(map(abs, rest[i])), basis[i]) for i in range(size)]
    return None if any(weight < 0 for weight, _ in squares) else [Square(weight, base) for weight, base in squares]


def rounded_unknowns(solution: Solution, indices: Iterable[int], finer: int) -> dict[int, Fraction]:
    """These unknowns, as multiples of a power of two that is so many times finer than the margin."""
    step = Fraction(2) ** floor(log2(solution.margin / finer))
    return {index: round(Fraction(solution.unknowns[index]) / step) * step for index in indices}


def exact_squares(program: SemidefiniteProgram, count: int, fixed: Mapping[int, Fraction]) -> list[list[Square]] | None:
    """The squares of each of the first `count` blocks, with which the identity holds for the fixed unknowns."""
    solution = program.complete(count, fixed)
    if solution.margin <= 0:
        return None
    for finer in (4, 64, 4096):
        rounded = rounded_unknowns(solution, program.free, finer)
        unknowns, found = program.exactly(rounded | dict(fixed)), []
        for block, span in zip(program.blocks[:count], program.spans, strict=False):
            entries, indices = dict(zip(block.pairs, unknowns[span], strict=True)), range(len(block.basis))
            matrix = [[entries[min(i, j), max(i, j)] for j in indices] for i in indices]
            squares = (_by_elimination if len(matrix) <= LARGEST_ELIMINATION else _by_dominance)(matrix, block.basis)
            if squares is None:
                break
            found.append(squares)
        else:
            return found
    return None
