"""A checked system in floating point. It serves the figures only, and proves nothing."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.integrate import solve_ivp

from ..checker.core.context import Context
from ..checker.core.poly import Poly
from ..checker.core.system import System

Array = NDArray[np.float64]


def value_of(poly: Poly, values: Mapping[str, float]) -> float:
    return sum(float(c) * math.prod(values[name] ** k for name, k in monomial) for monomial, c in poly.terms.items())


def constant(context: Context, poly: Poly, parameters: Mapping[str, float]) -> float:
    values, needed = dict(parameters), context.depends_on(poly)
    for name, definition in context.definitions.items():
        if name in needed:
            quotient = value_of(definition.numerator, values) / value_of(definition.denominator, values)
            values[name] = math.sqrt(quotient) if definition.root else quotient
    return value_of(poly, values)


def _as_function(
    polys: list[Poly], variables: tuple[str, ...], values: Mapping[str, float]
) -> Callable[[Array], Array]:
    monomials = sorted({monomial for poly in polys for monomial in poly.terms})
    weights = np.array([[float(poly.terms.get(monomial, 0)) for monomial in monomials] for poly in polys])

    def function(points: Array) -> Array:
        named = {**values, **dict(zip(variables, points, strict=True))}
        one = np.ones_like(points[0])
        return np.asarray(weights @ [math.prod((named[s] ** k for s, k in m), start=one) for m in monomials])

    return function


class FloatFlow:
    """Points are columns."""

    def __init__(self, system: System, parameters: Mapping[str, float]) -> None:
        velocity, names = [-system.loss.derivative(name) for name in system.variables], system.variables
        self._velocity = _as_function(velocity, names, parameters)
        self._jacobian = _as_function([part.derivative(name) for part in velocity for name in names], names, parameters)

    def jacobian(self, point: Array) -> Array:
        return self._jacobian(point).reshape(len(point), len(point))

    def orbits(self, starts: Array, times: Array, tolerance: float = 1e-7) -> Array:
        """Indexed by the variable, the start and the time."""
        solution = solve_ivp(
            lambda _, state: self._velocity(state.reshape(starts.shape)).ravel(),
            (0, times[-1]),
            starts.ravel(),
            t_eval=times,
            rtol=tolerance,
            atol=tolerance * 1e-3,
        )
        return np.asarray(solution.y).reshape(*starts.shape, len(times))
