"""One arbitrary point, at which most polynomials that are not zero show it."""

import cmath
import math
import random

from ..checker.core.context import Context
from ..checker.core.poly import Poly


class Probe:
    def __init__(self, context: Context) -> None:
        self._definitions = context.definitions
        self._values: dict[str, complex] = {}

    def _value(self, name: str) -> complex:
        if name not in self._values:
            value = complex(random.Random(name).uniform(0.5, 1))
            if definition := self._definitions.get(name):
                value = sum(self._terms(definition.numerator)) / sum(self._terms(definition.denominator))
                value = cmath.sqrt(value) if definition.root else value
            self._values[name] = value
        return self._values[name]

    def _terms(self, poly: Poly) -> list[complex]:
        return [float(c) * math.prod(self._value(name) ** k for name, k in m) for m, c in poly.terms.items()]

    def is_clearly_nonzero(self, poly: Poly) -> bool:
        try:
            terms = self._terms(poly)
            return abs(sum(terms)) > 1e-3 * sum(map(abs, terms))
        except (OverflowError, ZeroDivisionError):
            return False
