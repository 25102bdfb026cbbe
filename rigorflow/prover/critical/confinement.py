"""A cube that holds every critical point, from equations that have no common zero at infinity."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import comb

from flint import fmpq, fmpq_mat

from ...checker.core.context import Box, Context
from ...checker.core.poly import Monomial, Poly, monomial_degree
from ...checker.core.syntax import write_number, write_poly
from ...checker.enclosures.equations import Equations
from ...checker.enclosures.lists import RECIPROCAL, critical_equations, far_faces, homogeneous
from ..parallel import Workers
from .subdivision import subdivide

Multipliers = list[list[Poly]]

RADIUS_EXPONENTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512, 1024, 4096)
HALVINGS = (12, 64)
MOST_OPEN = 4_000
MOST_PRODUCTS = 400
MOST_EXTRA_DEGREE = 8


def _monomials(variables: Sequence[str], most: int) -> Iterator[Poly]:
    for degree in range(most + 1):
        for names in combinations_with_replacement(variables, degree):
            yield Poly({tuple(sorted(Counter(names).items())): Fraction(1)})


def _divides(first: Monomial, second: Monomial) -> bool:
    return all(dict(second).get(name, 0) >= power for name, power in first)


def _reduced(polys: Sequence[Poly], variables: Sequence[str], degree: int) -> Multipliers:
    """Sums of multiples, up to this degree, in which high terms cancel: the start of a Gröbner basis."""
    products = [(i, m) for i, poly in enumerate(polys) if poly for m in _monomials(variables, degree - poly.degree())]
    rows = [(monomial * polys[index]).terms for index, monomial in products]
    columns = sorted(
        {m for row in rows for m in row},
        key=lambda m: (-monomial_degree(m), [dict(m).get(name, 0) for name in reversed(variables)]),
    )
    place = {monomial: index for index, monomial in enumerate(columns)}
    matrix = fmpq_mat(len(rows), len(columns) + len(rows))
    for number, row in enumerate(rows):
        matrix[number, len(columns) + number] = 1
        for monomial, value in row.items():
            matrix[number, place[monomial]] = fmpq(value.numerator, value.denominator)
    leading: list[Monomial] = []
    found = []
    for entries in reversed(matrix.rref()[0].tolist()):
        first = next((monomial for monomial, entry in zip(columns, entries, strict=False) if entry), None)
        if first is not None and not any(_divides(other, first) for other in leading):
            leading.append(first)
            multipliers = [Poly.of(0)] * len(polys)
            for (index, factor), entry in zip(products, entries[len(columns) :], strict=True):
                if entry:
                    multipliers[index] += factor * Fraction(int(entry.p), int(entry.q))
            found.append(multipliers)
    return found


def _candidates(polys: Sequence[Poly], variables: Sequence[str]) -> Iterator[Multipliers]:
    """First the equations alone, then with x·∇L, then with ever more of their ideal."""
    yield []
    radial = [*map(Poly.symbol, variables), *[Poly.of(0)] * (len(polys) - len(variables))]
    yield [radial]
    top = max(poly.degree() for poly in polys)
    for degree in range(top, top + MOST_EXTRA_DEGREE + 1):
        count = sum(comb(len(variables) + degree - poly.degree(), len(variables)) for poly in polys if poly)
        if not 0 < count <= MOST_PRODUCTS:
            return
        yield [radial, *_reduced(polys, variables, degree)]


def _trees(equations: Equations, faces: Sequence[Box], halvings: int, workers: Workers) -> list[object] | None:
    trees: list[object] = []
    for face in faces:
        subdivision = subdivide(equations, face, None, workers, MOST_OPEN, halvings)
        if subdivision.undecided:
            return None
        trees.append(subdivision.tree)
    return trees


def confinement(context: Context, workers: Workers) -> tuple[Fraction, dict[str, object]] | None:
    """A radius that bounds each coordinate of each critical point, with the witness of `enclosures.confined`."""
    variables, polys = context.system.variables, critical_equations(context, True)
    infinity = [(*face[:-1], (Fraction(0), Fraction(0))) for face in far_faces(len(variables), Fraction(1))]
    for multipliers in _candidates(polys, variables):
        sums = [Poly.sum(m * poly for m, poly in zip(row, polys, strict=True)) for row in multipliers]
        equations = Equations((*variables, RECIPROCAL), [homogeneous(poly) for poly in (*polys, *sums)])
        halvings = next((count for count in HALVINGS if _trees(equations, infinity, count, workers)), None)
        for exponent in RADIUS_EXPONENTS if halvings else ():
            radius = Fraction(2**exponent)
            trees = _trees(equations, far_faces(len(variables), radius), halvings or 0, workers)
            if trees is not None:
                written = [list(map(write_poly, row)) for row in multipliers]
                return radius, {"radius": write_number(radius), "multipliers": written, "trees": trees}
            if workers.stopped:
                break
        if workers.stopped:
            break
    return None
