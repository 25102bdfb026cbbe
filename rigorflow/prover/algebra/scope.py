"""What is known under some assumptions, and the step behind each piece of it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from flint import fmpq_mpoly

from ...checker.core.atoms import Atom
from .comparisons import Condition, Form, Forms, Implication, proportion
from .deductions import Cancellation, Cut, Found, Multiple, SignedProduct
from .rewriting import Rewrite

Reason = tuple[Found | None, tuple[Condition, ...]]  # a step, if one is needed, and the atoms that it starts from
Lemma = tuple[int, Implication]  # with the number of its step


class Contradiction(Exception):
    """The assumptions cannot all hold, by these steps."""

    def __init__(self, steps: list[Found]) -> None:
        super().__init__()
        self.steps = steps


class Scope:
    def __init__(
        self, forms: Forms, case: tuple[Atom, ...], assumed: Iterable[Condition], parent: Scope | None
    ) -> None:
        self.forms = forms
        self.case = case
        self.parent = parent  # knows what is true of the parameters alone
        self.assumed = tuple(assumed)
        self.reasons: dict[Condition, Reason] = {}
        self.substitutions: list[Rewrite] = []
        self.relations: list[Rewrite] = []  # equations that could not be solved for a symbol
        self.tried: dict[Form, int] = {}  # the effort with which a sign was last sought
        self.depth = 0  # of the search for a sign
        for atom in (*forms.standing, *map(forms.comparison, case), *self.assumed):
            self.add(atom, (None, ()))

    def add(self, atom: Condition, reason: Reason) -> None:
        if atom in self.reasons:
            return
        self.reasons[atom] = reason
        if atom.truth is False:
            raise Contradiction(self.steps_for([atom]))
        if atom.negation in self.reasons:
            raise Contradiction(self.steps_for([atom, atom.negation]))
        for weaker in atom.weaker:
            self.reasons.setdefault(weaker, (None, (atom,)))

    def knows(self, atom: Condition) -> bool:
        return atom in self.reasons or atom.truth is True

    def steps_for(self, atoms: Iterable[Condition]) -> list[Found]:
        steps, seen, waiting = list[Found](), set[Condition](), list(atoms)
        while waiting:
            atom = waiting.pop()
            if atom not in seen and not atom.truth:
                seen.add(atom)
                step, antecedents = self.reasons[atom]
                if step is not None:
                    steps.append(step)
                waiting += antecedents
        return steps[::-1]

    def propagate(self, lemmas: Sequence[Lemma]) -> list[Condition]:
        """Unit propagation, as the checker does it. Gives the atoms that it found."""
        found: list[Condition] = []
        count = -1
        while count < len(found):
            count = len(found)
            for step, lemma in lemmas:
                atoms = lemma.counterexample
                undecided = {atom for atom in atoms if not self.knows(atom)}
                if not undecided:
                    raise Contradiction([*self.steps_for(atoms), step])
                if len(undecided) == 1 and not self.knows((atom := undecided.pop()).negation):
                    found.append(atom.negation)
                    self.add(atom.negation, (step, tuple(other for other in atoms if other is not atom)))
        return found

    def lookup(self, form: Form) -> Condition | None:
        """The strongest known atom about a form with symbols."""
        for atom in (form.zero, form.positive, form.negative):
            if atom in self.reasons:
                return atom
        weak = [atom for atom in (form.above, form.below, form.nonzero) if atom in self.reasons]
        if len(weak) < 2:
            return weak[0] if weak else None
        goal = form.zero if weak[1] is form.below else form.positive if weak[0] is form.above else form.negative
        self.deduce(goal, [SignedProduct(1, (form.nonzero,) * 2), SignedProduct(1, (form.above, form.below))], [])
        return goal

    def deduce(self, goal: Condition, terms: Sequence[SignedProduct], multiples: Sequence[Multiple]) -> None:
        """Learn the goal from a `Cancellation`."""
        if not self.knows(goal):
            identity = Cancellation(goal, terms, multiples)
            self.add(goal, (identity, identity.proves.given))

    def conclude(
        self,
        poly: fmpq_mpoly,
        multiplier: SignedProduct,
        terms: Sequence[SignedProduct],
        multiples: Sequence[Multiple] = (),
    ) -> Condition | None:
        """Learn what multiplier · poly = Σ terms + Σ multiples says of poly, where the multiplier is not zero."""
        if not poly:
            return None
        if not terms:
            goal = self.forms.compare(poly, "=")
            self.deduce(goal, [multiplier * SignedProduct.of(-poly, goal.negation)], multiples)
            return goal
        if multiplier.unsigned:
            evener = SignedProduct(1, multiplier.unsigned)
            multiplier, terms = multiplier * evener, [term * evener for term in terms]
            multiples = [(factor * evener.value, equation) for factor, equation in multiples]
        signs, strict = {term.sign for term in terms}, any(term.nonzero for term in terms)
        if signs in ({1}, {-1}):
            goal = self.forms.compare(poly * (terms[0].sign * multiplier.sign), ">" if strict else ">=")
            self.deduce(goal, [*terms, multiplier * SignedProduct.of(-poly, goal.negation)], multiples)
            return goal
        if len(terms) == 1 and strict:
            goal = self.forms.compare(poly, "!=")
            self.deduce(goal, terms, [*multiples, (multiplier.value * -proportion(poly, goal.poly), goal.negation)])
            return goal
        return None

    def inherit(self, atom: Condition) -> None:
        """Take over an atom that the parent knows, as one step that later ones can cite."""
        if self.parent is not None and atom not in self.reasons:
            steps = self.parent.steps_for([atom])
            if len(steps) > 1:
                steps = [Cut(Implication((), (atom,)), steps, self.parent.case)]
            self.add(atom, (next(iter(steps), None), ()))


def is_decisive(atom: Condition | None) -> bool:
    return atom is not None and atom.relation in ("=", ">")
