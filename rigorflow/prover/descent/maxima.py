"""A close upper bound on a polynomial where some others are not negative, by a sum of squares."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction

from ...checker.core.limits import Refusal, metered
from ...checker.core.poly import Poly
from ...exact.factoring import ratio
from ...exact.squares import Square
from ..analysis.ansatz import LARGEST_BLOCK, TooLarge, products
from ..analysis.bound import NUMERICAL_FAILURES, WORK_PER_SHAPE
from ..analysis.programs import Block, SemidefiniteProgram
from ..analysis.rounding import exact_squares
from ..analysis.scales import Parities, scale

DIGITS = 3
MARGIN = 1e-7  # for polynomials that are scaled to about 1
SLACKS = (Fraction(201, 200), Fraction(11, 10))


@dataclass(frozen=True)
class Maximum:
    """value − function is the sum of the squares, whose factors are the conditions."""

    value: Fraction
    squares: Sequence[Square]


def rounded(value: Fraction, *, upward: bool, digits: int = DIGITS) -> Fraction:
    """To so many significant digits."""
    context = Context(prec=digits, rounding=ROUND_CEILING if upward else ROUND_FLOOR)
    return Fraction(context.divide(Decimal(value.numerator), Decimal(value.denominator)))


def _blocks(function: Poly, conditions: Sequence[Poly], lengths: dict[str, float]) -> list[tuple[Poly, Block]]:
    """Each condition, or 1, with a block of its multiplier for each class of signs."""
    half_degree = (max(poly.degree() for poly in (function, *conditions)) + 1) // 2
    monomials, parities = products(dict.fromkeys(lengths, 1), half_degree), Parities([function, *conditions], [])
    blocks = []
    for condition in (Poly.of(1), *conditions):
        classes: dict[frozenset[str], list[Poly]] = {}
        for degree, monomial in monomials:
            if 2 * degree + condition.degree() <= 2 * half_degree:
                classes.setdefault(parities.of(monomial), []).append(monomial * scale(monomial, lengths))
        blocks += [
            (condition, Block(condition * scale(condition, lengths), tuple(basis))) for basis in classes.values()
        ]
    if sum(len(block.basis) ** 3 for _, block in blocks) > LARGEST_BLOCK**3:
        raise TooLarge
    return blocks


def _solved(function: Poly, blocks: Sequence[tuple[Poly, Block]], unit: Fraction) -> Maximum | None:
    program = SemidefiniteProgram([block for _, block in blocks], [function * unit, Poly.of(-1)])
    weight, constant = len(program.columns) - 2, len(program.columns) - 1
    least = max(program.leanest(len(blocks), MARGIN, weight).unknowns[constant], MARGIN)
    for slack in SLACKS:
        value = rounded(Fraction(least) * slack / unit, upward=True)
        if parts := exact_squares(program, len(blocks), {weight: Fraction(1), constant: value * unit}):
            squares = [
                Square(square.weight * ratio(block.factor, condition) / unit, square.base, (condition,))
                for (condition, block), part in zip(blocks, parts, strict=True)
                for square in part
            ]
            return Maximum(value, squares)
    return None


def maximum(function: Poly, conditions: Sequence[Poly], lengths: dict[str, float]) -> Maximum | None:
    """A positive bound, or None if the program is too large or is not solved.

    One condition is a ball, and `lengths` gives each variable the log₂ of about its radius.
    """
    if function.number() is None:
        with suppress(Refusal, *NUMERICAL_FAILURES), metered(WORK_PER_SHAPE):
            return _solved(function, _blocks(function, conditions, lengths), scale(function, lengths))
    return None
