"""Exact linear algebra for the rules."""

from collections.abc import Sequence
from fractions import Fraction

from ..core.poly import Poly
from ..core.system import System

Matrix = Sequence[Sequence[Poly]]


def characteristic(matrix: Matrix) -> list[Poly]:
    """The coefficients of det(μ·Id − matrix), leading one first, by the Faddeev–LeVerrier recurrence."""
    indices = range(len(matrix))
    coefficients = [Poly.of(1)]
    product: Matrix = [[Poly.of(0) for _ in indices] for _ in indices]
    for order in range(1, len(matrix) + 1):
        shifted = [[product[i][j] + (coefficients[-1] if i == j else 0) for j in indices] for i in indices]
        product = [[Poly.sum(matrix[i][k] * shifted[k][j] for k in indices) for j in indices] for i in indices]
        coefficients.append(-Poly.sum(product[i][i] for i in indices) / order)
    return coefficients


def gram_determinant(system: System, vectors: Sequence[Poly]) -> Poly:
    """Positive where the vectors are independent, and zero elsewhere."""
    gram = [[system.inner(first, second) for second in vectors] for first in vectors]
    last = characteristic(gram)[-1]
    return -last if len(vectors) % 2 else last


def rank(forms: Sequence[Poly]) -> int:
    """The number of polynomials among these that are linearly independent over the rationals."""
    remaining, count = list(forms), 0
    while remaining := [form for form in remaining if form]:
        pivot = remaining.pop()
        monomial, value = next(iter(pivot.terms.items()))
        remaining = [form - pivot * (form.terms.get(monomial, Fraction(0)) / value) for form in remaining]
        count += 1
    return count
