"""All critical points of a leaf, from the critical directions of the reduced loss."""

from collections.abc import Mapping

from ..core.atoms import eq
from ..core.context import Box, Region
from ..core.limits import demand
from ..core.poly import Poly
from ..core.reader import Fields, as_list
from ..core.step import Step, rule
from ..core.theorem import Theorem
from ..dynamics.sets import Critical, CriticalList
from ..enclosures.equations import Equations
from ..enclosures.integers import as_integer_rows
from ..enclosures.intervals import Interval, all_apart, as_interval, intervals, within
from ..enclosures.points import Located
from ..enclosures.symmetries import Symmetry, as_symmetry
from ..enclosures.theorems import KRAWCZYK
from ..enclosures.trees import check_tree
from .reduction import Reduced, chart_box, chart_variables

ELIMINATION = Theorem("the elimination lemma", "elimination lemma", ours=True)

Cores = Mapping[Region, Mapping[str, Interval]]


def chart_gradient(reduced: Reduced, pivot: str) -> list[Poly]:
    """The numerators of the partial derivatives of the reduced loss, where the pivot is 1."""
    top, bottom = (poly.substitute({pivot: 1}) for poly in (reduced.numerator, reduced.denominator))
    names = chart_variables(reduced.kept, pivot)
    return [top.derivative(name) * bottom - top * bottom.derivative(name) for name in names]


def _keeps_zeros(symmetry: Symmetry, equations: Equations) -> bool:
    """True only if the map permutes the equations, up to factors."""
    images = symmetry.substitution(equations.variables)
    return {eq(poly.substitute(images)) for poly in equations.polys} == {*map(eq, equations.polys)}


def _demand_hyperboloid(step: Step, kept: tuple[str, ...]) -> None:
    """The leaf is |a|² − |y|² = κ. It meets each curve (sa, y/s) with a ≠ 0 at most once for each sign of s."""
    form = Poly.sum(Poly.symbol(name) ** 2 * (1 if name in kept else -1) for name in step.system.variables)
    moving = [eq(Poly({m: value for m, value in atom.poly.terms.items() if m})) for atom in step.context.leaf_equations]
    demand(moving == [eq(form)], "the leaf must fix the kept variables' squares less those of the others, and no more")


def _check_chart(step: Step, reduced: Reduced, pivot: str, chart: object, cores: Cores) -> None:
    """Each critical direction of the chart is that of two listed points, one for each sign of the pivot."""
    names = chart_variables(reduced.kept, pivot)
    equations = Equations(names, chart_gradient(reduced, pivot))

    def direction(value: object) -> Box:
        fields = Fields(value)
        box = fields.each("box", as_interval)
        demand(len(box) == len(names), "one side for each kept variable but the pivot")
        demand(equations.isolates(fields.take("inverse", as_integer_rows), box), "Krawczyk's test fails on a direction")
        for key, sign in (("positive", 1), ("negative", -1)):
            region = fields.take(key, step.region)
            demand(region in cores, "a direction names a set that is not in the list")
            core = cores[region]
            demand(core[pivot].sign == sign, f"the pivot of a point is not shown to be {key}")
            ratios = [core[name] / core[pivot] for name in names]
            demand(within(ratios, box), "a point is not shown to lie in the direction that names it")
        fields.finish()
        return box

    fields = Fields(chart)
    boxes, tree = fields.each("directions", direction), fields.take("tree", as_list)
    symmetries = fields.each("symmetries", lambda entries: as_symmetry(entries, len(names)))
    fields.finish()
    for symmetry in symmetries:
        demand(_keeps_zeros(symmetry, equations), "the map does not keep the equations of the chart")
        held = (any(within(image, box) for box in boxes) for image in map(symmetry.image, boxes))
        demand(all(held), "the map does not take the box of each direction into one of them")
    check_tree(equations, chart_box(reduced.kept), tree, boxes, step.map, symmetries)


@rule("critical-list", ELIMINATION, KRAWCZYK)
def critical_list(step: Step) -> CriticalList:
    """A critical point of the leaf with a ≠ 0 is fixed by its direction, which is critical, and by one sign.

    Those with a = 0, where the quadratic part vanishes, must lie in the set `rest`; with no such set, there are none.
    """
    reduced, variables = step.premise(Reduced), step.system.variables
    _demand_hyperboloid(step, reduced.kept)
    points, rest = step.witness.each("points", step.region), step.witness.optional("rest", step.region)
    boxes = [intervals(step.premise(Located, region=region).box) for region in points]
    demand(all_apart(boxes), "two of the points are not shown to differ")
    cores = {region: dict(zip(variables, box, strict=True)) for region, box in zip(points, boxes, strict=True)}
    for region, core in cores.items():
        step.premise(Critical, region=region)
        step.require_all(step.context.members(region), step.context.leaf_equations)
        demand(any(0 not in core[name] for name in reduced.kept), "the kept variables of a point may all be 0")

    charts = step.witness.take("charts", as_list)
    demand(len(charts) == len(reduced.kept), "expected a chart for each kept variable")
    for pivot, chart in zip(reduced.kept, charts, strict=True):
        _check_chart(step, reduced, pivot, chart, cores)

    vanishing = [eq(Poly.symbol(name)) for name in reduced.kept]
    given = [*step.system.critical, *step.context.leaf_equations, *vanishing]
    if rest is None:
        step.require(given)
        return CriticalList(True, points)
    step.premise(Critical, region=rest)
    step.require_all(step.context.members(rest), vanishing)
    step.require_all(given, step.context.members(rest))
    return CriticalList(True, (*points, rest))
