"""The Coq text of one section as it grows, with what its proofs may cite."""

from collections.abc import Iterable, Sequence

from ..checker.core.atoms import Atom
from ..checker.core.context import Context, Definition
from ..checker.core.poly import Poly
from ..checker.core.section import Derived
from . import terms
from .script import Cited, Script
from .terms import Comparison, names, proposition


class Theory:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.system = system = context.system
        self.blocks: list[str] = []
        self.proved: list[str] = []  # the titles of its theorems and lemmas
        self.assumed: list[str] = []  # the titles of the clauses that it takes as hypotheses
        self.standing: dict[Atom, str] = {}
        self.definitions: list[Definition] = []
        self.clauses: dict[int, Cited] = {}
        self.functions: list[str] = []  # the polynomial functions of the state that it defines
        self.invariants = {key: f"invariant_{number}" for number, key in enumerate(system.invariants, 1)}
        # Inner products are not free: hypotheses tie them together, so they are fixed for the whole section.
        self.fixed_state = () if system.in_coordinates else (*system.variables, *system.unknowns)
        self.state = system.variables if system.in_coordinates else ()

    @property
    def unfold(self) -> str:
        return f"unfold {', '.join(self.functions)}; " if self.functions else ""

    def applied(self, function: str) -> str:
        return f"{function} {names(self.system.variables)}"

    def add(self, text: str) -> None:
        self.blocks.append(terms.wrapped(text))

    def add_function(self, title: str, poly: Poly) -> None:
        self.add(f"Definition {title} ({names(self.system.variables)} : R) : R := {terms.polynomial(poly)}.")
        self.functions.append(title)

    def script(self, bound: Sequence[str] = (), given: Iterable[Atom] = ()) -> Script:
        script = Script(self.standing, self.definitions, bound)
        script.assume(given)
        return script

    def premises(self, step: Derived) -> list[Cited]:
        return [self.clauses[index] for index in step.premises if index in self.clauses]

    def prove(
        self, kind: str, title: str, binders: str, premises: Iterable[str], conclusion: str, tactics: Iterable[str]
    ) -> None:
        self.blocks.append(f"{terms.statement(kind, title, binders, premises, conclusion)}\n{terms.proof(tactics)}")
        self.proved.append(title)

    def prove_required(
        self,
        kind: str,
        title: str,
        goal: Comparison,
        step: Derived | None,
        bound: Sequence[str] = (),
        given: Sequence[Comparison] = (),
    ) -> None:
        """Prove what a rule required of the clauses that its step cites; with no step, of the domain alone."""
        case = step.case if step else ()
        script = self.script(bound, case)
        for premise in given:
            script.assume_comparison(premise, self.unfold)
        script.deny([script.restate(goal, self.unfold)])
        script.propagate(self.premises(step) if step else [])
        premises = [*map(proposition, case), *map(str, given)]
        self.prove(kind, title, terms.reals(bound), premises, str(goal), script.tactics)
