"""The steps of one section, as the prover takes them. Each is run through the checker's own rule."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from ..checker.core import layers
from ..checker.core.atoms import Atom
from ..checker.core.context import Context, Region
from ..checker.core.heading import read_heading
from ..checker.core.limits import Refusal
from ..checker.core.poly import Poly
from ..checker.core.reader import Fields
from ..checker.core.rules import Notation
from ..checker.core.section import run_rule
from ..checker.core.step import Clause, Fact, Step
from ..checker.core.syntax import write_atom, write_number, write_poly
from ..checker.core.system import ARROW, components
from ..errors import InputError, Undecided
from ..models.problem import Problem

F = TypeVar("F", bound=Fact)
Case = tuple[Atom, ...]


def written(value: object) -> object:
    """A witness as JSON. An int stays an integer; a Fraction or a polynomial becomes text, and a set its label."""
    match value:
        case Poly() if any(name.startswith(ARROW) for name in value.symbols()):
            return written(components(value))
        case Poly():
            return write_poly(value)
        case Atom():
            return write_atom(value)
        case Fraction():
            return write_number(value)
        case Region():
            return value.label
        case Mapping():
            return {str(key): written(member) for key, member in value.items()}
        case list() | tuple():
            return [written(member) for member in value]
    return value


@dataclass(frozen=True)
class Entry:
    rule: str
    cited: tuple[int, ...]
    case: Case
    witness: object
    fact: Fact | None  # None for a step that only the final check runs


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


class Derivation:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        try:
            self.context: Context = read_heading(Fields(problem.heading()), set())
        except Refusal as refusal:
            raise InputError(str(refusal)) from None
        self.entries: list[Entry] = []
        self.case: Case = ()
        self.samples: dict[Case, Mapping[str, Fraction]] = {}
        self.claims: list[int] = []
        self._by_kind: dict[type[Fact], list[int]] = {}
        self._by_fact: dict[Fact, list[int]] = {}

    def _holds_here(self, index: int) -> bool:
        return set(self.entries[index].case) <= set(self.case)

    def usable(self, kind: type[Fact]) -> list[int]:
        """The steps with a fact of this kind that may be cited now, the latest first."""
        return [index for index in reversed(self._by_kind.get(kind, [])) if self._holds_here(index)]

    def index_of(self, fact: Fact) -> int | None:
        return next((index for index in self._by_fact.get(fact, []) if self._holds_here(index)), None)

    def justify(self, needed: Clause, using: Sequence[Clause]) -> list[int]:
        """The steps from which the checker's unit propagation gets the clause; takes new ones if need be."""
        from .algebra.justify import justify

        return justify(self, needed, using)

    def record(self, entry: Entry) -> int:
        index = len(self.entries)
        self.entries.append(entry)
        if entry.fact is not None:
            self._by_kind.setdefault(type(entry.fact), []).append(index)
            self._by_fact.setdefault(entry.fact, []).append(index)
        return index

    def apply(self, rule: str, witness: Mapping[str, object], using: Sequence[Clause] = ()) -> Fact:
        """Take a step, such as "dynamics.wall". Its premises are found, and its algebra is proved, on the way."""
        as_json = written(witness)
        step = DraftStep(self, as_json, using)
        try:
            fact = run_rule(layers.find_rule(rule, set()), step)
        except (Refusal, Undecided) as failure:
            raise Undecided(f"rule '{rule}': {failure}") from None
        self.record(Entry(rule, tuple(sorted(step.cited)), self.case, as_json, fact))
        return fact

    def defer(self, rule: str, witness: Mapping[str, object], premises: Iterable[Fact | int] = ()) -> int:
        """Take a costly step without running it, so that only the final check does. The witness is JSON already."""
        cited = tuple(sorted({self._step_number(premise) for premise in premises}))
        return self.record(Entry(rule, cited, self.case, witness, None))

    def _step_number(self, fact: Fact | int) -> int:
        index = fact if isinstance(fact, int) else self.index_of(fact)
        if index is None:
            raise InputError("that fact was not proved in this proof, or holds only in another case")
        return index

    def claim(self, *facts: Fact | int) -> None:
        """Have the certificate state these facts, given as such or by the number of their step."""
        self.claims += (index for index in map(self._step_number, facts) if index not in self.claims)

    def section(self) -> dict[str, object]:
        """The section as JSON, without the steps that no claim needs."""
        kept = {*self.claims, *self._by_kind.get(Notation, [])}
        for index in reversed(range(len(self.entries))):
            if index in kept:
                kept.update(self.entries[index].cited)
        numbers = {old: new for new, old in enumerate(sorted(kept))}
        entries = [self.entries[index] for index in numbers]
        cases = list(dict.fromkeys(entry.case for entry in entries if entry.case))
        steps = [
            {"rule": entry.rule}
            | ({"from": [numbers[index] for index in entry.cited]} if entry.cited else {})
            | ({"case": cases.index(entry.case)} if entry.case else {})
            | {"witness": entry.witness}
            for entry in entries
        ]
        rest = {
            "unknowns": list(self.context.unknowns),
            "cases": [written({"when": case, "sample": self.samples[case]}) for case in cases],
        }
        heading = self.problem.heading() | {key: value for key, value in rest.items() if value}
        return heading | {"steps": steps, "claims": [numbers[index] for index in self.claims]}
