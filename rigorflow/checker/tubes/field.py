"""The vector field that tubes follow, and bounds on its defect and its Hessian along a curve.

An orbit whose invariants have the values κ is also an orbit of G = L + (weight/2)·Σ(I − κ)². Unlike L, G is strictly
convex near a minimum that is nondegenerate on its leaf, so errors shrink there.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product, zip_longest
from math import isqrt
from operator import mul

from ..core.limits import demand, make_room, spend
from ..core.poly import Poly
from ..core.system import System
from .program import Program
from .series import Evaluation, Series, Shape

Triangle = list[list[int]]  # a symmetric matrix, by its rows up to the diagonal


class Functions:
    """Polynomials that are evaluated together."""

    def __init__(self, symbols: Iterable[str], polys: Iterable[Poly]) -> None:
        self.program = Program(symbols)
        self.nodes = [self.program.add(poly) for poly in polys]

    def on(self, shape: Shape, inputs: Sequence[Series], errors: Sequence[int], precision: int) -> "Values":
        evaluation = Evaluation(self.program, shape, inputs, precision)
        spread = evaluation.errors(errors)
        return [evaluation.value(node) for node in self.nodes], [spread[node] for node in self.nodes]


Values = tuple[list[Series], list[int]]  # series, and how far the true values are from them


def demand_numeric(system: System) -> None:
    demand(system.in_coordinates, "the rule needs a system in coordinates")
    numeric = all(poly.symbols() <= {*system.variables} for poly in (system.loss, *system.invariants.values()))
    demand(numeric, "the loss and the invariants may hold no symbol but the variables")


class Field:
    """∇G and ∂²G as a program whose inputs are the variables and then κ."""

    def __init__(self, system: System, weight: Fraction) -> None:
        variables = self.variables = system.variables
        demand_numeric(system)
        # These names hold a space, so they are not a variable's.
        invariants = {f"κ {name}": poly for name, poly in system.invariants.items() if weight}
        self.loss, self.invariants = Functions(variables, [system.loss]), Functions(variables, invariants.values())
        self.program = program = Program([*variables, *invariants])
        for name, poly in invariants.items():
            program.define(f"excess {name}", (poly - Poly.symbol(name)) * weight)
        # With the excess held fixed, this has the same gradient as G.
        fixed = Poly.sum([system.loss, *(Poly.symbol(f"excess {name}") * poly for name, poly in invariants.items())])
        gradient = [fixed.derivative(name) for name in variables]
        self.gradient = [program.add(poly) for poly in gradient]
        normals = [[poly.derivative(name) for name in variables] for poly in invariants.values()]
        scaled = [[part * weight for part in normal] for normal in normals]
        self.hessian: list[list[int]] = []
        for i, part in enumerate(gradient):
            outer = [[a[i] * b[j] for a, b in zip(normals, scaled, strict=True)] for j in range(i + 1)]
            self.hessian.append(
                [program.add(Poly.sum([part.derivative(variables[j]), *outer[j]])) for j in range(i + 1)]
            )


def euclidean(sizes: Iterable[int]) -> int:
    return isqrt(sum(size * size for size in sizes)) + 1


def units_above(value: Fraction, precision: int) -> int:
    return -((-value.numerator << precision) // value.denominator)


def is_definite(rows: Triangle) -> bool:
    """Sylvester's test by Bareiss' elimination, whose divisions are exact."""
    previous = 1
    while rows:
        *rows, last = rows
        pivot = last[-1]
        if pivot <= 0:
            return False
        bits = max(map(abs, last)).bit_length()
        spend(1 + len(rows) ** 2 * (1 + (bits // 400) ** 2) // 2)
        make_room(len(rows) ** 2 * bits // 8)
        rows = [
            [(entry * pivot - a * b) // previous for entry, b in zip(row, last, strict=False)]
            for row, a in zip(rows, last, strict=False)
        ]
        previous = pivot
    return True


class FieldAlong:
    """The field along a curve u(s, ξ), for the invariants' values κ(ξ)."""

    def __init__(
        self, field: Field, shape: Shape, curve: list[Series], levels: Values, precision: int, directions: int
    ) -> None:
        self.field, self.curve, self.precision, self._level_errors = field, curve, precision, levels[1]
        self._evaluation = evaluation = Evaluation(field.program, shape, [*curve, *levels[0]], precision)
        self.gradient = [evaluation.value(node) for node in field.gradient]
        self.hessian = [[evaluation.value(node) for node in row] for row in field.hessian]
        self._forms = [[shape.split(series, directions) for series in row] for row in self.hessian]
        self._directions = min(directions, 1 + shape.parameters)

    def drift(self, length: Fraction) -> Fraction:
        """A bound on length·|u̇ + ∇G(u)|, if s runs from −1 to 1 in that time."""
        errors = self._evaluation.errors([0] * len(self.curve) + self._level_errors)
        time, scale, sizes = length.numerator, length.denominator, []
        for series, force, node in zip(self.curve, self.gradient, self.field.gradient, strict=True):
            size = time * errors[node]
            for position, gradient in zip(series, force, strict=True):
                spend(len(gradient) * (time + scale).bit_length() * self.precision // 400_000)
                velocity = [2 * scale * power * value for power, value in enumerate(position)][1:]
                size += sum([abs(a + time * b) for a, b in zip_longest(velocity, gradient, fillvalue=0)])
            sizes.append(size // scale + 1)
        return Fraction(euclidean(sizes), 1 << self.precision)

    def lower_hessians(self, radius: Fraction) -> Iterator[Triangle]:
        """Within the radius of the curve, ∂²G is at least some convex combination of these matrices."""
        errors = self._evaluation.errors([units_above(radius, self.precision)] * len(self.curve) + self._level_errors)
        # A symmetric matrix is at least minus the diagonal matrix of the absolute sums of its rows.
        sums = [0] * len(self.curve)
        for i, (row, nodes) in enumerate(zip(self._forms, self.field.hessian, strict=True)):
            for j, ((_, _, rest), node) in enumerate(zip(row, nodes, strict=True)):
                sums[i] += rest + errors[node]
                sums[j] += rest + errors[node] if j != i else 0
        for signs in product((-1, 1), repeat=self._directions):
            spend(len(sums) ** 2)
            rows = [[middle + sum(map(mul, signs, slopes)) for middle, slopes, _ in row] for row in self._forms]
            for i, total in enumerate(sums):
                rows[i][i] -= total
            yield rows

    def demand_rate(self, rate: Fraction, radius: Fraction) -> None:
        """Refuse unless −∂²G ≤ rate within the radius of the curve."""
        shift = -units_above(-rate, self.precision)
        for rows in self.lower_hessians(radius):
            demand(is_definite([[*row[:-1], row[-1] + shift] for row in rows]), "the rate does not bound the Hessian")
