"""Atoms: a polynomial compared with zero."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from .poly import Poly

Value = Poly | Fraction | int


@dataclass(frozen=True)
class Atom:
    """p = 0, p != 0, p >= 0 or p > 0. Build one with `compare`, which scales p so that equal atoms are identical."""

    poly: Poly
    relation: str

    @cached_property
    def negation(self) -> Atom:
        if self.relation in ("=", "!="):
            return Atom(self.poly, "!=" if self.relation == "=" else "=")
        return Atom(-self.poly, ">" if self.relation == ">=" else ">=")

    @cached_property
    def consequences(self) -> tuple[Atom, ...]:
        """The atom itself, and the weaker atoms about the same polynomial."""
        if self.relation == ">":
            return self, Atom(self.poly, ">="), ne(self.poly)
        if self.relation == "=":
            return self, Atom(self.poly, ">="), Atom(-self.poly, ">=")
        return (self,)

    @cached_property
    def truth(self) -> bool | None:
        """Whether an atom without symbols is true; None for any other."""
        value = self.poly.number()
        if value is None:
            return None
        return {"=": value == 0, "!=": value != 0, ">=": value >= 0, ">": value > 0}[self.relation]

    def substitute(self, values: Mapping[str, Value]) -> Atom:
        return compare(self.poly.substitute(values), self.relation)


def compare(poly: Poly, relation: str) -> Atom:
    scaled = poly.primitive()
    if relation in ("=", "!=") and scaled and scaled.ordered_terms()[0][1] < 0:
        scaled = -scaled
    return Atom(scaled, relation)


def eq(left: Value, right: Value = 0) -> Atom:
    """The atom left = right."""
    return compare(Poly.of(left) - right, "=")


def ne(left: Value, right: Value = 0) -> Atom:
    """The atom left ≠ right."""
    return compare(Poly.of(left) - right, "!=")


def ge(left: Value, right: Value = 0) -> Atom:
    """The atom left ≥ right."""
    return compare(Poly.of(left) - right, ">=")


def gt(left: Value, right: Value = 0) -> Atom:
    """The atom left > right."""
    return compare(Poly.of(left) - right, ">")


def le(left: Value, right: Value = 0) -> Atom:
    """The atom left ≤ right."""
    return ge(right, left)


def lt(left: Value, right: Value = 0) -> Atom:
    """The atom left < right."""
    return gt(right, left)
