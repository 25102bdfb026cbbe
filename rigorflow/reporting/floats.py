"""A checked system in floating point. It serves the figures only, and proves nothing."""

import math
from collections.abc import Mapping
from fractions import Fraction

import numpy as np
from scipy.integrate import solve_ivp

from ..checker.core.context import Context
from ..checker.core.poly import Poly
from ..checker.core.system import System
from ..prover.floats import Floats, evaluator


def value_of(poly: Poly, values: Mapping[str, float]) -> float:
    return sum(float(c) * math.prod(values[name] ** k for name, k in monomial) for monomial, c in poly.terms.items())


def constant(context: Context, poly: Poly, parameters: Mapping[str, float]) -> float:
    values, needed = dict(parameters), context.depends_on(poly)
    for name, definition in context.definitions.items():
        if name in needed:
            quotient = value_of(definition.numerator, values) / value_of(definition.denominator, values)
            values[name] = math.sqrt(quotient) if definition.root else quotient
    return value_of(poly, values)


class FloatFlow:
    """Points are columns."""

    def __init__(self, system: System, parameters: Mapping[str, float]) -> None:
        loss = system.loss.substitute({name: Fraction(value) for name, value in parameters.items()})
        velocity, names = [-loss.derivative(name) for name in system.variables], system.variables
        self._velocity = evaluator(velocity, names)
        self._jacobian = evaluator([part.derivative(name) for part in velocity for name in names], names)

    def jacobian(self, point: Floats) -> Floats:
        return self._jacobian(point).reshape(len(point), len(point))

    def orbits(self, starts: Floats, times: Floats, tolerance: float = 1e-7) -> Floats:
        """Indexed by the variable, the start and the time."""
        solution = solve_ivp(
            lambda _, state: self._velocity(state.reshape(starts.shape).T).ravel(),
            (0, times[-1]),
            starts.ravel(),
            t_eval=times,
            rtol=tolerance,
            atol=tolerance * 1e-3,
        )
        return np.asarray(solution.y).reshape(*starts.shape, len(times))
