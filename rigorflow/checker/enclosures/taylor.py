"""Exact Taylor expansion of polynomials about the centre of a cell, in integers."""

from __future__ import annotations

from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from ..core import limits
from ..core.context import Box
from ..core.limits import demand, make_room, spend
from ..core.poly import Monomial, Poly, monomial_degree
from .integers import largest_bits, over_common_denominator, pay_for_products


class Cell(NamedTuple):
    """The closed box (centre ± radii)/scale, in integers."""

    centre: tuple[int, ...]
    radii: tuple[int, ...]
    scale: int

    @staticmethod
    def of(box: Box) -> Cell:
        ends, scale = over_common_denominator([end for side in box for end in side])
        sides = list(zip(ends[::2], ends[1::2], strict=True))
        return Cell(tuple(low + high for low, high in sides), tuple(high - low for low, high in sides), 2 * scale)

    @property
    def bits(self) -> int:
        return largest_bits((*self.centre, *self.radii, self.scale))

    def halves(self, axis: int) -> tuple[Cell, Cell]:
        """The lower half and the upper half."""
        centre, radii, scale = self
        spend(8 + 2 * len(centre) * (1 + self.bits // 16))
        if radii[axis] % 2:
            centre, radii, scale = tuple(2 * c for c in centre), tuple(2 * r for r in radii), 2 * scale
        half = radii[axis] // 2
        radii = (*radii[:axis], half, *radii[axis + 1 :])
        lower, upper = ((*centre[:axis], centre[axis] + step, *centre[axis + 1 :]) for step in (-half, half))
        return Cell(lower, radii, scale), Cell(upper, radii, scale)

    def within(self, other: Cell) -> bool:
        pay_for_products(4 * len(self.centre), self.bits, other.bits)
        sides = zip(self.centre, self.radii, other.centre, other.radii, strict=True)
        return all(abs(c * other.scale - d * self.scale) + r * other.scale <= s * self.scale for c, r, d, s in sides)


def _lowered(monomial: Monomial, name: str) -> Monomial:
    return tuple((symbol, power - (symbol == name)) for symbol, power in monomial if (symbol, power) != (name, 1))


class Expansions:
    """Polynomials in the variables, each scaled by a positive number to coprime integer coefficients."""

    def __init__(self, variables: Sequence[str], polys: Sequence[Poly]) -> None:
        self.variables = tuple(variables)
        self.polys = tuple(poly.primitive() for poly in polys)
        # A Taylor expansion holds every divisor of a monomial. The constant comes first, then each variable.
        self.monomials: list[Monomial] = [(), *(((name, 1),) for name in variables)]
        self.monomials = list(dict.fromkeys([*self.monomials, *(m for poly in self.polys for m in sorted(poly.terms))]))
        place = {monomial: index for index, monomial in enumerate(self.monomials)}
        lowerings: dict[str, dict[int, list[tuple[int, int]]]] = {name: {} for name in variables}
        for index, monomial in enumerate(self.monomials):
            demand(index < limits.TERMS, f"a Taylor expansion is past the limit of {limits.TERMS} terms")
            spend(3 + len(monomial) * (2 + len(monomial) // 4) + monomial_degree(monomial))
            for name, power in monomial:
                divisor = _lowered(monomial, name)
                if place.setdefault(divisor, len(place)) == len(self.monomials):
                    self.monomials.append(divisor)
                lowerings[name].setdefault(power, []).append((place[divisor], index))

        self.rows = [[(place[m], value.numerator) for m, value in poly.terms.items()] for poly in self.polys]
        self.degrees = [monomial_degree(monomial) for monomial in self.monomials]
        self.even = [all(power % 2 == 0 for _, power in monomial) for monomial in self.monomials]
        self.odd = [not even for even in self.even]
        make_room(10 * sum(self.degrees))
        # For each variable, the pairs (divisor, monomial) in the order of Horner's scheme for a Taylor shift.
        self.shifts = [
            [pair for done in range(len(by)) for power in range(len(by), done, -1) for pair in by[power]]
            for by in lowerings.values()
        ]
        # Each monomial but the constant as a divisor times a variable, the divisors first.
        factors = {m: (d, axis) for axis, pairs in enumerate(self.shifts) for d, m in pairs}
        self.factors = [(m, *factors[m]) for m in sorted(factors, key=self.degrees.__getitem__)]
        self._degree = max(self.degrees)
        self._operations = sum(self.degrees) + sum(map(len, self.rows))
        self._bits = largest_bits(value for row in self.rows for _, value in row)

    def expand(self, weights: Sequence[int], cell: Cell) -> list[int]:
        """The coefficients of scale^degree · Σ weight·polynomial, at (centre + radii·u)/scale, as a polynomial in u."""
        demand(len(weights) == len(self.rows), f"expected a weight for each of the {len(self.rows)} equations")
        spend(8 + len(weights) // 8)
        cell_bits, weight_bits = cell.bits, largest_bits(weights)
        bits = self._degree * cell_bits + self._bits + weight_bits
        pay_for_products(self._operations, bits // 2, max(cell_bits, min(self._bits, weight_bits)))
        pay_for_products(4 * len(self.monomials), bits // 4, bits // 2)
        make_room(len(self.monomials) * bits // 3)
        values = [0] * len(self.monomials)
        for weight, row in zip(weights, self.rows, strict=True):
            if weight:
                for index, coefficient in row:
                    values[index] += weight * coefficient
        powers = [cell.scale**power for power in range(self._degree, -1, -1)]
        values = [value * powers[degree] for value, degree in zip(values, self.degrees, strict=True)]
        for centre, pairs in zip(cell.centre, self.shifts, strict=True):
            if centre:
                for divisor, index in pairs:
                    values[divisor] += centre * values[index]
        sizes = [1] * len(values)
        for index, divisor, axis in self.factors:
            sizes[index] = sizes[divisor] * cell.radii[axis]
        return list(map(mul, values, sizes))
