"""A cube that holds every critical point, from equations that have no common zero at infinity."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ...checker.core.context import Box
from ...checker.core.poly import Monomial, Poly
from ...checker.enclosures.equations import Equations, combination
from ...checker.enclosures.lists import RECIPROCAL, Confined, confined, critical_equations, far_faces, homogeneous
from ...exact.ideals import affordable_degrees, echelon
from ...runtime.deadline import checkpoint
from ..derivation import Derivation
from .subdivision import subdivide

Multipliers = list[list[Poly]]

RADIUS_EXPONENTS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512, 1024, 4096)
HALVINGS = (12, 64)
MOST_OPEN = 4_000


def _divides(first: Monomial, second: Monomial) -> bool:
    return all(dict(second).get(name, 0) >= power for name, power in first)


def _reduced(polys: Sequence[Poly], variables: Sequence[str], degree: int) -> Multipliers:
    """Sums of multiples, up to this degree, in which high terms cancel: the start of a Gröbner basis."""
    basis: dict[Monomial, list[Poly]] = {}
    for leading, multipliers in echelon(polys, variables, degree):
        if leading is not None and not any(_divides(other, leading) for other in basis):
            basis[leading] = multipliers
    return list(basis.values())


def _candidates(polys: Sequence[Poly], variables: Sequence[str]) -> Iterator[Multipliers]:
    """First the equations alone, then with x·∇L, then with ever more of their ideal."""
    yield []
    radial = [*map(Poly.symbol, variables), *[Poly.of(0)] * (len(polys) - len(variables))]
    yield [radial]
    for degree in affordable_degrees(polys, variables):
        yield [radial, *_reduced(polys, variables, degree)]


def _trees(equations: Equations, faces: Sequence[Box], halvings: int) -> list[object] | None:
    trees: list[object] = []
    for face in faces:
        subdivision = subdivide(equations, face, None, MOST_OPEN, halvings)
        checkpoint()
        if subdivision.undecided:
            return None
        trees.append(subdivision.tree)
    return trees


def confine(derivation: Derivation) -> Confined | None:
    """A bound on each coordinate of each critical point, if one is found."""
    context = derivation.context
    variables, polys = context.system.variables, critical_equations(context, True)
    infinity = [(*face[:-1], (Fraction(0), Fraction(0))) for face in far_faces(len(variables), Fraction(1))]
    for multipliers in _candidates(polys, variables):
        sums = [combination(row, polys) for row in multipliers]
        equations = Equations((*variables, RECIPROCAL), [homogeneous(poly) for poly in (*polys, *sums)])
        halvings = next((count for count in HALVINGS if _trees(equations, infinity, count)), None)
        for exponent in RADIUS_EXPONENTS if halvings else ():
            radius = Fraction(2**exponent)
            trees = _trees(equations, far_faces(len(variables), radius), halvings or 0)
            if trees is not None:
                witness = {"radius": radius, "multipliers": multipliers, "trees": trees}
                return derivation.take(confined, witness | {"on_leaf": bool(context.leaf) or None})
    return None
