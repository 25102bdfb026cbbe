"""A quadratic form with rational coefficients, as a combination of squares."""

from collections.abc import Sequence
from fractions import Fraction

from ...checker.core.poly import Poly
from ...errors import Undecided


def as_squares(form: Poly, names: Sequence[str]) -> list[tuple[Fraction, Poly]]:
    """Weights and linear forms with form = Σ weight · linear², by completing one square after another."""
    squares = []
    for name in names:
        if weight := form.terms.get(((name, 2),)):
            linear = form.derivative(name) / (2 * weight)
            squares.append((weight, linear))
            form -= weight * linear * linear
    if form:
        raise Undecided("a quadratic form that should be semidefinite is not")
    return squares
