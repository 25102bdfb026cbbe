"""The spectrum of the Hessian all over a set, such as the continuum on which the kept variables vanish."""

from collections.abc import Sequence
from fractions import Fraction

from ..core.atoms import ge
from ..core.limits import demand
from ..core.poly import Poly
from ..core.reader import Fields, as_list, as_number
from ..core.step import Step, rule
from ..core.system import unit
from ..dynamics.theorems import SPECTRAL
from ..enclosures import theorems
from ..enclosures.integers import as_integer_rows
from ..enclosures.intervals import ZERO, Interval, as_interval, within
from ..enclosures.matrices import as_points, eigenvalues, inertia
from ..enclosures.spectra import Spectrum


def _read_bracket(value: object, unknowns: Sequence[Poly]) -> tuple[Poly, list[Interval]]:
    """The quadratic form of a symmetric matrix of numbers, and its eigenvalues."""
    fields, size = Fields(value), len(unknowns)
    rows: Sequence[list[Fraction]] = fields.each("matrix", lambda row: list(map(as_number, as_list(row))))
    demand(len(rows) == size and all(len(row) == size for row in rows), f"expected a {size} by {size} matrix")
    demand(list(rows) == list(map(list, zip(*rows, strict=True))), "the matrix is not symmetric")
    found = eigenvalues(as_points(rows), fields.take("vectors", as_integer_rows))
    fields.finish()
    below, at, _ = inertia(rows)
    found[below : below + at] = [ZERO] * at
    images = (Poly.sum(weight * entry for weight, entry in zip(unknowns, row, strict=True) if entry) for row in rows)
    return Poly.sum(weight * image for weight, image in zip(unknowns, images, strict=True)), found


@rule("bracket", SPECTRAL, theorems.WEYL, theorems.SYLVESTER)
def bracket(step: Step) -> Spectrum:
    """If A ≤ H ≤ B on a set, as quadratic forms, the k-th eigenvalue of H lies between those of A and of B."""
    step.demand_numbers()
    region, system = step.witness.take("set", step.region), step.system
    unknowns, stated = step.witness.each("unknowns", step.unknown), step.witness.each("eigenvalues", as_interval)
    demand(len(set(unknowns)) == len(unknowns) == len(system.variables), "expected its own unknown for each variable")
    demand(len(stated) == len(unknowns), "expected one eigenvalue for each variable")
    direction = Poly.sum(weight * unit(name) for weight, name in zip(unknowns, system.variables, strict=True))
    form = system.inner(direction, system.hessian(direction))
    least, lows = step.witness.take("below", lambda value: _read_bracket(value, unknowns))
    greatest, highs = step.witness.take("above", lambda value: _read_bracket(value, unknowns))
    step.require_all(step.context.members(region), [ge(form, least), ge(greatest, form)])
    found = [Interval(under.low, over.high) for under, over in zip(lows, highs, strict=True)]
    demand(within(found, stated), "an interval is not shown to hold its eigenvalue")
    return Spectrum(region, stated)
