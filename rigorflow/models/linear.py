"""Exact linear relations among polynomials, by sparse elimination."""

from collections.abc import Sequence
from fractions import Fraction

from ..checker.core.limits import spend
from ..checker.core.poly import Monomial, Poly, size_in_bits

Row = dict[int, Fraction]


def equations(polys: Sequence[Poly]) -> list[Row]:
    """The equations on the weights u that say Σ uⱼ·polyⱼ = 0, one for each monomial."""
    rows: dict[Monomial, Row] = {}
    for index, poly in enumerate(polys):
        for monomial, value in poly.terms.items():
            rows.setdefault(monomial, {})[index] = value
    return list(rows.values())


def _substitute(row: Row, unknown: int, value: Row) -> None:
    factor = row.pop(unknown)
    spend(len(value) * (3 + size_in_bits(factor) // 100))
    for index, weight in value.items():
        if total := row.get(index, 0) + factor * weight:
            row[index] = total
        else:
            del row[index]


def relations(polys: Sequence[Poly]) -> dict[int, Row]:
    """All weights with Σ uⱼ·polyⱼ = 0: each of these weights is a combination of later ones, which are free."""
    solved: dict[int, Row] = {}
    for row in sorted(equations(polys), key=len):
        while row and (first := min(row)) in solved:
            _substitute(row, first, solved[first])
        if row:
            scale = -row.pop(first)
            solved[first] = {index: weight / scale for index, weight in row.items()}
    for _, row in sorted(solved.items(), reverse=True):
        for unknown in row.keys() & solved.keys():
            _substitute(row, unknown, solved[unknown])
    return solved


def independent(polys: Sequence[Poly]) -> list[int]:
    """The places of the polynomials that are not combinations of earlier ones."""
    return sorted(relations(polys))
