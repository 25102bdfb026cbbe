"""Polynomials and atoms as they are written in a certificate: an expanded sum, such as `-3/2*x^2*y + 1`."""

import re
from collections.abc import Container
from decimal import Decimal
from fractions import Fraction

from .atoms import Atom, compare
from .limits import Refusal, demand, spend
from .poly import Monomial, Poly, check_degree, check_terms, monomial_degree, size_in_bits
from .reader import IDENTIFIER, as_number, as_text, quoted

POWER = re.compile(rf"({IDENTIFIER})(?:\^([1-9][0-9]{{0,2}}))?")


def _read_term(text: str, symbols: Container[str]) -> tuple[Monomial, Fraction]:
    check_degree(text.count("*"))
    factors = text.split("*")
    spend(5 + 2 * len(factors))
    value = as_number(factors.pop(0)) if text[:1].isdigit() else Fraction(1)
    powers: dict[str, int] = {}
    for factor in factors:
        match = POWER.fullmatch(factor)
        if match is None:
            raise Refusal(f"{quoted(factor)} is not a symbol or a power of one")
        if match[1] not in symbols:
            raise Refusal(f"the symbol {quoted(match[1])} may not be used here")
        powers[match[1]] = powers.get(match[1], 0) + int(match[2] or 1)
    monomial = tuple(sorted(powers.items()))
    check_degree(monomial_degree(monomial))
    return monomial, value


def read_poly(value: object, symbols: Container[str]) -> Poly:
    text = as_text(value)
    check_terms(1 + text.count(" + ") + text.count(" - "))
    pieces = re.split(r" ([+-]) ", f" - {text[1:]}" if text.startswith("-") else f" + {text}")
    terms: dict[Monomial, Fraction] = {}
    for sign, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        monomial, coefficient = _read_term(piece, symbols)
        demand(monomial not in terms, "a polynomial has the same monomial twice")
        terms[monomial] = -coefficient if sign == "-" else coefficient
    return Poly(terms)


def read_atom(value: object, symbols: Container[str]) -> Atom:
    parts = as_text(value).rsplit(" ", 2)
    well_formed = len(parts) == 3 and parts[1] in ("=", "!=", ">=", ">") and parts[2] == "0"
    demand(well_formed, "an atom is a polynomial followed by ' = 0', ' != 0', ' >= 0' or ' > 0'")
    return compare(read_poly(parts[0], symbols), parts[1])


def write_number(value: Fraction | int) -> str:
    spend(2 + size_in_bits(value) // 30 + (size_in_bits(value) // 600) ** 2)
    numerator = str(Decimal(value.numerator))
    return numerator if value.denominator == 1 else f"{numerator}/{Decimal(value.denominator)}"


def write_poly(poly: Poly) -> str:
    spend(8 * poly.size)
    text = ""
    for monomial, value in poly.ordered_terms():
        factors = [name if power == 1 else f"{name}^{power}" for name, power in monomial]
        if abs(value) != 1 or not factors:
            factors.insert(0, write_number(abs(value)))
        sign = (" - " if value < 0 else " + ") if text else "-" * (value < 0)
        text += sign + "*".join(factors)
    return text or "0"


def write_atom(atom: Atom) -> str:
    return f"{write_poly(atom.poly)} {atom.relation} 0"
