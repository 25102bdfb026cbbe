"""The vector field that tubes follow, and bounds on its defect and its Hessian along a curve.

An orbit whose invariants have the values κ is also an orbit of G = L + (weight/2)·Σ(I − κ)². Unlike L, G is strictly
convex near a minimum that is nondegenerate on its leaf, so errors shrink there.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product

from ..core.limits import demand
from ..core.poly import Poly
from ..core.system import System
from .curves import Values, defect_size, euclidean, units_above
from .frames import Congruence
from .program import Program
from .series import Evaluation, Series, Shape
from .triangles import Form, Triangle, at_corner, is_definite


class Functions:
    """Polynomials that are evaluated together."""

    def __init__(self, symbols: Iterable[str], polys: Iterable[Poly]) -> None:
        self.program = Program(symbols)
        self.nodes = [self.program.add(poly) for poly in polys]

    def on(self, shape: Shape, inputs: Sequence[Series], errors: Sequence[int], precision: int) -> Values:
        evaluation = Evaluation(self.program, shape, inputs, precision)
        spread = evaluation.errors(errors)
        return [evaluation.value(node) for node in self.nodes], [spread[node] for node in self.nodes]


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

    @cached_property
    def congruence(self) -> Congruence:
        return Congruence(len(self.variables))


class FieldAlong:
    """The field along a curve u(s, ξ), for the invariants' values κ(ξ)."""

    def __init__(
        self, field: Field, shape: Shape, curve: list[Series], levels: Values, precision: int, directions: int
    ) -> None:
        self.field, self.curve, self.precision, self._level_errors = field, curve, precision, levels[1]
        self._evaluation = evaluation = Evaluation(field.program, shape, [*curve, *levels[0]], precision)
        self.gradient = [evaluation.value(node) for node in field.gradient]
        self.hessian = [[evaluation.value(node) for node in row] for row in field.hessian]
        self.shape, self._directions = shape, min(directions, 1 + shape.parameters)
        self._forms = self._forms_of(self.hessian)

    def drift(self, length: Fraction) -> Fraction:
        """A bound on length·|u̇ + ∇G(u)|, if s runs from −1 to 1 in that time."""
        errors = self._evaluation.errors([0] * len(self.curve) + self._level_errors)
        sizes = []
        for series, force, node in zip(self.curve, self.gradient, self.field.gradient, strict=True):
            size = length.numerator * errors[node] + defect_size(series, force, length, self.precision)
            sizes.append(size // length.denominator + 1)
        return Fraction(euclidean(sizes), 1 << self.precision)

    def hessian_errors(self, radius: Fraction) -> Triangle:
        """How far each entry of ∂²G is from its series, within the radius of the curve."""
        errors = self._evaluation.errors([units_above(radius, self.precision)] * len(self.curve) + self._level_errors)
        return [[errors[node] for node in row] for row in self.field.hessian]

    def _forms_of(self, matrix: list[list[Series]]) -> list[list[Form]]:
        return [[self.shape.split(series, self._directions) for series in row] for row in matrix]

    def _lower_bounds(self, forms: list[list[Form]], errors: Triangle) -> Iterator[Triangle]:
        # A symmetric matrix is at least minus the diagonal matrix of the absolute sums of its rows.
        sums = [0] * len(forms)
        for i, (row, row_errors) in enumerate(zip(forms, errors, strict=True)):
            for j, ((_, _, rest), error) in enumerate(zip(row, row_errors, strict=True)):
                sums[i] += rest + error
                sums[j] += rest + error if j != i else 0
        for signs in product((-1, 1), repeat=self._directions):
            rows = at_corner(forms, signs)
            for i, total in enumerate(sums):
                rows[i][i] -= total
            yield rows

    def lower_hessians(self, radius: Fraction) -> Iterator[Triangle]:
        """Within the radius of the curve, ∂²G is at least some convex combination of these matrices."""
        return self._lower_bounds(self._forms, self.hessian_errors(radius))

    def has_rate(self, rate: Fraction, radius: Fraction, frame: Sequence[Series] = ()) -> bool:
        """Whether −∂²G ≤ rate is shown within the radius of the curve, as it stands or in a frame."""
        shift = -units_above(-rate, self.precision)
        if not frame:
            shifted = ([[*row[:-1], row[-1] + shift] for row in rows] for rows in self.lower_hessians(radius))
            return all(map(is_definite, shifted))
        matrix, errors = self.field.congruence.on(
            self.shape, self.hessian, self.hessian_errors(radius), shift, frame, self.precision
        )
        return all(map(is_definite, self._lower_bounds(self._forms_of(matrix), errors)))
