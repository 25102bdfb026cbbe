"""The polynomial of critical values, its real roots, and short numbers that keep one apart from the others."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor

from flint import fmpq_poly

from ...checker.core.atoms import Atom, ge, le
from ...checker.core.context import Context
from ...checker.core.limits import metered, work_left
from ...checker.core.poly import Poly, monomial_degree
from ...exact.consequences import Closure, Eliminant, eliminant
from ...exact.conversions import to_fmpq, to_fraction
from ...exact.solutions import real_root_balls
from ...models.names import unused_name
from ...runtime.precision import precision
from ...runtime.progress import progress

DIGITS = 12
EXTRA_DEGREES = 4  # beyond that of the loss, up to which the polynomial of critical values is sought
MOST_CRITICAL_VALUES = 64
WORK = 60_000_000  # in the checker's units


def loss_unknown(context: Context) -> str:
    """The unknown of the section that stands for the value of the loss. The first call adds it."""
    symbol = unused_name("loss", context.printed_names | {*context.all_symbols} - {*context.unknowns})
    context.unknowns = tuple(dict.fromkeys((*context.unknowns, symbol)))
    return symbol


def critical_values(closure: Closure, loss: Poly, symbol: str) -> Eliminant | None:
    """A polynomial that is 0 at the loss of each solution of the equations. `Refusal` if that is too much work."""
    left = work_left()
    with metered(WORK if left is None else min(WORK, left)):
        for extra in range(EXTRA_DEGREES + 1):
            progress("seeking the critical values", extra, EXTRA_DEGREES + 1)
            closure.close(max(loss.degree() + extra, closure.degree))
            if found := eliminant(closure, loss, symbol, MOST_CRITICAL_VALUES):
                return found
    return None


def real_roots(poly: Poly) -> list[Fraction]:
    """Of an irreducible polynomial in one symbol, in order: exact if it is linear, and else to many digits."""
    coefficients = {monomial_degree(monomial): value for monomial, value in poly.terms.items()}
    if poly.degree() == 1:
        return [-coefficients.get(0, Fraction(0)) / coefficients[1]]
    dense = fmpq_poly([to_fmpq(coefficients.get(power, 0)) for power in range(poly.degree() + 1)])
    with precision(256):
        return list(map(to_fraction, real_root_balls(dense)))


def short_between(low: Fraction, high: Fraction) -> Fraction:
    """A number with few decimals in the middle half of an interval."""
    unit = Fraction(1)
    while unit > (high - low) / 2:
        unit /= 10
    return round((low + high) / 2 / unit) * unit


@dataclass(frozen=True)
class IsolatedRoot:
    """A root of an irreducible polynomial, with bounds that keep out its other real roots, where there are any."""

    polynomial: Poly
    value: Fraction
    low: Fraction | None
    high: Fraction | None

    @staticmethod
    def nearest(polynomial: Poly, guess: Fraction, others: Sequence[Fraction] = ()) -> IsolatedRoot:
        """The bounds keep out the other numbers too."""
        value = min(real_roots(polynomial), key=lambda root: abs(root - guess))
        roots = sorted([*real_roots(polynomial), *others])
        lower, higher = [root for root in roots if root < value], [root for root in roots if root > value]
        # The further a bound is from the root, the easier it is to prove.
        low = short_between(lower[-1], (3 * lower[-1] + value) / 4) if lower else None
        high = short_between((value + 3 * higher[0]) / 4, higher[0]) if higher else None
        return IsolatedRoot(polynomial, value, low, high)

    def bounds(self, loss: Poly) -> list[Atom]:
        atoms = [] if self.low is None else [ge(loss, self.low)]
        return atoms if self.high is None else [*atoms, le(loss, self.high)]

    @property
    def enclosure(self) -> tuple[Fraction, Fraction]:
        if self.polynomial.degree() == 1:
            return self.value, self.value
        gaps = (abs(end - self.value) for end in (self.low, self.high) if end is not None)
        room, unit = min(abs(self.value) / 10**DIGITS, *gaps, Fraction(1, 10**DIGITS)), Fraction(1)
        while unit > room:
            unit /= 10
        return floor(self.value / unit) * unit, ceil(self.value / unit) * unit
