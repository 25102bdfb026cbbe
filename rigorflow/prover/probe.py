"""One arbitrary point, at which most polynomials that are not zero show it."""

import random
from typing import Any

from flint import acb, ctx, fmpq

from ..checker.core.context import Context
from ..checker.core.poly import Poly

BITS = 128


class Probe:
    """It computes with balls, so cancellation can cost it an answer but never give it a wrong one."""

    def __init__(self, context: Context) -> None:
        self._definitions = context.definitions
        self._values: dict[str, Any] = {}

    def _symbol(self, name: str) -> Any:
        if name not in self._values:
            value = acb(random.Random(name).uniform(0.5, 1))
            if definition := self._definitions.get(name):
                value = self._value(definition.numerator) / self._value(definition.denominator)
                value = value.sqrt() if definition.root else value
            self._values[name] = value
        return self._values[name]

    def _value(self, poly: Poly) -> Any:
        total = acb(0)
        for monomial, coefficient in poly.terms.items():
            term = acb(fmpq(coefficient.numerator, coefficient.denominator))
            for name, power in monomial:
                term *= self._symbol(name) ** power
            total += term
        return total

    def is_clearly_nonzero(self, poly: Poly) -> bool:
        with ctx.workprec(BITS):
            value = self._value(poly)
            return bool(value.is_finite() and not value.contains(0))
