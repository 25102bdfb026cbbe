"""The setting of a section, its defined symbols, its clauses and the form of its loss."""

from dataclasses import replace

from ..checker.core.atoms import Atom, gt
from ..checker.core.context import Definition
from ..checker.core.poly import Poly
from ..checker.core.rules import LossForm
from ..checker.core.section import Derived
from ..checker.core.step import Clause
from ..checker.present.identities import identity_of
from .script import Cited, common_denominator
from .terms import Comparison, factor, name, polynomial, proposition, reals, statement
from .theory import Theory


def add_setting(theory: Theory, reciprocals: list[Definition]) -> None:
    context, system = theory.context, theory.system
    for symbols in (context.parameters, system.constants, theory.fixed_state):
        if symbols:
            theory.add(f"Variables {reals(symbols)}.")
    for prefix, atoms in (("domain", context.domain), ("space", system.axioms)):
        for number, atom in enumerate(atoms, 1):
            theory.add(f"Hypothesis {prefix}_{number} : {proposition(atom)}.")
            theory.standing[atom] = f"{prefix}_{number}"
    for definition in reciprocals:
        add_definition(theory, definition, None)
    theory.add_function("loss", system.loss)
    for key, title in theory.invariants.items():
        theory.add_function(title, system.invariants[key])


def add_definition(theory: Theory, definition: Definition, step: Derived | None) -> None:
    """Define the symbol, and prove that it divides by no 0 and takes the root of a positive number only."""
    scale = common_denominator([definition.numerator, definition.denominator])
    above, below = definition.numerator * scale, definition.denominator * scale
    symbol, top, bottom, whole = name(definition.symbol), factor(above), factor(below), below.number() == 1
    value, lemma = (polynomial(above), "defines_polynomial") if whole else (f"{top} / {bottom}", "defines_quotient")
    theory.add(f"Definition {symbol} : R := {f'sqrt ({value})' if definition.root else value}.")
    sound = f"{symbol}sound"
    if definition.root:
        theory.prove_required("Lemma", sound, Comparison(f"{top} * {bottom}", ">", "0", above * below), step)
        both = f"(defines_root {sound} {lemma})"
        theory.prove("Lemma", f"{symbol}positive", "", [], f"{symbol} > 0", [f"exact (proj1 {both})"])
        theory.standing[gt(Poly.symbol(definition.symbol))] = f"{symbol}positive"
        subject, reason = f"({symbol}^2)", f"(proj2 {both})"
    else:
        theory.prove_required("Lemma", sound, Comparison(bottom, "!=", "0", below), step)
        subject, reason = symbol, f"({lemma} {sound})"
    theory.prove("Lemma", f"{symbol}spec", "", [], f"defines {subject} {top} {bottom}", [f"exact {reason}"])
    theory.definitions.append(replace(definition, numerator=above, denominator=below))


def _disjunction(atoms: tuple[Atom, ...]) -> str:
    return " \\/ ".join(map(proposition, atoms)) or "False"


def add_clause(theory: Theory, index: int, step: Derived, fact: Clause) -> bool:
    """Prove a clause of the core; one that another layer gives becomes a hypothesis. Says whether it is proved."""
    title, clause = f"step_{index}", Clause((*step.case, *fact.given), fact.then)
    present = {symbol for atom in (*clause.given, *clause.then) for symbol in atom.poly.symbols()}
    bound = tuple(symbol for symbol in (*theory.state, *theory.context.unknowns) if symbol in present)
    theory.clauses[index] = Cited(title, bound, clause)
    parts = reals(bound), [*map(proposition, clause.given)], _disjunction(clause.then)
    identity = identity_of(step, theory.context)
    if identity is None and step.rule.name != "cut":
        theory.blocks.append(statement("Hypothesis", title, *parts))
        theory.assumed.append(title)
        return False
    script = theory.script(bound, clause.given)
    script.deny(clause.then)
    if identity is None:
        script.propagate(theory.premises(step))
    else:
        script.refute(identity)
    theory.prove("Theorem", title, *parts, script.tactics)
    return True


def add_loss_form(theory: Theory, index: int, step: Derived, fact: LossForm) -> None:
    multiple = f"{factor(fact.factor)} * {theory.applied('loss')} + {factor(fact.constant)}"
    difference = fact.factor * theory.system.loss + fact.constant - fact.form
    positive = Comparison(polynomial(fact.factor), ">", "0", fact.factor)
    theory.prove_required("Theorem", f"step_{index}_factor", positive, step)
    identity = Comparison(multiple, "=", polynomial(fact.form), difference)
    theory.prove_required("Theorem", f"step_{index}", identity, step, theory.state)
