"""The spectrum of the Hessian over a whole sphere of critical points."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from ..core.atoms import eq
from ..core.context import Region
from ..core.limits import demand, spend
from ..core.poly import Poly, monomial_degree
from ..core.reader import as_number
from ..core.step import Fact, Step, rule
from ..core.wording import Wording, exact
from ..dynamics.hessians import Eigenvalues
from ..dynamics.sets import Manifold
from ..dynamics.stability import NormallyHyperbolic
from . import theorems
from .intervals import ZERO, Interval, Ranges, as_bits, as_integer_rows, as_interval, pay_for_fractions, square_root
from .matrices import IntervalMatrix, Matrix, eigenvalues, second_derivatives
from .spectra import spectrum_words


@dataclass(frozen=True)
class SpectralRange(Fact):
    region: Region
    negative: Interval
    zeros: int
    positive: Interval
    slack: Fraction

    @property
    def intervals(self) -> tuple[Interval, ...]:
        return self.negative, *[ZERO] * self.zeros, self.positive

    def words(self, say: Wording) -> str:
        return (
            f"At each point of ${self.region.label}$, the Hessian has the eigenvalue $0$ with multiplicity "
            f"${self.zeros}$, and its other two lie in {spectrum_words((self.negative, self.positive))}. "
            f"Each of the four ends is within ${exact(self.slack)}$ of a value that is attained."
        )


def _dot(first: Sequence[Fraction], second: Sequence[Fraction]) -> Fraction:
    spend(len(first) // 2)
    pairs = [(a, b) for a, b in zip(first, second, strict=True) if a and b]
    pay_for_fractions(number for pair in pairs for number in pair)
    return sum((a * b for a, b in pairs), Fraction(0))


def _less(vector: Sequence[Fraction], factor: Fraction, other: Sequence[Fraction]) -> Sequence[Fraction]:
    if not factor:
        return vector
    pay_for_fractions((*vector, *other, *[factor] * len(other)))
    return [a - factor * b if b else a for a, b in zip(vector, other, strict=True)]


def compression(form: Poly, equations: Sequence[Poly], variables: Sequence[str]) -> IntervalMatrix:
    """A matrix whose least and greatest eigenvalues are the extremes of a quadratic form on a unit sphere.

    The sphere is that of the linear space with these equations. With P the projection on it and Q the form's matrix,
    the matrix is PQP + s(Id − P), where s is the mean of the eigenvalues of PQP on that space.
    """
    matrix: Matrix = [[low for low, _ in row] for row in second_derivatives(form / 2, variables, Ranges({}))]
    normals: list[tuple[Sequence[Fraction], Fraction]] = []
    for equation in equations:
        spend(len(variables))
        normal: Sequence[Fraction] = [equation.terms.get(((name, 1),), Fraction(0)) for name in variables]
        for other, square in normals:
            normal = _less(normal, _dot(normal, other) / square, other)
        if square := _dot(normal, normal):
            normals.append((normal, square))
            for _ in ("rows", "columns"):
                projected = [_less(row, _dot(row, normal) / square, normal) for row in matrix]
                matrix = list(zip(*projected, strict=True))
    mean = _dot([row[i] for i, row in enumerate(matrix)], [Fraction(1)] * len(matrix)) / (len(matrix) - len(normals))
    for normal, square in normals:
        matrix = [_less(row, -mean * entry / square, normal) for row, entry in zip(matrix, normal, strict=True)]
    return [[(entry, entry) for entry in row] for row in matrix]


def root_range(sums: Interval, product: Fraction, sign: int, bits: int) -> Interval:
    """Encloses a root of μ² − qμ + p, for q in an interval and p < 0. Both roots grow with q."""
    ends = []
    for q, outermost in zip(sums, (min, max), strict=True):
        pay_for_fractions(4 * (q, product))
        discriminant = q * q - 4 * product
        ends.append(outermost((q + sign * root) / 2 for root in square_root((discriminant, discriminant), bits)))
    return ends[0], ends[1]


def sum_of_roots(roots: Eigenvalues) -> Poly:
    """q, for the polynomial μ² − qμ + p."""
    (name,) = roots.unknown.symbols()
    return -roots.polynomial.by_power(name).get(1, Poly.of(0))


@rule("spectral-range", theorems.WEYL, theorems.SYLVESTER)
def spectral_range(step: Step) -> SpectralRange:
    """Let S be the sphere |x|² = R of a linear space, on which H has just two eigenvalues ≠ 0, with a constant
    product p < 0 and a sum q that is a quadratic form. Each is least and greatest where q is.
    """
    step.demand_numbers()
    system, context, witness = step.system, step.context, step.witness
    region, space = witness.take("set", step.region), witness.take("within", step.region)
    squared_radius, slack = witness.take("squared_radius", as_number), witness.take("slack", as_number)
    dimension = step.premise(Manifold, region=space, shape="linear space").dimension
    demand(squared_radius > 0 and bool(dimension), "the sphere is empty or one point")
    equations, members = context.members(space), context.members(region)
    described = [*equations, eq(system.inner(system.position, system.position), squared_radius)]
    step.require_all(members, described)
    step.require_all(described, members)

    counts, roots = step.premise(NormallyHyperbolic, region=region), step.premise(Eigenvalues, region=space)
    two = (counts.positive + counts.negative).number() == roots.count == 2
    demand(two, "the Hessian must have just two eigenvalues other than 0, and the polynomial two roots")
    form, product = sum_of_roots(roots), roots.product.number() or Fraction(0)
    demand(product < 0, "the product of the roots must be a negative number")
    quadratic = form.symbols() <= {*system.variables} and all(monomial_degree(m) == 2 for m in form.terms)
    demand(quadratic, "the sum of the roots must be a quadratic form")

    matrix = compression(form, [atom.poly for atom in equations], system.variables)
    found = eigenvalues(matrix, witness.take("vectors", as_integer_rows))
    extremes = [(squared_radius * low, squared_radius * high) for low, high in (found[0], found[-1])]
    bits, ranges = witness.take("bits", as_bits), []
    for key, sign in (("negative", -1), ("positive", 1)):
        low, high = witness.take(key, as_interval)
        least, greatest = (root_range(sums, product, sign, bits) for sums in extremes)
        demand(low <= least[0] and greatest[1] <= high, f"the {key} eigenvalue is not shown to stay in its range")
        demand(least[1] - slack <= low and high <= greatest[0] + slack, f"the {key} range is not shown to be sharp")
        ranges.append((low, high))
    return SpectralRange(region, ranges[0], len(system.variables) - 2, ranges[1], slack)
