"""Polynomials in floating point. That steers a search or draws a figure, and proves nothing."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..checker.core.poly import Poly
from ..runtime.deadline import checkpoint

Floats = NDArray[np.float64]


def evaluator(polys: Sequence[Poly], variables: Sequence[str]) -> Callable[[Floats], Floats]:
    """The value of each polynomial at a point; or a row of its values, if the points are the rows of an array."""
    monomials = dict.fromkeys(monomial for poly in polys for monomial in poly.terms)
    place = {monomial: index for index, monomial in enumerate(monomials)}
    powers = np.array([[dict(m).get(name, 0) for name in variables] for m in place], int).reshape(-1, len(variables))
    weights = sparse.dok_array((len(polys), len(place)))
    for row, poly in enumerate(polys):
        checkpoint()
        for monomial, value in poly.terms.items():
            weights[row, place[monomial]] = float(value)
    matrix, highest, axes = weights.tocsr(), powers.max(initial=0), np.arange(len(variables))

    def values(points: Floats) -> Floats:
        table = np.ones((highest + 1, *points.T.shape))
        for power in range(highest):
            table[power + 1] = table[power] * points.T
        return np.asarray(matrix @ table[powers, axes].prod(axis=1))

    return values
