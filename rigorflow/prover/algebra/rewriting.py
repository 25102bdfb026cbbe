"""Reducing a polynomial by equations, keeping the multipliers that a witness needs."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from ...checker.core.atoms import Atom
from ...checker.core.poly import Monomial, Poly
from .products import Multiple, Product

MOST_ROUNDS = 200


@dataclass(frozen=True)
class Rewrite:
    """An equation, read as initial · lead = the rest, where the initial is known not to be zero."""

    equation: Atom
    lead: Monomial
    initial: Product


@dataclass(frozen=True)
class Reduction:
    """multiplier · (the polynomial) = rest + Σ multiples."""

    multiplier: Product
    rest: Poly
    multiples: tuple[Multiple, ...]


def _quotient(poly: Poly, lead: Monomial) -> Poly:
    """The terms that the monomial divides, divided by it."""
    terms: dict[Monomial, Fraction] = {}
    for monomial, value in poly.terms.items():
        powers = dict(monomial)
        if all(powers.get(name, 0) >= power for name, power in lead):
            for name, power in lead:
                powers[name] -= power
            terms[tuple((name, power) for name, power in powers.items() if power)] = value
    return Poly(terms)


def reduce(poly: Poly, rewrites: Iterable[Rewrite]) -> Reduction:
    multiplier, multiples = Product(), dict[Atom, Poly]()
    rules = list(rewrites)
    for _ in range(MOST_ROUNDS):
        changed, present = False, poly.symbols()
        for rule in rules:
            if not all(name in present for name, _ in rule.lead) or not (quotient := _quotient(poly, rule.lead)):
                continue
            if rule.initial.atoms:
                initial = rule.initial.value
                poly, multiplier = poly * initial, multiplier * rule.initial
                multiples = {equation: factor * initial for equation, factor in multiples.items()}
            else:
                quotient /= rule.initial.coefficient
            poly -= quotient * rule.equation.poly
            multiples[rule.equation] = multiples.get(rule.equation, Poly.of(0)) + quotient
            changed, present = True, poly.symbols()
        if not changed:
            break
    return Reduction(multiplier, poly, tuple((factor, equation) for equation, factor in multiples.items()))
