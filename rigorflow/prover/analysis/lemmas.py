"""Proving a clause by sums of squares: its counterexample would satisfy an impossible identity."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

from ...checker.core.atoms import Atom
from ...checker.core.context import Context
from ...checker.core.limits import Refusal
from ...checker.core.poly import Poly
from ...checker.core.rules import refute
from ...checker.core.step import Clause
from ...errors import Undecided
from ...exact.conversions import symbols_of
from ..derivation import Derivation
from ..refutation import Term, refutation
from .ansatz import TooLarge
from .identities import Monomials, find_identity
from .scales import Parities, natural_lengths

EXTRA_DEGREES = (0, 2, 4)  # of the identity, beyond that of the clause
MOST_PAIRED = 4  # inequalities, for which their products in pairs are tried too


def _product(atoms: Sequence[Atom]) -> Poly:
    return Poly.product(atom.poly for atom in atoms)


def _definitions(context: Context, symbols: set[str]) -> list[Poly]:
    """What the definitions of these symbols make 0. The checker knows it, so a witness need not cite it."""
    return [
        Poly.symbol(name) ** (2 if definition.root else 1) * definition.denominator - definition.numerator
        for name, definition in context.definitions.items()
        if name in symbols
    ]


def _refutation(context: Context, atoms: Sequence[Atom], degree: int) -> dict[str, object] | None:
    """The witness that the atoms cannot all hold, by an identity of this degree. It negates the last of them."""
    symbols = context.depends_on(Poly.sum(map(Poly.symbol, symbols_of(atom.poly for atom in atoms))))
    signed = [atom for atom in atoms if atom.relation in (">", ">=")]
    equations: list[tuple[Poly, Atom | None]] = [(atom.poly, atom) for atom in atoms if atom.relation == "="]
    equations += ((poly, None) for poly in _definitions(context, symbols))
    kept_up_to_sign = [*(poly for poly, _ in equations), *(atom.poly for atom in atoms if atom.relation == "!=")]
    parities = Parities([atom.poly for atom in signed], kept_up_to_sign)
    highest = max((atom.poly for atom in atoms), key=lambda poly: (poly.degree(), len(poly.terms)))
    monomials = Monomials(sorted(symbols), natural_lengths(highest, sorted(symbols)), parities)

    positive = [(atom,) if atom.relation == ">" else (atom, atom) for atom in atoms if atom.relation in (">", "!=")]
    strict = [(), *positive, *(one + other for one, other in combinations(positive, 2))]
    strict = [factors for factors in strict if _product(factors).degree() <= degree]
    pairs = combinations(signed, 2) if len(signed) <= MOST_PAIRED else ()
    blocks = [(factors, monomials.scalar(_product(factors))) for factors in strict]
    for factors in [(), *((atom,) for atom in signed), *pairs]:
        members = monomials.up_to((degree - _product(factors).degree()) // 2)
        blocks += ((factors, block) for block in monomials.blocks(_product(factors), members))
    multiples = [
        (monomial * monomials.size(monomial * poly), poly, atom)
        for poly, atom in equations
        for monomial in monomials.up_to(degree - poly.degree())
        if not parities.of(monomial * poly)
    ]

    terms, units = [times * poly for times, poly, _ in multiples], {*range(len(strict))}
    found = find_identity([block for _, block in blocks], terms, lambda left: bool(left & units))
    if found is None:
        return None
    unit = next(index for index, squares in enumerate(found.squares) if squares)
    squares: list[Term] = []
    for index, (factors, _) in enumerate(blocks):
        if index != unit:
            nonzero = _product([*dict.fromkeys(atom for atom in factors if atom.relation == "!=")])
            others = [atom for atom in factors if atom.relation != "!="]
            squares += ((weight, base * nonzero, others) for weight, base, _ in found.terms(index, _product(factors)))
    cited = [(times * weight, atom) for (times, _, atom), weight in zip(multiples, found.weights, strict=True) if atom]
    return refutation(atoms[-1].negation, found.number(unit, _product(strict[unit])), strict[unit], squares, cited)


def _hypotheses(derivation: Derivation, clause: Clause, using: Sequence[Clause]) -> list[Atom]:
    """The counterexample, after what the lemmas, the domain and the case say of its symbols."""
    context, atoms = derivation.context, clause.counterexample()
    known = [lemma.then[0] for lemma in using if len(lemma.then) == 1 and {*lemma.given} <= {*atoms}]
    symbols = set().union(*(context.depends_on(atom.poly) for atom in (*known, *atoms)))
    standing = [atom for atom in (*context.standing_atoms(), *derivation.case) if atom.poly.symbols() <= symbols]
    return [atom for atom in dict.fromkeys([*standing, *known, *atoms]) if atom.truth is None]


def by_squares(
    derivation: Derivation, clause: Clause, using: Sequence[Clause] = (), extra_degrees: Sequence[int] = EXTRA_DEGREES
) -> Clause:
    """Take the steps for a lemma, or raise `Undecided` with the degree up to which it was sought."""
    atoms, tried = _hypotheses(derivation, clause, using), None
    least = max((atom.poly.degree() for atom in atoms), default=0)
    with suppress(TooLarge, Refusal):
        for extra in extra_degrees if atoms else ():
            degree = least + least % 2 + extra
            if witness := _refutation(derivation.context, atoms, degree):
                return derivation.lemma(clause, [*using, derivation.take(refute, witness)])
            tried = degree
    if tried is None and atoms:
        raise Undecided("the semidefinite program for a sum of squares is too large")
    raise Undecided(f"no sum of squares of degree up to {tried or 0} was found")


def prove_lemma(derivation: Derivation, clause: Clause) -> Clause:
    """By the search in algebra, whose proofs are shorter, or else by squares."""
    try:
        return derivation.lemma(clause)
    except Undecided:
        return by_squares(derivation, clause)
