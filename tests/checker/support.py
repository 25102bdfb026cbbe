"""Small systems on which one rule at a time is run, with premises built directly.

toy = Toy("(x^2 - 1)^2 + a*y^2", "x y", parameters={"a": 1}, domain="a > 0")
right = toy.set("A", "x = 1, y = 0")
assert toy.run("dynamics.critical", {"set": "A"}) == Critical(right)
with refused("is missing"):
    toy.run("dynamics.attracts", {"set": "A"}, Critical(right))
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import prod

import pytest

from rigorflow.checker.core import atoms, layers, names
from rigorflow.checker.core.atoms import Atom
from rigorflow.checker.core.context import Context, Region
from rigorflow.checker.core.heading import read_heading
from rigorflow.checker.core.limits import Refusal
from rigorflow.checker.core.poly import Poly
from rigorflow.checker.core.reader import Fields
from rigorflow.checker.core.records import Record
from rigorflow.checker.core.section import run_rule
from rigorflow.checker.core.step import Clause, Fact, Step
from rigorflow.checker.core.syntax import write_atom, write_number, write_poly
from rigorflow.checker.core.wording import Wording, plain
from rigorflow.checker.present.verdict import Verdict, check
from rigorflow.reporting.name_file import name_file

COMPARISONS = {"=": atoms.eq, "!=": atoms.ne, ">=": atoms.ge, ">": atoms.gt, "<=": atoms.le, "<": atoms.lt}
GRID = tuple(map(Fraction, ("0", "1", "-1", "1/2", "-1/2", "2", "-2")))


def poly(text: str | int) -> Poly:
    """A polynomial from a formula with brackets, such as "(x - 1/2)^2"."""

    def python(token: re.Match[str]) -> str:
        if token[0].startswith("^"):
            return f"**{token[0][1:]}"
        return f"Fraction({token[0]})" if token[0].isdigit() else f"Poly.symbol({token[0]!r})"

    return Poly.of(eval(re.sub(r"\^\d+|\w+", python, str(text)), {"Fraction": Fraction, "Poly": Poly}))


def powers(count: int, coefficient: int = 1, name: str = "x") -> Poly:
    """The coefficient times x + x² + …, with so many terms."""
    return Poly({((name, power),): Fraction(coefficient) for power in range(1, count + 1)})


def atom(text: str) -> Atom:
    """An atom from a comparison, such as "x^2 <= y"."""
    left, relation, right = re.split(r" (!=|>=|<=|=|<|>) ", text)
    return COMPARISONS[relation](poly(left), poly(right))


def atom_list(text: str) -> tuple[Atom, ...]:
    return tuple(atom(part) for part in text.split(", ") if part)


def clause(given: str, then: str = "") -> Clause:
    return Clause(atom_list(given), atom_list(then))


def expanded(text: str | int) -> str:
    """A formula as a certificate writes it."""
    return write_poly(poly(text))


def written_atoms(text: str) -> list[str]:
    return [write_atom(each) for each in atom_list(text)]


def refused(reason: str) -> pytest.RaisesExc[Refusal]:
    """A block that the checker must refuse, with these words in its reason."""
    return pytest.raises(Refusal, match=re.escape(reason))


def encoded(*sections: object, **head: object) -> bytes:
    return json.dumps({"format": "rigorflow-certificate", "version": 1, "sections": sections} | head).encode()


def checked(*sections: object, **head: object) -> Verdict:
    return check(encoded(*sections, **head))


def claims_of(part: Sequence[Record]) -> list[Record]:
    """The records of a named theorem's part that are not its setting."""
    setting = ("Model", "System", "Domain", "Leaf", "Unknown", "Definition", "Set")
    return [record for record in part if record["is"] not in setting]


def hold_name(monkeypatch: pytest.MonkeyPatch, name: str, sections: Sequence[object], theorem: str = "") -> None:
    """Have the checker hold what these sections prove under a name, and no other name."""
    files = {f"names/{name}.jsonl": name_file(checked(*sections)).encode(), f"names/{name}.txt": theorem.encode()}
    monkeypatch.setattr(names.pkgutil, "get_data", lambda _, resource: files.get(resource))


def value_at(polynomial: Poly, point: Mapping[str, Fraction]) -> Fraction:
    terms = (value * prod(point[name] ** k for name, k in monomial) for monomial, value in polynomial.terms.items())
    return sum(terms, Fraction(0))


