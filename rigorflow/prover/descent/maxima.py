"""An upper bound on a polynomial in a part of a ball, by a sum of squares."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import factorial, prod

from ...checker.core.limits import Refusal, metered
from ...checker.core.poly import Monomial, Poly, monomial_degree
from ...exact.factoring import ratio
from ...exact.squares import Square
from ..analysis.ansatz import LARGEST_BLOCK, TooLarge, products
from ..analysis.faces import interior
from ..analysis.identities import NUMERICAL_FAILURES, WORK_PER_PROGRAM
from ..analysis.programs import Block, SemidefiniteProgram
from ..analysis.rounding import exact_squares
from ..analysis.scales import Parities, natural_lengths, scale
from ..numbers import short_above
from .numbers import constant_term, root_above

MARGIN = 1e-7  # for polynomials that are scaled to about 1
SLACKS = (Fraction(201, 200), Fraction(11, 10))


@dataclass(frozen=True)
class Maximum:
    """value − function is the sum of the squares, whose factors are the conditions."""

    value: Fraction
    squares: Sequence[Square]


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
        value = short_above(Fraction(least) * slack / unit)
        if parts := exact_squares(program, len(blocks), {weight: Fraction(1), constant: value * unit}):
            squares = [
                Square(square.weight * ratio(block.factor, condition) / unit, square.base, (condition,))
                for (condition, block), part in zip(blocks, parts, strict=True)
                for square in part
            ]
            return Maximum(value, squares)
    return None


def maximum_with_no_ball(function: Poly, variables: Sequence[str], condition: Poly) -> Maximum | None:
    """A bound where one condition is not negative. With no ball, the bases must shrink before the program has room."""
    lengths = natural_lengths(condition, variables)
    with suppress(Refusal, *NUMERICAL_FAILURES), metered(WORK_PER_PROGRAM):
        factors, blocks = zip(*_blocks(function, [condition], lengths), strict=True)
        unit = scale(function, lengths)
        objective = Block(function * unit, (Poly.of(1),))
        if found := interior([*blocks, objective], [Poly.of(-1)], lambda left: bool(left[-1].basis)):
            return _solved(function, [pair for pair in zip(factors, found[0], strict=False) if pair[1].basis], unit)
    return None


def _halves(monomial: Monomial) -> tuple[Monomial, Monomial]:
    """Two monomials with this product, whose degrees differ by at most 1. They are equal if it is a square."""
    names = [name for name, power in monomial for _ in range(power)]
    return tuple(Counter(names[::2]).items()), tuple(Counter(names[1::2]).items())


def _arrangements(monomial: Monomial) -> int:
    """The coefficient of its square in the power of |x|² of that degree."""
    return factorial(monomial_degree(monomial)) // prod(factorial(power) for _, power in monomial)


def _on_the_ball(function: Poly, variables: Sequence[str], ball: Fraction) -> Maximum:
    """With no search: 2ab ≤ a² + b² leaves squares of monomials, and those of degree k sum to at most cₖ·|x|²ᵏ."""
    radius, squares = root_above(ball, 2), []
    weights: dict[Monomial, Fraction] = defaultdict(Fraction)
    for monomial, value in (function - constant_term(function)).terms.items():
        first, second = _halves(monomial)
        if first == second:
            weights[first] += value
            continue
        tilt, share = (radius if monomial_degree(monomial) % 2 else 1), abs(value) / 2
        base = Poly({first: Fraction(1), second: -tilt * value / abs(value)})
        squares.append(Square(share / tilt, base))
        weights[first] += share / tilt
        weights[second] += share * tilt

    top = max(map(monomial_degree, weights), default=0)
    multiples = [Fraction(0)] * (top + 1)
    for monomial, weight in weights.items():
        degree = monomial_degree(monomial)
        multiples[degree] = max(multiples[degree], weight / _arrangements(monomial))
    length = Poly.sum(Poly.symbol(name) ** 2 for name in variables)
    for degree, multiple in enumerate(multiples):
        # bᵏ − |x|²ᵏ is b − |x|² times the sum of the terms |x|²ʲ·bᵏ⁻¹⁻ʲ.
        inside = sum((multiples[k] * ball ** (k - 1 - degree) for k in range(degree + 1, top + 1)), Fraction(0))
        for square, count in (length**degree).terms.items():
            base = Poly({(monomial := _halves(square)[0]): Fraction(1)})
            squares.append(Square(multiple * count - weights.get(monomial, 0), base))
            squares.append(Square(inside * count, base, (ball - length,)))
    value = constant_term(function) + sum(multiple * ball**degree for degree, multiple in enumerate(multiples))
    short = short_above(value)
    return Maximum(short, [*squares, Square(short - value, 1)])


def maximum(function: Poly, variables: Sequence[str], ball: Fraction, conditions: Sequence[Poly]) -> Maximum:
    """A bound where |x|² ≤ ball and no condition is negative. If the program is too large, only the ball is used."""
    crude, close = _on_the_ball(function, variables, ball), None
    if function.number() is None:
        lengths = dict.fromkeys(variables, float((ball.numerator.bit_length() - ball.denominator.bit_length()) // 2))
        inside = ball - Poly.sum(Poly.symbol(name) ** 2 for name in variables)
        known = [condition for condition in (inside, *conditions) if condition.number() is None]
        with suppress(Refusal, *NUMERICAL_FAILURES), metered(WORK_PER_PROGRAM):
            close = _solved(function, _blocks(function, known, lengths), scale(function, lengths))
    return close if close and close.value < crude.value else crude
