"""What algebra shows of the critical equations, within a budget of work, and the lemmas that prove it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

from ...checker.core.atoms import Atom, eq
from ...checker.core.limits import COEFFICIENT_BITS, Refusal, metered
from ...checker.core.poly import Poly, size_in_bits
from ...checker.core.step import Clause
from ...errors import Undecided
from ...exact.consequences import Closure, Consequence
from ...exact.solutions import Family, Quotient
from ...runtime.deadline import checkpoint
from ..chains import record_chain
from ..derivation import Derivation
from ..refutation import refutation

MOST_SQUARINGS = 12
MOST_BITS = COEFFICIENT_BITS // 5


@dataclass(frozen=True)
class Effort:
    work: int  # for each stage, in the checker's units
    dimension: int  # the most complex solutions that are found exactly


QUICK, THOROUGH = Effort(1_000_000, 100), Effort(20_000_000, 400)


@contextmanager
def _within(effort: Effort) -> Iterator[None]:
    """The block ends early, and quietly, if it takes too much work or a lemma is out of reach."""
    with suppress(Refusal, Undecided), metered(effort.work):
        yield


def _steps_to_zero(derivation: Derivation, closure: Closure, poly: Poly) -> Iterator[int]:
    """Some power of the polynomial must follow. So its remainder is squared, and reduced again, until none is left."""
    for _ in range(MOST_SQUARINGS):
        checkpoint()
        rest, chain = closure.derive(poly)
        parts = (part for link in chain for pair in link.multiples for part in pair)
        if any(size_in_bits(value) > MOST_BITS for part in parts for value in part.terms.values()):
            raise Undecided("the numbers in a consequence of the equations are too long")
        yield from record_chain(derivation, chain)
        if not rest:
            return
        # The polynomial is 0 if its remainder is, and that is 0 if its square is.
        yield from record_chain(derivation, [Consequence(poly, _nonzero(poly - rest, rest))])
        root = eq(rest)
        poly = eq(root.poly * root.poly).poly
        multiples = [(Poly.of(-1), eq(poly))]
        yield derivation.record_refutation(refutation(root, Fraction(1), [root.negation] * 2, (), multiples))
    raise Undecided("no power of a polynomial was found to follow from the equations")


class Lemmas:
    """Proves that polynomials are 0 where the equations of a closure, which are given, hold."""

    def __init__(self, derivation: Derivation, given: Sequence[Atom], closure: Closure) -> None:
        self._derivation, self._given, self._closure = derivation, tuple(given), closure
        self._added: list[int] = []  # the lemmas for equations that the closure has gained

    def prove(self, polys: Iterable[Poly]) -> None:
        """Raises `Undecided` if that is out of reach."""
        for poly in polys:
            if poly and eq(poly) not in self._given:
                steps = [*self._added, *_steps_to_zero(self._derivation, self._closure, poly)]
                lemma = self._derivation.record_cut(Clause(self._given, (eq(poly),)), steps, ())
                self._derivation.remember(lemma)
                if self._closure.complete and self._closure.reduce(poly):
                    # Squaring is costly, and this one may spare the others.
                    closure = self._closure.copy()
                    closure.add(poly)
                    closure.finish()
                    self._closure, self._added = closure, [*self._added, lemma]


def _nonzero(*summands: Poly) -> tuple[tuple[Poly, Poly], ...]:
    return tuple((Poly.of(1), summand) for summand in summands if summand)


class CriticalIdeal:
    """The consequences of ∇L = 0 and of the leaf's equations."""

    def __init__(self, derivation: Derivation) -> None:
        context = derivation.context
        self.derivation, self._given = derivation, (*context.system.critical, *context.leaf_equations)
        self.closure = Closure(context.system.variables, [atom.poly for atom in self._given])
        self.effort, self.prove = QUICK, Lemmas(derivation, self._given, self.closure).prove
        self._radical: Quotient | None = None
        # All complex solutions, once they are known; and then equations for them, with no multiple solution.
        self.families: list[Family] | None = None
        self.simple_equations: list[Poly] = []

    def solve(self, effort: Effort) -> None:
        self.effort = effort
        with _within(effort):
            self.closure.finish()
        with _within(effort):
            if quotient := Quotient.of(self.closure, effort.dimension):
                families, equations = quotient.families(), quotient.radical.closure.basis
                self.prove(equations)
                self.families, self.simple_equations, self._radical = families, equations, quotient.radical

    def eliminants(self) -> list[Poly]:
        """Once the solutions are known: an equation in each variable alone, with its lemma, if that is within reach."""
        if self._radical is not None and self._radical.basis:
            with _within(THOROUGH):
                self.prove(found := self._radical.eliminants())
                return found
        return []

    @property
    def infinite(self) -> bool:
        """True only if the equations have infinitely many complex solutions."""
        return self.closure.complete and not self.closure.finite

    def short_consequences(self, most_terms: int) -> list[Poly]:
        """The lowest of those that were found, up to so many terms in all, with their lemmas."""
        chosen: list[Poly] = []
        with _within(self.effort):
            for poly in self.closure.basis:
                if eq(poly) not in self._given and (most_terms := most_terms - len(poly.terms)) >= 0:
                    self.prove([poly])
                    chosen.append(poly)
        return chosen

    def pure_powers(self) -> list[Poly] | None:
        """For each variable x, a consequence xᵏ + (terms of lower degree), with its lemma."""
        if not (self.closure.complete and self.closure.finite):
            return None
        with _within(THOROUGH):
            found = []
            for variable in map(Poly.symbol, self.closure.variables):
                rest = Poly.of(1)
                for power in count(1):
                    rest = self.closure.reduce(variable * rest)
                    if rest.degree() < power:
                        found.append(variable**power - rest)
                        break
            self.prove(found)
            return found
        return None
