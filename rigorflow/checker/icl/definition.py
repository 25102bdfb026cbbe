"""The loss of one linear attention layer, from its definition.

Draw x₁…x_N and the query x_q from N(0, Λ), and w from N(0, I). The matrix E has the columns (x_k, wᵀx_k) and (x_q, 0).

    ŷ = (z, v)ᵀ (E Eᵀ / N) (U ; Zᵀ) x_q        L = ½ E[ŷ²] − E[ŷ · wᵀx_q]
"""

from collections.abc import Sequence

from ..core.poly import Poly
from .moments import Gaussian, mean_product

Matrix = Sequence[Sequence[Poly]]


def dot(first: Sequence[Poly], second: Sequence[Poly]) -> Poly:
    return Poly.sum(a * b for a, b in zip(first, second, strict=True))


def attention_loss(left: Sequence[Poly], right: Matrix, covariance: Matrix, n: Poly) -> Poly:
    """L for left = (z, v), right = (U ; Zᵀ) by rows, and n = 1/N."""
    size = len(covariance)
    task = Gaussian("w", [[Poly.of(int(i == j)) for j in range(size)] for i in range(size)])
    first, second, query = (Gaussian(name, covariance) for name in "abq")
    mapped_query = [dot(row, query.coordinates) for row in right]

    def term(point: Gaussian, label: Poly) -> Poly:
        column = [*point.coordinates, label]
        return dot(left, column) * dot(column, mapped_query)

    def mean(a: Poly, b: Poly) -> Poly:
        # Any order gives the same mean; this one forms the fewest terms.
        return mean_product(a, b, (second, task, first, query))

    t1, t2 = (term(point, dot(task.coordinates, point.coordinates)) for point in (first, second))
    tq = term(query, Poly.of(0))
    target = dot(task.coordinates, query.coordinates)
    # ŷ = n(t₁ + … + t_N + t_q), and the N context terms are exchangeable.
    square = n * mean(t1, t1) + (1 - n) * mean(t1, t2) + 2 * n * mean(t1, tq) + n * n * mean(tq, tq)
    return square / 2 - mean(t1, target) - n * mean(tq, target)
