"""Drawing the plain consequences of a scope's assumptions: simpler atoms, and equations solved for a symbol."""

from collections.abc import Sequence
from fractions import Fraction

from ...checker.core.atoms import Atom, eq, ne
from ...checker.core.poly import Poly, monomial_degree
from ...checker.core.step import Clause
from .factoring import exact_quotient, factors
from .products import Product
from .rewriting import Rewrite, reduce
from .scope import Scope
from .signs import ask_parent, by_moving_monomial, nonzero_product, sign


def _size(atom: Atom) -> tuple[bool, int, int]:
    return atom.relation == "=", len(atom.poly.terms), atom.poly.degree()


def _substituted(scope: Scope, atom: Atom) -> Atom | None:
    """The atom with the solved symbols replaced; None if nothing is left of it."""
    reduction = reduce(atom.poly, scope.substitutions)
    if not reduction.multiples:
        return atom
    multiples = [(-factor, equation) for factor, equation in reduction.multiples]
    if scope.ledger.vanishes(reduction.rest):
        scope.conclude(atom.poly, reduction.multiplier, [], reduction.multiples)
        return None
    if atom.relation == "=":
        return scope.conclude(reduction.rest, Product(), [], [(reduction.multiplier.value, atom), *multiples])
    return scope.conclude(reduction.rest, Product(), [reduction.multiplier * Product(atoms=(atom,))], multiples)


def _stripped(scope: Scope, atom: Atom) -> Atom | None:
    """The atom without its factors that are known not to be zero."""
    coefficient, parts = factors(atom.poly)
    if len(parts) == 1 and parts[0][1] == 1:
        return atom
    if atom.relation in (">", "!="):
        for part, _ in parts:
            cofactor = exact_quotient(atom.poly, eq(part).poly) or Poly.of(0)
            scope.deduce(ne(part), [Product(Fraction(-1), (atom,))], [(cofactor, eq(part))])
    known, unknown = Product(coefficient), []
    for part, power in parts:
        product = nonzero_product(scope, part**power, 0)
        if product is None or (atom.relation in (">", ">=") and not product.sign):
            unknown.append((part, power))
        else:
            known *= product
    if atom.relation == "=" and len(unknown) == 1:
        ((part, power),) = unknown
        goal = eq(part)
        factor = Product.of(part, goal.negation)
        scope.deduce(goal, [known * Product(factor.coefficient**power, factor.atoms * power)], [(Poly.of(-1), atom)])
        return goal
    rest = Poly.product(part**power for part, power in unknown)
    if atom.relation == "=":
        return scope.conclude(rest, known, [], [(Poly.of(1), atom)])
    return scope.conclude(rest, known, [Product(atoms=(atom,))])


def _note_nonzero_side(scope: Scope, equation: Atom) -> None:
    """From monomial · a + b = 0, with b a constant that is not zero: the signs of the monomial and of its symbols."""
    groups = by_moving_monomial(scope, equation.poly)
    if len(groups) == 2 and () in groups and (other_side := nonzero_product(scope, -groups[()], 0)):
        learned = scope.conclude(equation.poly - groups[()], Product(), [other_side], [(Poly.of(1), equation)])
        if learned is not None:
            _stripped(scope, learned)


def _solved(scope: Scope, equation: Atom) -> Rewrite | None:
    """The equation, solved for a symbol of degree one: best for one with a simple coefficient and no known sign."""
    present = equation.poly.symbols()
    order = [*scope.context.parameters, *scope.context.system.constants, *scope.context.definitions]
    options = []
    for name in sorted(present - scope.constants) or [max(present, key=order.index)]:
        powers = equation.poly.by_power(name)
        if max(powers) == 1:
            known = scope.lookup(Poly.symbol(name))
            signed = known is not None and known.relation != "!="
            moving = len(powers[1].symbols() - scope.constants)
            options.append(((moving, signed, len(powers[1].terms), powers[1].degree()), name, powers[1]))
    for _, name, initial in sorted(options, key=lambda option: option[:2]):
        if product := nonzero_product(scope, initial, 0):
            return Rewrite(equation, ((name, 1),), product)
    return None


def _as_relation(scope: Scope, equation: Atom) -> Rewrite | None:
    groups = by_moving_monomial(scope, equation.poly)
    if list(groups) == [()]:
        groups = {monomial: Poly.of(value) for monomial, value in equation.poly.terms.items()}
    lead = min(groups, key=lambda m: (-monomial_degree(m), [(name, -power) for name, power in m]))
    product = nonzero_product(scope, groups[lead], 0)
    return Rewrite(equation, lead, product) if product else None


def _simplify(scope: Scope, atoms: list[Atom]) -> list[Atom]:
    """Simplify each atom once, solving the equations that can be solved. Gives the atoms that are still open."""
    remaining: list[Atom] = []
    for original in sorted(dict.fromkeys(atoms), key=_size):
        atom = _substituted(scope, original)
        if atom is None or atom.truth is not None:
            continue
        if atom.relation in (">", "!=") and len(parts := factors(atom.poly)[1]) > 1:
            remaining += (ne(part) for part, _ in parts)
        atom = _stripped(scope, atom)
        if atom is None or atom.truth is not None:
            continue
        atom = ask_parent(scope, atom.poly, 0) or atom
        if atom.relation == "=":
            if scope.ledger.vanishes(atom.poly):
                continue
            _note_nonzero_side(scope, atom)
            if rewrite := _solved(scope, atom):
                scope.substitutions.append(rewrite)
                scope.tried.clear()
                continue
        remaining.append(atom)
    return remaining


def settle(scope: Scope, lemmas: Sequence[tuple[int, Clause]]) -> None:
    """Learn from the assumptions, and from each lemma whose hypotheses can be shown."""
    if scope.settled:
        return
    scope.settled = True
    atoms = [*scope.case, *scope.assumed]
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
                    if not scope.knows(hypothesis):
                        sign(scope, hypothesis.poly, 0, hypothesis)
                    if not scope.knows(hypothesis):
                        break
