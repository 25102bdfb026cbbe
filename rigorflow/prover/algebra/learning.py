"""Drawing the plain consequences of a scope's assumptions: simpler atoms, and equations solved for a symbol."""

from collections.abc import Sequence
from math import prod

from .comparisons import Condition, Form, proportion
from .deductions import ONE, SignedProduct
from .rewriting import Rewrite, reduce
from .scope import Lemma, Scope
from .signs import ask_parent, nonzero_product, sign


def _size(atom: Condition) -> tuple[bool, int, int]:
    return atom.relation == "=", len(atom.poly), atom.poly.total_degree()


def _substituted(scope: Scope, atom: Condition) -> Condition | None:
    """The atom with the solved symbols replaced; None if nothing is left of it."""
    reduction = reduce(atom.poly, scope.substitutions)
    if not reduction.multiples:
        return atom
    if scope.forms.form(reduction.rest).vanishes:
        scope.conclude(atom.poly, reduction.multiplier, [], reduction.multiples)
        return None
    multiples = [(-factor, equation) for factor, equation in reduction.multiples]
    if atom.relation == "=":
        return scope.conclude(reduction.rest, ONE, [], [(reduction.multiplier.value, atom), *multiples])
    return scope.conclude(reduction.rest, ONE, [reduction.multiplier * SignedProduct(1, (atom,))], multiples)


def _stripped(scope: Scope, atom: Condition) -> Condition | None:
    """The atom without its factors that are known not to be zero."""
    form, one = atom.form, scope.forms.one
    if form.factors == [(form, 1)]:
        return atom
    if atom.relation in (">", "!="):
        for part, _ in form.factors:
            scope.deduce(part.nonzero, [SignedProduct(-1, (atom,))], [(atom.poly / part.poly, part.zero)])
    known, unknown = SignedProduct(proportion(atom.poly, form.poly)), list[tuple[Form, int]]()
    for part, power in form.factors:
        product = nonzero_product(scope, part.poly**power, 0)
        if product is None or (atom.relation in (">", ">=") and not product.sign):
            unknown.append((part, power))
        else:
            known *= product
    if atom.relation == "=" and len(unknown) == 1:
        ((part, power),) = unknown
        scope.deduce(part.zero, [known * SignedProduct(1, (part.nonzero,)) ** power], [(-one, atom)])
        return part.zero
    rest = prod((part.poly**power for part, power in unknown), start=one)
    if atom.relation == "=":
        return scope.conclude(rest, known, [], [(one, atom)])
    return scope.conclude(rest, known, [SignedProduct(1, (atom,))])


def _note_nonzero_side(scope: Scope, equation: Condition) -> None:
    """From monomial · a + b = 0, with b a constant that is not zero: the signs of the monomial and of its symbols."""
    *moving, (last, constant) = equation.form.by_moving_monomial
    if len(moving) == 1 and last.is_one() and (other_side := nonzero_product(scope, -constant, 0)):
        learned = scope.conclude(equation.poly - constant, ONE, [other_side], [(last, equation)])
        if learned is not None:
            _stripped(scope, learned)


def _solved(scope: Scope, equation: Condition) -> Rewrite | None:
    """The equation, solved for a symbol of degree one: best for one with a simple coefficient and no known sign."""
    forms, present, options = scope.forms, equation.form.symbols, []
    for name in sorted(present - forms.constants) or [max(present, key=forms.constants_in_order.index)]:
        initial = equation.poly // forms.symbol[name]
        if name not in (others := forms.symbols(initial)):
            known = scope.lookup(forms.form(forms.symbol[name]))
            signed = known is not None and known.relation != "!="
            options.append(
                ((len(others - forms.constants), signed, len(initial), initial.total_degree()), name, initial)
            )
    for _, name, initial in sorted(options, key=lambda option: option[:2]):
        if product := nonzero_product(scope, initial, 0):
            return Rewrite(equation, forms.symbol[name], product)
    return None


def _as_relation(scope: Scope, equation: Condition) -> Rewrite | None:
    lead, initial = equation.form.by_moving_monomial[0]
    if lead.is_one():
        lead, initial = scope.forms.by_monomial(equation.poly, equation.form.symbols)[0]
    product = nonzero_product(scope, initial, 0)
    return Rewrite(equation, lead, product) if product else None


def _simplify(scope: Scope, atoms: list[Condition]) -> list[Condition]:
    """Simplify each atom once, solving the equations that can be solved. Gives the atoms that are still open."""
    remaining: list[Condition] = []
    for original in sorted(dict.fromkeys(atoms), key=_size):
        atom = _substituted(scope, original)
        if atom is None or atom.truth is not None:
            continue
        if atom.relation in (">", "!=") and len(atom.form.factors) > 1:
            remaining += (part.nonzero for part, _ in atom.form.factors)
        atom = _stripped(scope, atom)
        if atom is None or atom.truth is not None:
            continue
        atom = ask_parent(scope, atom.form, 0) or atom
        if atom.relation == "=":
            if atom.form.vanishes:
                continue
            _note_nonzero_side(scope, atom)
            if rewrite := _solved(scope, atom):
                scope.substitutions.append(rewrite)
                scope.tried.clear()
                continue
        remaining.append(atom)
    return remaining


def settle(scope: Scope, lemmas: Sequence[Lemma]) -> None:
    """Learn from the assumptions of a new scope, and from each lemma whose hypotheses can be shown."""
    atoms = [*map(scope.forms.comparison, scope.case), *scope.assumed]
    atoms += (atom for _, lemma in lemmas for atom in lemma.then if scope.knows(atom))
    progress = None
    while progress != (progress := (len(scope.reasons), len(scope.substitutions))):
        scope.tried.clear()
        atoms = _simplify(scope, atoms + scope.propagate(lemmas))
        scope.relations = [r for r in (_as_relation(scope, a) for a in atoms if a.relation == "=") if r]
        scope.tried.clear()
        for _, lemma in lemmas:
            if not any(map(scope.knows, lemma.then)):
                for hypothesis in lemma.given:
                    if hypothesis.truth is None and not scope.knows(hypothesis):
                        sign(scope, hypothesis.form, 0, hypothesis)
                    if not scope.knows(hypothesis):
                        break
