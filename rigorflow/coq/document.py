"""The whole file: a header that says what it covers, the tools, and one module for each section."""

import textwrap
from dataclasses import dataclass
from importlib.resources import files

from ..checker.core.context import Definition
from ..checker.core.rules import LossForm, Notation
from ..checker.core.section import Derived, Section
from ..checker.core.step import Clause
from ..checker.core.wording import Wording, listed, plain
from ..checker.dynamics.bounds import Bounded
from ..checker.present.verdict import Verdict
from . import algebra
from .flow import FlowFact, FlowTheory
from .terms import comment, wrapped
from .theory import Theory

LONGEST_SENTENCE = 300
READING = (
    "How to read it. Module SectionK is section K of the certificate, and step_J is its step J, as `rigorflow show` "
    "numbers them. Each symbol of the certificate has an underscore appended. The parameters are any real numbers "
    "that meet the hypotheses domain_1, domain_2, …",
    "",
    "Coq proves each Theorem and Lemma below, and no more. It does not check that the loss is the one that a model's "
    "definition gives, that a domain has a point, or that solutions exist; nor any enclosure, any tube, or any "
    "statement that rests on a classical theorem such as those of Łojasiewicz or of stable manifolds. "
    "The last command prints the axioms used, which must all be the standard library's.",
)
INNER_PRODUCTS = (
    "This section is in every dimension, and Coq sees only its scalar algebra. XYk_ is a real number that stands for "
    "⟨X, QᵏY⟩. Coq defines no vector, takes no derivative, and assumes these facts of the layer vectors"
)


@dataclass(frozen=True)
class Document:
    text: str
    theorems: int  # with the lemmas of the sections
    hypotheses: int  # clauses that Coq assumes
    needs_coquelicot: bool


class _Module:
    """One section, translated."""

    def __init__(self, number: int, section: Section) -> None:
        self.name = f"Section{number}"
        self.theory = Theory(section.context)
        self.flow: FlowTheory | None = None
        self._section = section
        self._covered: dict[int, str] = {}  # for each step of which Coq proves something, what that is
        stepwise = {step.fact.subject for step in section.steps if isinstance(step.fact, Notation)}
        algebra.add_setting(self.theory, [d for d in section.context.definitions.values() if d not in stepwise])
        for index, step in enumerate(section.steps):
            self._add_step(index, step)
        if self.theory.invariants and self.theory.system.in_coordinates:
            self.flow = self.flow or FlowTheory(self.theory)

    def _add_step(self, index: int, step: Derived) -> None:
        theory, fact, title = self.theory, step.fact, f"step_{index}"
        proved = f"proved, as {title}" if theory.system.in_coordinates else f"proved from the hypotheses, as {title}"
        if isinstance(fact, Notation):
            if isinstance(fact.subject, Definition):
                algebra.add_definition(theory, fact.subject, step)
        elif isinstance(fact, Clause):
            self._covered[index] = proved if algebra.add_clause(theory, index, step, fact) else f"ASSUMED, as {title}"
        elif isinstance(fact, LossForm):
            algebra.add_loss_form(theory, index, step, fact)
            self._covered[index] = proved
        elif isinstance(fact, FlowFact) and theory.system.in_coordinates:
            self.flow = self.flow or FlowTheory(theory)
            self.flow.add(title, step, fact)
            partly = f"the bound is {proved}; that orbits exist is NOT covered"
            self._covered[index] = partly if isinstance(fact, Bounded) else proved

    def summary(self) -> list[str]:
        section, theory = self._section, self.theory
        lines = ["", f"{self.name}."]
        if theory.system.model:
            lines[-1] += f" The checker, not Coq, says that the system is {plain(theory.system.model.title)}."
        lines += (f"- {title} is {key}." for key, title in theory.invariants.items())
        if not theory.system.in_coordinates:
            axioms = [f"space_{number}" for number, _ in enumerate(theory.system.axioms, 1)]
            lines.append(f"- {INNER_PRODUCTS}: {listed([*axioms, *theory.assumed])}.")
        elif theory.assumed:
            lines.append(f"- Coq assumes these clauses, which other layers prove: {listed(theory.assumed)}.")
        if self.flow:
            constant = [f"{title}_is_constant" for title in theory.invariants.values()]
            lines.append(f"- Proved of every solution on [0, T): {listed(['loss_does_not_rise', *constant])}.")
        steps = (step for index, step in enumerate(section.steps) if index not in self._covered)
        rules = sorted({step.rule.name for step in steps if not isinstance(step.fact, Notation)})
        lines.append(f"- Rules whose steps are NOT covered: {listed(rules)}.")
        say, indices = Wording(section.context), {id(step): index for index, step in enumerate(section.steps)}
        for number, claim in enumerate(section.claims, 1):
            sentence = textwrap.shorten(plain(claim.words(say)), LONGEST_SENTENCE, placeholder=" …")
            lines.append(f"- Claim {number} ({self._covered.get(indices[id(claim)], 'NOT covered')}): {sentence}")
        return lines

    def text(self) -> str:
        opening, closing = f"Module {self.name}.\nSection Setting.", f"End Setting.\nEnd {self.name}."
        return "\n\n".join([opening, *self.theory.blocks, closing])


def _tools(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8").strip()


def coq_document(verdict: Verdict) -> Document:
    modules = [_Module(number, section) for number, section in enumerate(verdict.sections)]
    needs_coquelicot = any(module.flow for module in modules)
    subject = f"the certificate {verdict.name}" if verdict.name else "an unnamed certificate"
    opening = f"Written by `rigorflow export coq` from {subject}, for Coq 8.16{' and Coquelicot' * needs_coquelicot}."
    header = comment(opening, "", *READING, *(line for module in modules for line in module.summary()))
    tools = [_tools("algebra.v"), *[_tools("flow.v")] * needs_coquelicot]
    titles = [f"{module.name}.{title}" for module in modules for title in module.theory.proved]
    everything = wrapped(f"Definition everything : True := {''.join(f'let _ := @{t} in ' for t in titles)}I.")
    parts = [header, *tools, *(module.text() for module in modules), everything, "Print Assumptions everything.\n"]
    hypotheses = sum(len(module.theory.assumed) for module in modules)
    return Document("\n\n".join(parts), len(titles), hypotheses, needs_coquelicot)
