"""The search for a proof of one clause."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from ...checker.core.atoms import Atom, eq
from ...checker.core.poly import Poly
from ...checker.core.step import Clause
from ...checker.core.wording import Wording, plain
from ...errors import Undecided
from ..ledger import Case, Ledger, OutOfAttempts
from .factoring import exact_quotient, factors
from .learning import settle
from .rewriting import reduce
from .scope import Contradiction, Scope
from .signs import from_sum, nonzero_product, recompute, sign

MOST_EFFORT = 2
MOST_SPLITS = 3
MANY_HYPOTHESES = 30  # past this, asking a scope that is already built is cheaper than propagating afresh


@dataclass(frozen=True)
class Hint:
    """times · (the goal's polynomial) is the sum of `parts`, and of a rest whose sign is plain."""

    poly: Poly
    times: Poly
    parts: tuple[Poly, ...]


class Algebra:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._lemmas: list[int] = []
        self._by_conclusion: dict[tuple[Atom, ...], list[int]] = {}
        self._bases: dict[Case, Scope] = {}
        self._recent: dict[object, Scope] = {}

    def remember(self, step: int) -> None:
        """Let later proofs use this clause without being told to."""
        self._lemmas.append(step)
        for _, clause in self._clauses([step]):
            self._by_conclusion.setdefault(clause.then, []).append(step)
        self._recent.clear()

    def forget_scopes(self) -> None:
        """After a definition, or a lemma about the parameters, there is more to be known of them."""
        self._recent.clear()
        self._bases.clear()

    def _clauses(self, steps: Sequence[int]) -> list[tuple[int, Clause]]:
        facts = ((step, self._ledger.entries[step].fact) for step in steps if self._ledger.holds_here(step))
        return [(step, fact) for step, fact in facts if isinstance(fact, Clause)]

    def _about_parameters(self) -> list[tuple[int, Clause]]:
        constants = self._ledger.context.constant_symbols
        return [
            (step, clause)
            for step, clause in self._clauses(self._lemmas)
            if not clause.given and len(clause.then) == 1 and clause.then[0].poly.symbols() <= constants
        ]

    def _base(self) -> Scope:
        case = self._ledger.case
        if case not in self._bases:
            with self._ledger.in_case(()):
                parent = self._base() if case else None
            self._bases[case] = Scope(self._ledger, (), parent)
            settle(self._bases[case], self._about_parameters())
        return self._bases[case]

    def _is_recent(self, assumed: Sequence[Atom], using: Sequence[int]) -> bool:
        return (self._ledger.case, tuple(assumed), tuple(using)) in self._recent

    def _scope(self, assumed: Sequence[Atom], using: Sequence[int]) -> Scope:
        """A rule's obligations often share their hypotheses, so the last few scopes are kept."""
        key = (self._ledger.case, tuple(assumed), tuple(using))
        # It is put back only once settled: a scope that met a contradiction is left half built.
        scope = self._recent.pop(key, None) or Scope(self._ledger, assumed, self._base())
        equations = [(s, clause) for s, clause in self._about_parameters() if clause.then[0].relation == "="]
        settle(scope, [*self._clauses(using), *equations])
        self._recent = dict(list(self._recent.items())[-16:]) | {key: scope}
        return scope

    def justify(self, needed: Clause, using: Sequence[int] = (), hint: Hint | None = None) -> set[int]:
        """The steps from which the checker's unit propagation gets the clause. Takes new ones if need be."""
        for step, lemma in self._clauses(self._by_conclusion.get(needed.then, [])):
            if set(lemma.given) <= set(needed.given):
                return {step}
        self._ledger.reset_attempts()
        try:
            steps = self._search(needed, using, hint, MOST_SPLITS)
        except OutOfAttempts:
            self.forget_scopes()
            steps = None
        if steps is None:
            sentence = plain(needed.words(Wording(self._ledger.context)))
            raise Undecided(f"no proof was found of this; a lemma or a hint may help. {sentence[:2000]}")
        return steps

    def _search(self, needed: Clause, using: Sequence[int], hint: Hint | None, splits: int) -> set[int] | None:
        attempts: list[Callable[[], set[int] | None]] = [partial(self._by_propagation, needed, using)]
        if len(needed.given) > MANY_HYPOTHESES and len(needed.then) == 1 and self._is_recent(needed.given, using):
            attempts.insert(0, partial(self._directly, needed, using, 0))
        if hint is not None:
            attempts.append(partial(self._by_hint, needed, using, hint))
        for effort in range(MOST_EFFORT + 1):
            if len(needed.then) == 1:
                attempts.append(partial(self._directly, needed, using, effort))
            attempts.append(partial(self._by_contradiction, needed, using, effort))
        for attempt in attempts:
            try:
                if (steps := attempt()) is not None:
                    return steps
            except Contradiction as contradiction:
                self._recent.clear()
                return contradiction.steps
        return self._by_cases(needed, using, splits) if splits else None

    def _by_propagation(self, needed: Clause, using: Sequence[int]) -> None:
        Scope(self._ledger, needed.counterexample(), None).propagate(self._clauses([*using, *self._lemmas]))

    def _by_hint(self, needed: Clause, using: Sequence[int], hint: Hint) -> set[int] | None:
        scope = self._scope(needed.given, using)
        equations = [atom for atom in scope.reasons if atom.relation == "="]
        multiples, summands = [], []
        for part in filter(None, hint.parts):
            quotients = ((exact_quotient(part, equation.poly), equation) for equation in equations)
            multiple = next(((quotient, equation) for quotient, equation in quotients if quotient), None)
            multiples += [multiple] if multiple else []
            summands += [] if multiple else [part]
        rest, multiplier = hint.times * hint.poly - Poly.sum(hint.parts), nonzero_product(scope, hint.times, 1)
        if multiplier is None:
            return None
        if not scope.ledger.vanishes(rest):
            reduction = reduce(rest, [*scope.substitutions, *scope.relations])
            if scope.ledger.vanishes(reduction.rest):
                scale, multiplier = reduction.multiplier.value, multiplier * reduction.multiplier
                summands = [summand * scale for summand in summands]
                multiples = [*((factor * scale, equation) for factor, equation in multiples), *reduction.multiples]
            else:
                summands.append(rest)
        for effort in range(MOST_EFFORT + 1):
            from_sum(scope, hint.poly, multiplier, summands, effort, multiples)
            scope.lookup(hint.poly)
            if scope.knows(needed.then[0]):
                return scope.steps_for(needed.then)
        return None

    def _directly(self, needed: Clause, using: Sequence[int], effort: int) -> set[int] | None:
        scope, (goal,) = self._scope(needed.given, using), needed.then
        if goal.truth is None:
            sign(scope, goal.poly, effort, goal)
        return scope.steps_for([goal]) if scope.knows(goal) else None

    def _by_contradiction(self, needed: Clause, using: Sequence[int], effort: int) -> None:
        scope = self._scope(needed.counterexample(), using)
        lemmas = [atom for _, clause in self._clauses(using) for atom in clause.then if scope.knows(atom)]
        for atom in [*reversed(scope.assumed), *lemmas, *(rewrite.equation for rewrite in scope.relations)]:
            if atom.truth is None:
                recompute(scope, eq(atom.poly).poly, effort, lambda _: False)
        for rewrite in scope.substitutions:
            recompute(scope, rewrite.equation.poly, effort, lambda _: False)

    def _by_cases(self, needed: Clause, using: Sequence[int], splits: int) -> set[int] | None:
        """Split on whether a factor of an equation is zero."""
        scope = self._scope(needed.counterexample(), using)
        parts = (part for rewrite in scope.relations for part, _ in factors(rewrite.equation.poly)[1])
        atom = next((eq(part) for part in parts if scope.lookup(part) is None), None)
        if atom is None:
            return None
        cuts = set()
        for assumed in (atom, atom.negation):
            branch = Clause((*needed.given, assumed), needed.then)
            steps = self._search(branch, using, None, splits - 1)
            if steps is None:
                return None
            cuts.add(self._ledger.cut(branch, steps, self._ledger.case))
        return cuts
