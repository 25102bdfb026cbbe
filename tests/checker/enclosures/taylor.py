from fractions import Fraction

from rigorflow.checker.enclosures.equations import Equations
from rigorflow.checker.enclosures.taylor import Cell


def taylor_range(poly, variables, box):
    """The bounds by which a cell is excluded, scaled back to the polynomial's own values."""
    equations, cell = Equations(variables, [poly]), Cell.of(box)
    low, high = equations.bounds([1], cell)
    factor = next((value / equations.polys[0].terms[m] for m, value in poly.terms.items()), Fraction(1))
    factor /= cell.scale ** max(equations.degrees)
    return low * factor, high * factor
