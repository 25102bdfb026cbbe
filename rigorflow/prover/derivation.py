"""Taking steps: each is run through the checker's own rule, which says what it needs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from ..checker.core import layers
from ..checker.core.atoms import Atom
from ..checker.core.context import Definition
from ..checker.core.limits import Refusal
from ..checker.core.rules import Notation
from ..checker.core.section import run_rule
from ..checker.core.step import Clause, Fact, Step
from ..errors import Undecided
from ..models.problem import Problem
from .algebra.justify import Algebra, Hint
from .ledger import Entry, Ledger, written

F = TypeVar("F", bound=Fact)


class DraftStep(Step):
    """A step that finds its own premises among the earlier facts, and notes which it has used."""

    def __init__(self, derivation: Derivation, witness: object, using: Sequence[Clause]) -> None:
        super().__init__(derivation.context, derivation.case, [], witness)
        self._derivation, self._using = derivation, using
        self.cited: set[int] = set()

    def require(self, given: Iterable[Atom], *then: Atom) -> None:
        self.cited.update(self._derivation.justify(Clause(tuple(given), then), self._using))

    def find(self, kind: type[F], **fields: object) -> F | None:
        for index in self._derivation.usable(kind):
            self.premises = [fact for fact in [self._derivation.entries[index].fact] if fact]
            if (found := super().find(kind, **fields)) is not None:
                self.cited.add(index)
                return found
        return None


class Derivation(Ledger):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._algebra = Algebra(self)

    def justify(self, needed: Clause, using: Sequence[Clause], hint: Hint | None = None) -> set[int]:
        """The steps from which the checker's unit propagation gets the clause; takes new ones if need be."""
        if any(atom.truth for atom in needed.then) or not set(needed.then).isdisjoint(needed.given):
            return set()
        return self._algebra.justify(needed, [self.step_number(lemma) for lemma in using], hint)

    def _remember(self, index: int, clause: Clause) -> None:
        self._algebra.remember(index)
        if not clause.given and all(atom.poly.symbols() <= self.context.constant_symbols for atom in clause.then):
            self._algebra.forget_scopes()

    def lemma(self, clause: Clause, using: Sequence[Clause] = (), hint: Hint | None = None) -> Clause:
        """Prove a clause, which later steps use wherever its hypotheses are literally theirs."""
        self._remember(self.cut(clause, self.justify(clause, using, hint), self.case), clause)
        return clause

    def apply(self, rule: str, witness: Mapping[str, object], using: Sequence[Clause] = ()) -> Fact:
        """Take a step, such as "dynamics.wall". Its premises are found, and its algebra is proved, on the way."""
        as_json = written(witness)
        step = DraftStep(self, as_json, using)
        try:
            fact = run_rule(layers.find_rule(rule, set()), step)
        except (Refusal, Undecided) as failure:
            raise Undecided(f"rule '{rule}': {failure}") from None
        index = self.record(Entry(rule, tuple(sorted(step.cited)), self.case, as_json, fact))
        if isinstance(fact, Clause):
            self._remember(index, fact)
        elif isinstance(fact, Notation) and isinstance(fact.subject, Definition):
            self._algebra.forget_scopes()
        return fact

    def defer(self, rule: str, witness: Mapping[str, object], premises: Iterable[Fact | int] = ()) -> int:
        """Take a costly step without running it, so that only the final check does. The witness is JSON already."""
        cited = tuple(sorted({self.step_number(premise) for premise in premises}))
        return self.record(Entry(rule, cited, self.case, witness, None))
