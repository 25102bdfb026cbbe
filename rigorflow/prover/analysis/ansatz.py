"""The shapes in which a bound  m·|x|²ᵏ ≤ Φ(I) + cL  is sought. Here m is 1, or a positive product of the symbols.

The difference of the two sides is to be a sum of squares, or to become one when it is multiplied by 1 + |x|².
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import comb

from ...checker.core.atoms import Atom, gt
from ...checker.core.poly import Monomial, Poly
from ...errors import Undecided
from ...exact.linear import independent
from ...models.problem import Problem
from ...models.symbols import cleared
from ...runtime.deadline import checkpoint
from .frames import Frame
from .programs import Block
from .scales import Parities, natural_lengths, scale

MOST_PRODUCTS = 3_000
# A step of the solver costs about the sixth power of the size of a block.
LARGEST_BLOCK = 60


class TooLarge(Undecided):
    pass


@dataclass(frozen=True)
class BoundShape:
    degree: int  # of Φ(I), as a polynomial in the variables
    symbol_degree: int  # of each member of a basis, in the symbols
    multiplier: tuple[Atom, ...] = ()  # m is the product of these
    slope: tuple[Atom, ...] = ()  # c is a number times the product of these
    radial: bool = False  # whether the inequality is multiplied by 1 + |x|²


@dataclass(frozen=True)
class Ansatz:
    """Σ squares + Σ λₖ·m·|x|²ᵏ − c·L − Φ(I) = 0. Each polynomial is scaled to a size of about 1."""

    squares: list[tuple[Atom | None, Block]]  # each block with the condition on the symbols that is its factor
    slope: Block
    sizes: list[Block]  # for k = 1, 2, …
    terms: list[Poly]  # of Φ
    named_terms: list[Poly]  # the same, with each invariant as its name


def _degree_in(poly: Poly, names: Sequence[str]) -> int:
    return max((sum(power for name, power in monomial if name in names) for monomial in poly.terms), default=0)


def products(degrees: Mapping[str, int], most: int) -> list[tuple[int, Poly]]:
    """The monomials in symbols of these degrees, up to a degree, each with its degree; the lowest first."""
    found: list[tuple[int, Monomial]] = [(0, ())]
    for name, step in sorted(degrees.items()):
        found += [(d + k * step, (*m, (name, k))) for d, m in found for k in range(1, (most - d) // step + 1)]
        if len(found) > MOST_PRODUCTS:
            raise TooLarge
    return [(degree, Poly({monomial: Fraction(1)})) for degree, monomial in sorted(found)]


class BoundSearch:
    """What every shape of one problem shares. `loss` is L times `clearing`, a positive product of the symbols."""

    def __init__(self, problem: Problem, frame: Frame) -> None:
        system, self.variables, self.frame = problem.system, problem.system.variables, frame
        self._squared_length = system.inner(system.position, system.position).substitute(frame.to_new)
        self.loss, self.clearing = cleared(system.loss.substitute(frame.to_new), problem.reciprocals)
        if not all(gt(divisor) in problem.domain for divisor in problem.reciprocals.values()):
            self.loss, self.clearing = self.loss * self.clearing, self.clearing**2
        pairs = {name: cleared(function, problem.reciprocals) for name, function in system.invariants.items()}
        self._invariants = {name: numerator.substitute(frame.to_new) for name, (numerator, _) in pairs.items()}
        self._names = {name: Poly.symbol(name) * denominator for name, (_, denominator) in pairs.items()}
        self._degrees = {name: _degree_in(function, self.variables) for name, function in self._invariants.items()}
        used = self.clearing.symbols().union(*(poly.symbols() for poly in (self.loss, *self._invariants.values())))
        self.symbols = [name for name in problem.parameters if name in used]
        self._domain = [atom for atom in problem.domain if atom.poly.symbols() <= used]
        self._signed = [atom for atom in self._domain if atom.relation in (">", ">=")]
        self.half_degree = max(1, (_degree_in(self.loss, self.variables) + 1) // 2)
        self._lengths = natural_lengths(self.loss, self.variables)
        kept = [self.loss, self._squared_length, *(atom.poly for atom in self._signed)]
        self._parities = Parities(kept, [*self._invariants.values()])

    def shapes(self) -> Iterator[BoundShape]:
        """The smallest first."""
        degrees = [2 * self.half_degree]
        if self._degrees:
            degrees = [*range(degrees[0], max(degrees[0] + 4, 2 * max(self._degrees.values())) + 1, 2)]
        least = (max(_degree_in(poly, self.symbols) for poly in (self.loss, *self._invariants.values())) + 1) // 2
        nonzero = [atom for atom in self._domain if atom.relation in (">", "!=")]
        once = tuple(atom for each in nonzero for atom in [each] * (1 if each.relation == ">" else 2))
        options: list[tuple[int, tuple[Atom, ...], tuple[Atom, ...]]]
        options = [(least, (), ()), (least, once, ()), (least + 1, (), ()), (least + 1, once, ())]
        options.append((least + 1, 2 * once, once))
        for degree in degrees:
            for option in dict.fromkeys(options) if self.symbols else [(0, (), ())]:
                yield BoundShape(degree, *option)
        if not self.symbols and comb(len(self.variables) + self.half_degree + 1, len(self.variables)) <= LARGEST_BLOCK:
            yield BoundShape(degrees[0], 0, radial=True)

    def _radial(self, shape: BoundShape) -> Poly:
        return 1 + self._squared_length if shape.radial else Poly.of(1)

    def scale(self, poly: Poly) -> Fraction:
        """The power of two that brings the polynomial to about 1 at the natural lengths."""
        return scale(poly, self._lengths)

    def _expanded(self, named: Poly) -> Poly:
        checkpoint()
        return named.substitute(self._invariants)

    def _scalar(self, poly: Poly) -> Block:
        return Block(poly * self.scale(poly), (Poly.of(1),) if poly else ())

    def _bases(self, shape: BoundShape) -> list[list[Poly]]:
        """The monomials up to half the degree of L, and the products of invariants up to half that of Φ."""
        half_degree = self.half_degree + 1 if shape.radial else self.half_degree
        members = [monomial for _, monomial in products(dict.fromkeys(self.variables, 1), half_degree)]
        high = (named for degree, named in products(self._degrees, shape.degree // 2) if degree > self.half_degree)
        members += map(self._expanded, high)
        constants = [monomial for _, monomial in products(dict.fromkeys(self.symbols, 1), shape.symbol_degree)]
        if len(members) * len(constants) > MOST_PRODUCTS:
            raise TooLarge
        classes: dict[frozenset[str], list[Poly]] = {}
        for member in filter(None, (member * constant for member in members for constant in constants)):
            checkpoint()
            classes.setdefault(self._parities.of(member), []).append(member * self.scale(member))
        return [[basis[index] for index in independent(basis)] for basis in classes.values()]

    def _terms(self, shape: BoundShape) -> list[tuple[Poly, Poly]]:
        constants = [monomial for _, monomial in products(dict.fromkeys(self.symbols, 1), 2 * shape.symbol_degree)]
        monomials = [named for _, named in products(self._degrees, shape.degree)]
        if len(monomials) * len(constants) > MOST_PRODUCTS:
            raise TooLarge
        expanded = ((self._radial(shape) * self._expanded(named), named.substitute(self._names)) for named in monomials)
        pairs = [(term * constant, named * constant) for term, named in expanded for constant in constants]
        pairs = [(term, named) for term, named in pairs if term and not self._parities.of(term)]
        kept = (pairs[index] for index in independent([term for term, _ in pairs]))
        return [(term * self.scale(term), named * self.scale(term)) for term, named in kept]

    def weighted_loss(self, shape: BoundShape) -> Poly:
        return Poly.product(atom.poly for atom in shape.slope) * self._radial(shape) * self.loss

    def size(self, shape: BoundShape, power: int) -> Poly:
        return Poly.product(atom.poly for atom in shape.multiplier) * self._radial(shape) * self._squared_length**power

    def ansatz(self, shape: BoundShape) -> Ansatz:
        bases = self._bases(shape)
        if sum(len(basis) ** 6 for basis in bases) * (1 + len(self._signed)) > 2 * LARGEST_BLOCK**6:
            raise TooLarge
        terms = self._terms(shape)
        factors = [(None, Poly.of(1)), *((atom, atom.poly * self.scale(atom.poly)) for atom in self._signed)]
        return Ansatz(
            [(atom, Block(factor, tuple(basis))) for atom, factor in factors for basis in bases],
            self._scalar(-self.weighted_loss(shape)),
            [self._scalar(self.size(shape, power)) for power in range(1, self.half_degree + 1)],
            [-term for term, _ in terms],
            [named for _, named in terms],
        )
