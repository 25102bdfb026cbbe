"""Unbounded orbits: those that start below every critical value."""

from contextlib import suppress
from fractions import Fraction

import numpy as np

from ...checker.barriers.traps import Escapes, escapes, trap
from ...checker.core.atoms import eq, lt, ne
from ...checker.core.limits import Refusal
from ...checker.core.poly import Poly
from ...checker.core.step import Clause
from ...errors import Undecided
from ...exact.consequences import Closure, Eliminant
from ...exact.factoring import factorise
from ..chains import record_chain
from ..derivation import Derivation
from .critical_values import critical_values, loss_unknown, real_roots, short_between
from .lemmas import by_squares, prove_lemma
from .terrain import Terrain

ROOM = 1e-6  # relative; a descent that comes no further below a critical value is taken to end at it


def _critical_values(derivation: Derivation, symbol: str) -> Eliminant | None:
    system = derivation.context.system
    with suppress(Refusal):
        return critical_values(Closure(system.variables, (atom.poly for atom in system.critical)), system.loss, symbol)
    return None


def _no_root_below(derivation: Derivation, values: Eliminant, level: Fraction) -> list[Clause]:
    """Lemmas by which a critical point's loss is a root of the polynomial, which has none below the level."""
    below = (lt(Poly.symbol(values.symbol), level),)
    factors = [prove_lemma(derivation, Clause(below, (ne(factor),))) for factor, _ in factorise(values.poly)[1]]
    nonzero = derivation.lemma(Clause(below, (ne(values.poly),)), factors)
    steps = record_chain(derivation, values.derive(values.poly))
    system = derivation.context.system
    given = (*system.critical, eq(Poly.symbol(values.symbol), system.loss))
    return [derivation.clause(derivation.record_cut(Clause(given, (eq(values.poly),)), steps, ())), nonzero]


def prove_escapes(derivation: Derivation) -> Escapes:
    """Take the steps to show that an open set of starts has unbounded orbits, or raise `Undecided`. No symbols."""
    system, terrain = derivation.context.system, Terrain(derivation.context.system)
    with np.errstate(all="ignore"):
        points = terrain.descents()
        losses = np.nan_to_num(terrain.losses(points), nan=np.inf)
    symbol, lowest = loss_unknown(derivation.context), Fraction(losses.min())
    values = _critical_values(derivation, symbol)
    factors = [factor for factor, _ in factorise(values.poly)[1]] if values else []
    roots = sorted((root, factor.degree()) for factor in factors for root in real_roots(factor))
    room = Fraction(ROOM) * (1 + abs(lowest))
    if any(abs(root - lowest) <= room for root, _ in roots):
        raise Undecided("no start was found whose loss is below every critical value")

    unknown = None
    if values and all(lowest < root for root, _ in roots):
        least, degree = roots[0] if roots else (max(Fraction(0), Fraction(round(lowest + 1))), 1)
        level = least if degree == 1 else short_between(max(lowest, least - 1 - abs(least)), least)
        unknown, using = symbol, _no_root_below(derivation, values, level)
    else:
        # The lower roots may belong to complex critical points, which only a sum of squares tells from real ones.
        above = next((root for root, _ in roots if root > lowest), lowest + (1 + abs(lowest)) / 50)
        level = short_between(lowest, above)
        try:
            using = [by_squares(derivation, Clause((*system.critical, lt(system.loss, level)), ()))]
        except Undecided:
            raise Undecided("no start was found whose loss is below every critical value") from None

    starts = (terrain.exact_position(point, [lt(system.loss, level)]) for point in points[losses < float(level)])
    start = next((start for start in starts if start is not None), None)
    if start is None:
        raise Undecided("no start was found whose loss is below every critical value")
    derivation.take(trap, {"level": level, "start": start or {}})
    return derivation.take(escapes, {"level": level, "unknown": unknown}, using)
