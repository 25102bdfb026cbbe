"""The setting of a section, its defined symbols, its clauses and the form of its loss."""

from collections.abc import Sequence
from dataclasses import replace

from ..checker.core.atoms import Atom, gt
from ..checker.core.context import Definition
from ..checker.core.poly import Poly
from ..checker.core.rules import LossForm
from ..checker.core.section import Derived
from ..checker.core.step import Clause
from ..checker.present.identities import identity_of
from .script import Cited, common_denominator
from .section import SectionText
from .terms import Sides, factor, name, polynomial, proposition, reals


def add_setting(section: SectionText, parameters: Sequence[str], reciprocals: list[Definition]) -> None:
    context, system = section.context, section.system
    for symbols in (parameters, system.constants, section.fixed_state):
        section.add_variables(symbols)
    for number, atom in enumerate(context.domain, 1):
        section.add(f"Hypothesis domain_{number} : {proposition(atom)}.")
        section.setting.append(f"domain_{number}")
        section.standing[atom] = f"domain_{number}"
    for number, atom in enumerate(system.axioms, 1):
        section.assume(f"space_{number}", "", [], proposition(atom))
        section.standing[atom] = f"space_{number}"
    for definition in reciprocals:
        add_definition(section, definition, None)
    section.add_function("loss", system.loss)
    for key, title in section.invariants.items():
        section.add_function(title, system.invariants[key])


def add_definition(section: SectionText, definition: Definition, step: Derived | None) -> None:
    """Define the symbol, and prove that it divides by no 0 and takes the root of a positive number only."""
    scale = common_denominator([definition.numerator, definition.denominator])
    above, below = definition.numerator * scale, definition.denominator * scale
    symbol, top, bottom, whole = name(definition.symbol), factor(above), factor(below), below.number() == 1
    value, lemma = (polynomial(above), "defines_polynomial") if whole else (f"{top} / {bottom}", "defines_quotient")
    section.add(f"Definition {symbol} : R := {f'sqrt ({value})' if definition.root else value}.")
    sound = f"{symbol}sound"
    if definition.root:
        section.prove_required("Lemma", sound, Sides(f"{top} * {bottom}", ">", "0", above * below), step)
        both = f"(defines_root {sound} {lemma})"
        section.prove("Lemma", f"{symbol}positive", "", [], f"{symbol} > 0", [f"exact (proj1 {both})"])
        section.standing[gt(Poly.symbol(definition.symbol))] = f"{symbol}positive"
        subject, reason = f"({symbol}^2)", f"(proj2 {both})"
    else:
        section.prove_required("Lemma", sound, Sides(bottom, "!=", "0", below), step)
        subject, reason = symbol, f"({lemma} {sound})"
    section.prove("Lemma", f"{symbol}spec", "", [], f"defines {subject} {top} {bottom}", [f"exact {reason}"])
    section.definitions.append(replace(definition, numerator=above, denominator=below))


def _disjunction(atoms: tuple[Atom, ...]) -> str:
    return " \\/ ".join(map(proposition, atoms)) or "False"


def add_clause(section: SectionText, index: int, step: Derived, fact: Clause) -> None:
    """Prove a clause of the core; one that another layer gives becomes a hypothesis."""
    title, clause = f"step_{index}", Clause((*step.case, *fact.given), fact.then)
    present = {symbol for atom in (*clause.given, *clause.then) for symbol in atom.poly.symbols()}
    bound = tuple(symbol for symbol in (*section.state, *section.context.unknowns) if symbol in present)
    section.clauses[index] = Cited(title, bound, clause)
    parts = reals(bound), [*map(proposition, clause.given)], _disjunction(clause.then)
    identity = identity_of(step, section.context)
    if identity is None and step.rule.name != "cut":
        section.assume(title, *parts)
        return
    script = section.script(bound, clause.given)
    script.deny(clause.then)
    if identity is None:
        script.propagate(section.premises(step))
    else:
        script.refute(identity)
    section.prove("Theorem", title, *parts, script.tactics)


def add_loss_form(section: SectionText, index: int, step: Derived, fact: LossForm) -> None:
    multiple = f"{factor(fact.factor)} * {section.applied('loss')} + {factor(fact.constant)}"
    difference = fact.factor * section.system.loss + fact.constant - fact.form
    positive = Sides(polynomial(fact.factor), ">", "0", fact.factor)
    section.prove_required("Theorem", f"step_{index}_factor", positive, step)
    identity = Sides(multiple, "=", polynomial(fact.form), difference)
    section.prove_required("Theorem", f"step_{index}", identity, step, section.state)
