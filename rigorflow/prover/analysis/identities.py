"""An exact identity  Σ factor·(a sum of squares) + Σ weight·term = 0,  in which chosen parts are not 0."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from numpy.linalg import LinAlgError

from ...checker.core.atoms import Atom
from ...checker.core.limits import Refusal, metered
from ...checker.core.poly import Poly
from ...errors import Undecided
from ...exact.factoring import ratio
from ...exact.linear import independent
from ...exact.squares import Square
from ...runtime.deadline import checkpoint
from ..refutation import Term
from .ansatz import TooLarge, products
from .faces import interior
from .programs import Block
from .rounding import exact_squares, rounded_unknowns
from .scales import Parities, scale

# In the checker's units, for the exact arithmetic of one program.
WORK_PER_PROGRAM = 30_000_000
NUMERICAL_FAILURES = (Undecided, ArithmeticError, LinAlgError)
# The identity that is sought may not exist, and then every program is solved in vain.
LARGEST_BLOCK = 40
ONE = Poly.of(1)


@dataclass(frozen=True)
class BlockIdentity:
    blocks: Sequence[Block]
    squares: Sequence[Sequence[Square]]  # of each block; none if it plays no part
    weights: Sequence[Fraction]  # of the terms

    def number(self, index: int, factor: Poly) -> Fraction:
        """The multiple of the factor that a block comes to, if its basis is 1 alone."""
        return sum((weight * base.terms[()] ** 2 for weight, base, _ in self.terms(index, factor)), Fraction(0))

    def terms(self, index: int, factor: Poly = ONE, atoms: Sequence[Atom] = ()) -> list[Term]:
        """A block for a refutation. Its own factor is a multiple of this one, which is the product of the atoms."""
        squares = [(Poly.of(square.weight).number() or 0, Poly.of(square.base)) for square in self.squares[index]]
        size = ratio(self.blocks[index].factor, factor) if squares else 0
        return [(Fraction(weight * size), base, atoms) for weight, base in squares if weight and base]

    def plain_squares(self, first: int) -> list[Term]:
        """The blocks from this one on, whose factors are numbers."""
        return [term for index in range(first, len(self.blocks)) for term in self.terms(index)]


@dataclass(frozen=True)
class Monomials:
    """Makes the parts of a program in some symbols: each of a size near 1, and split by the changes of sign."""

    symbols: Sequence[str]
    lengths: dict[str, float]
    parities: Parities

    def size(self, poly: Poly) -> Fraction:
        """The number by which `scaled` multiplies."""
        return scale(poly, self.lengths)

    def scaled(self, poly: Poly) -> Poly:
        return poly * self.size(poly)

    def up_to(self, degree: int) -> list[Poly]:
        return [monomial for _, monomial in products(dict.fromkeys(self.symbols, 1), degree)] if degree >= 0 else []

    def scalar(self, poly: Poly) -> Block:
        """A multiple of the polynomial that is not negative."""
        return Block(self.scaled(poly), (ONE,) if poly else ())

    def blocks(self, factor: Poly, members: Iterable[Poly]) -> list[Block]:
        """The factor times a sum of squares of combinations of the members."""
        classes: dict[frozenset[str], list[Poly]] = {}
        for member in filter(None, members):
            classes.setdefault(self.parities.of(member), []).append(self.scaled(member))
        bases = (tuple(basis[index] for index in independent(basis)) for basis in classes.values())
        return [Block(self.scaled(factor), basis) for basis in bases]


def _solved(blocks: Sequence[Block], terms: Sequence[Poly], useful: Callable[[set[int]], bool]) -> BlockIdentity | None:
    kept = independent(terms)
    found = interior(blocks, [terms[i] for i in kept], lambda left: useful({i for i, b in enumerate(left) if b.basis}))
    if found is None:
        return None
    left, program, centre = found
    first = program.spans[-1].stop
    for finer in (4, 256, 65536):
        fixed = rounded_unknowns(centre, (i for i in program.free if i >= first), finer)
        if (parts := exact_squares(program, len(program.blocks), fixed)) is not None:
            weights, squares = dict(zip(kept, program.exactly(fixed)[first:], strict=True)), iter(parts)
            return BlockIdentity(
                left,
                [next(squares) if block.basis else [] for block in left],
                [weights.get(index, Fraction(0)) for index in range(len(terms))],
            )
    return None


def find_identity(
    blocks: Sequence[Block], terms: Sequence[Poly], useful: Callable[[set[int]], bool]
) -> BlockIdentity | None:
    """One in which as many blocks as possible play a part, if `useful` accepts their places. May raise `TooLarge`."""
    if sum(len(block.basis) ** 6 for block in blocks) > 2 * LARGEST_BLOCK**6:
        raise TooLarge
    try:
        with suppress(*NUMERICAL_FAILURES), metered(WORK_PER_PROGRAM):
            return _solved(blocks, terms, useful)
    except Refusal:
        raise TooLarge from None
    checkpoint()
    return None