def holds_at(condition: Atom, point: Mapping[str, Fraction]) -> bool:
    value = value_at(condition.poly, point)
    return {"=": value == 0, "!=": value != 0, ">=": value >= 0, ">": value > 0}[condition.relation]


def satisfiable(conditions: Iterable[Atom], grid: Sequence[Fraction] = GRID) -> bool:
    """Whether some point of the grid meets all the conditions."""

    def search(waiting: list[tuple[set[str], Atom]], point: dict[str, Fraction]) -> bool:
        if not all(holds_at(condition, point) for names, condition in waiting if names <= point.keys()):
            return False
        waiting = [(names, condition) for names, condition in waiting if not names <= point.keys()]
        if not waiting:
            return True
        name = min(min((names - point.keys() for names, _ in waiting), key=len))
        return any(search(waiting, point | {name: value}) for value in grid)

    return search([(condition.poly.symbols(), condition) for condition in conditions], {})


class LenientStep(Step):
    """Grants every algebraic hypothesis that has no counterexample on a grid.

    So when it refuses one, the hypothesis is false, and no true premises could have made the step pass.
    """

    grid: Sequence[Fraction] = GRID

    def require(self, given: Iterable[Atom], *then: Atom) -> None:
        needed = Clause(tuple(given), then)
        if satisfiable([*self.context.standing_atoms(), *self.case, *needed.counterexample()], self.grid):
            super().require(needed.given, *then)


class Toy:
    """The context of one section. Formulas may have brackets; lists of names and of atoms are single strings."""

    def __init__(
        self,
        loss: str,
        variables: str = "x y",
        *,
        parameters: Mapping[str, int | Fraction] | None = None,
        domain: str = "",
        invariants: Mapping[str, str] | None = None,
        leaf: Mapping[str, str | int] | None = None,
        unknowns: str = "",
        grid: Sequence[Fraction] = GRID,
    ) -> None:
        system = {"variables": variables.split(), "loss": expanded(loss)}
        self.heading: dict[str, object] = {
            "system": system | {"invariants": {name: expanded(text) for name, text in (invariants or {}).items()}},
            "parameters": {name: write_number(value) for name, value in (parameters or {}).items()},
            "domain": written_atoms(domain),
            "leaf": {name: expanded(text) for name, text in (leaf or {}).items()},
            "unknowns": unknowns.split(),
        }
        self.context: Context = read_heading(Fields(self.heading), set())
        self.grid = grid

    @classmethod
    def from_heading(cls, heading: Mapping[str, object], grid: Sequence[Fraction] = GRID) -> "Toy":
        toy = cls("x", grid=grid)
        toy.heading = dict(heading)
        toy.context = read_heading(Fields(toy.heading), set())
        return toy

    def set(self, label: str, conditions: str = "", **flags: object) -> Region:
        """Name a set; the flags are `critical`, `on_leaf` and `box`."""
        self.run("core.set", {"label": label, "conditions": written_atoms(conditions), **flags})
        return self.context.regions[label]

    def run(self, rule: str, witness: Mapping[str, object], *premises: Fact, case: str = "") -> Fact:
        """Run a rule, granting its algebraic hypotheses unless a point of the grid refutes one."""
        step = LenientStep(self.context, atom_list(case), premises, dict(witness))
        step.grid = self.grid
        return run_rule(layers.find_rule(rule, set()), step)

    def run_strictly(self, rule: str, witness: Mapping[str, object], *premises: Fact, case: str = "") -> Fact:
        """Run a rule exactly as the checker does."""
        return run_rule(layers.find_rule(rule, set()), Step(self.context, atom_list(case), premises, dict(witness)))

    def needs_each(self, rule: str, witness: Mapping[str, object], *premises: Fact) -> Fact:
        """Run a rule, and see that it is refused without any one of its premises."""
        for index in range(len(premises)):
            with pytest.raises(Refusal):
                self.run(rule, witness, *premises[:index], *premises[index + 1 :])
        return self.run(rule, witness, *premises)

    def says(self, fact: Fact) -> str:
        return plain(fact.words(Wording(self.context)))

    def section(
        self, steps: Sequence[object], claims: Sequence[int] | None = None, **more: object
    ) -> dict[str, object]:
        """A section for `checked`, which by default claims its last step."""
        return self.heading | {"steps": steps, "claims": [len(steps) - 1] if claims is None else claims} | more
