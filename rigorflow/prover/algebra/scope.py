"""What is known under some assumptions, and the step behind each piece of it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from ...checker.core.atoms import Atom, eq, ge, gt, ne
from ...checker.core.poly import Poly
from ...checker.core.step import Clause
from .factoring import ratio
from .products import Multiple, Product, refutation
from .rewriting import Rewrite

if TYPE_CHECKING:
    from ..ledger import Ledger

Reason = tuple[int | None, tuple[Atom, ...]]  # a step, if one is needed, and the atoms that it starts from


@lru_cache(maxsize=1 << 15)
def comparisons(poly: Poly) -> tuple[Atom, ...]:
    """p = 0, p ≥ 0 and p ≤ 0, where p is the polynomial scaled as an equation scales it."""
    return eq(poly).consequences


class Contradiction(Exception):
    """The assumptions cannot all hold, by these steps."""

    def __init__(self, steps: set[int]) -> None:
        super().__init__()
        self.steps = steps


class Scope:
    def __init__(self, ledger: Ledger, assumed: Iterable[Atom], parent: Scope | None) -> None:
        self.ledger = ledger
        self.context = ledger.context
        self.case = ledger.case
        self.parent = parent  # knows what is true of the parameters alone
        self.assumed = tuple(assumed)
        self.reasons: dict[Atom, Reason] = {}
        self.substitutions: list[Rewrite] = []
        self.relations: list[Rewrite] = []  # equations that could not be solved for a symbol
        self.tried: dict[Poly, int] = {}  # the effort with which a sign was last sought
        self.constants = self.context.constant_symbols
        self.settled = False
        self.depth = 0  # of the search for a sign
        for atom in (*self.context.standing_atoms(), *self.case, *self.assumed):
            self.add(atom, (None, ()))

    def add(self, atom: Atom, reason: Reason) -> None:
        if atom in self.reasons:
            return
        self.reasons[atom] = reason
        if atom.truth is False:
            raise Contradiction(self.steps_for([atom]))
        if atom.negation in self.reasons:
            raise Contradiction(self.steps_for([atom, atom.negation]))
        for weaker in atom.consequences[1:]:
            self.reasons.setdefault(weaker, (None, (atom,)))

    def knows(self, atom: Atom) -> bool:
        return atom in self.reasons or atom.truth is True

    def steps_for(self, atoms: Iterable[Atom]) -> set[int]:
        steps, seen, waiting = set[int](), set[Atom](), list(atoms)
        while waiting:
            atom = waiting.pop()
            if atom not in seen and not atom.truth:
                seen.add(atom)
                step, antecedents = self.reasons[atom]
                steps.update(() if step is None else (step,))
                waiting += antecedents
        return steps

    def propagate(self, clauses: Sequence[tuple[int, Clause]]) -> list[Atom]:
        """Unit propagation, as the checker does it. Gives the atoms that it found."""
        found: list[Atom] = []
        count = -1
        while count < len(found):
            count = len(found)
            for step, clause in clauses:
                atoms = clause.counterexample()
                undecided = {atom for atom in atoms if not self.knows(atom)}
                if not undecided:
                    raise Contradiction({step, *self.steps_for(atoms)})
                if len(undecided) == 1 and not self.knows((atom := undecided.pop()).negation):
                    found.append(atom.negation)
                    self.add(atom.negation, (step, tuple(other for other in atoms if other != atom)))
        return found

    def lookup(self, poly: Poly) -> Atom | None:
        """The strongest known atom about a polynomial with symbols."""
        zero, above, below = comparisons(poly)
        for atom in (zero, below.negation, above.negation):
            if atom in self.reasons:
                return atom
        if above in self.reasons and below in self.reasons:
            self.deduce(zero, [Product(atoms=(zero.negation,) * 2), Product(atoms=(above, below))], [])
            return zero
        for weak in (above, below):
            if weak in self.reasons and zero.negation in self.reasons:
                strict = Atom(weak.poly, ">")
                self.deduce(strict, [Product(atoms=(zero.negation,) * 2), Product(atoms=(weak, strict.negation))], [])
                return strict
        return next((atom for atom in (above, below, zero.negation) if atom in self.reasons), None)

    def deduce(self, goal: Atom, terms: Sequence[Product], multiples: Sequence[Multiple]) -> None:
        """Learn the goal from an identity, as `refutation` takes it."""
        if not self.knows(goal):
            clause, witness = refutation(goal, terms, multiples)
            self.add(goal, (self.ledger.tautology(clause, witness), clause.given))

    def conclude(
        self, poly: Poly, multiplier: Product, terms: Sequence[Product], multiples: Sequence[Multiple] = ()
    ) -> Atom | None:
        """Learn what multiplier · poly = Σ terms + Σ multiples says of poly, where the multiplier is not zero."""
        if not poly:
            return None
        if not terms:
            goal = eq(poly)
            self.deduce(goal, [multiplier * Product.of(-poly, goal.negation)], multiples)
            return goal
        if multiplier.unsigned:
            evener = Product(atoms=multiplier.unsigned)
            multiplier, terms = multiplier * evener, [term * evener for term in terms]
            multiples = [(factor * evener.value, equation) for factor, equation in multiples]
        signs, strict = {term.sign for term in terms}, any(term.nonzero for term in terms)
        if signs in ({1}, {-1}):
            signed = poly * (terms[0].sign * multiplier.sign)
            goal = gt(signed) if strict else ge(signed)
            self.deduce(goal, [*terms, multiplier * Product.of(-poly, goal.negation)], multiples)
            return goal
        if len(terms) == 1 and strict:
            goal = ne(poly)
            self.deduce(goal, terms, [*multiples, (multiplier.value * -ratio(poly, goal.poly), goal.negation)])
            return goal
        return None

    def inherit(self, atom: Atom) -> None:
        """Take over an atom that the parent knows, as one step that later ones can cite."""
        if self.parent is not None and atom not in self.reasons:
            clause, steps = Clause((), (atom,)), self.parent.steps_for([atom])
            if len(steps) > 1:
                steps = {self.ledger.cut(clause, steps, self.parent.case)}
            self.add(atom, (next(iter(steps), None), ()))


def is_decisive(atom: Atom | None) -> bool:
    return atom is not None and atom.relation in ("=", ">")
