"""Enclosures of polynomials in a section's parameters and defined symbols."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from ..core.context import Context
from ..core.limits import counted
from ..core.poly import Poly
from .intervals import Interval, Ranges, Side


def shortened(interval: Interval, bits: int, keep_points: bool) -> Interval:
    return interval if keep_points and interval.is_point else interval.outward(1 << bits)


def enclose_symbols(
    context: Context, given: Mapping[str, Side], polys: Sequence[Poly], bits: int, keep_points: bool = False
) -> dict[str, Interval]:
    """Encloses each symbol that the polynomials rest on, while the given ones stay in their intervals.

    Each defined symbol is rounded outward to so many bits; with `keep_points`, not if its value is known exactly.
    """
    needed = {name for poly in polys for name in context.depends_on(poly)}
    known = {name: Interval.of(side) for name, side in given.items() if name in needed}
    for name, definition in counted(context.definitions).items():
        if name in needed:
            ranges = Ranges(known)
            value = ranges(definition.numerator) / ranges(definition.denominator)
            if definition.root:
                # The rule that defined the symbol has shown that its square is positive.
                value = Interval(max(value.low, Fraction(0)), value.high).square_root(bits)
            known[name] = shortened(value, bits, keep_points)
    return known
