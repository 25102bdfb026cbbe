"""The Coq text of one section as it grows, with what its proofs may cite."""

import re
from collections.abc import Iterable, Sequence

from ..checker.core.atoms import Atom
from ..checker.core.context import Context, Definition
from ..checker.core.poly import Poly
from ..checker.core.section import Derived
from . import terms
from .script import Cited, Script
from .terms import Sides, name, names, proposition


class SectionText:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.system = system = context.system
        self.blocks: list[str] = []
        self.setting: list[str] = []  # the parameters and the conditions of the domain
        self.proved: list[str] = []  # the titles of its theorems and lemmas
        self.assumed: list[str] = []  # the titles of its other hypotheses
        self.needs: dict[str, list[str]] = {}  # for each title, those hypotheses on which it rests
        self.standing: dict[Atom, str] = {}
        self.definitions: list[Definition] = []
        self.clauses: dict[int, Cited] = {}
        self.functions: list[str] = []  # the polynomial functions of the state that it defines
        self.unfold = ""  # what a tactic begins with, to unfold them
        self.invariants = {key: f"invariant_{number}" for number, key in enumerate(system.invariants, 1)}
        # Inner products are not free: hypotheses tie them together, so they are fixed for the whole section.
        self.fixed_state = () if system.in_coordinates else (*system.variables, *system.unknowns)
        self.state = system.variables if system.in_coordinates else ()

    def applied(self, function: str) -> str:
        return f"{function} {names(self.system.variables)}"

    def add(self, text: str) -> None:
        self.blocks.append(terms.wrapped(text))

    def add_variables(self, symbols: Sequence[str]) -> None:
        if symbols:
            self.add(f"Variables {terms.reals(symbols)}.")
            self.setting += map(name, symbols)

    def add_function(self, title: str, poly: Poly) -> None:
        self.add(f"Definition {title} ({names(self.system.variables)} : R) : R := {terms.polynomial(poly)}.")
        self.functions.append(title)

    def add_unfolding(self, others: Sequence[str] = ()) -> None:
        self.add(f"Ltac expand := cbv beta iota zeta delta [{' '.join([*self.functions, *others])}].")
        self.unfold = "expand; "

    def script(self, bound: Sequence[str] = (), given: Iterable[Atom] = ()) -> Script:
        script = Script(self.standing, self.definitions, bound)
        script.assume(given)
        return script

    def premises(self, step: Derived) -> list[Cited]:
        return [self.clauses[index] for index in step.premises if index in self.clauses]

    def assume(self, title: str, binders: str, premises: Iterable[str], conclusion: str) -> None:
        self.blocks.append(terms.statement("Hypothesis", title, binders, premises, conclusion))
        self.assumed.append(title)
        self.needs[title] = [title]

    def prove(
        self, kind: str, title: str, binders: str, premises: Iterable[str], conclusion: str, tactics: Sequence[str]
    ) -> None:
        words = set(re.findall(r"\w+", " ".join(tactics)))
        needed = {hypothesis for word in words for hypothesis in self.needs.get(word, ())}
        self.needs[title] = [hypothesis for hypothesis in self.assumed if hypothesis in needed]
        # Coq refuses a proof that uses a hypothesis beyond those after `using`, so it checks what the header reports.
        using = " ".join(["Proof using", *self.setting, *self.needs[title]])
        proof = terms.proof(f"{using}." if self.system.in_coordinates else "Proof.", tactics)
        self.blocks.append(f"{terms.statement(kind, title, binders, premises, conclusion)}\n{proof}")
        self.proved.append(title)

    def prove_required(
        self, kind: str, title: str, goal: Sides, step: Derived | None, bound: Sequence[str] = ()
    ) -> None:
        """Prove what a rule required of the clauses that its step cites; with no step, of the domain alone."""
        case = step.case if step else ()
        script = self.script(bound, case)
        script.show(goal, self.unfold, self.premises(step) if step else [])
        self.prove(kind, title, terms.reals(bound), map(proposition, case), str(goal), script.tactics)
