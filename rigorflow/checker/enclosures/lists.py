"""Lists of critical points, shown whole by subdivision."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product

from ..core.context import Box, Context, Region
from ..core.limits import counted, demand
from ..core.poly import Poly, monomial_degree
from ..core.reader import as_list, as_number, as_text
from ..core.step import Fact, Step, rule
from ..core.wording import Wording, box_words, exact, listed
from ..dynamics.sets import CriticalList
from .equations import Equations, combination, read_multipliers
from .intervals import Interval, apart, over, within
from .points import Located, leaf_defects
from .trees import check_tree

# No certificate can write this symbol, and it sorts before every variable.
RECIPROCAL = "#t"


@dataclass(frozen=True)
class Confined(Fact):
    on_leaf: bool
    radius: Fraction

    def words(self, say: Wording) -> str:
        return (
            f"Each coordinate of each critical point in {say.space(self.on_leaf)} "
            f"is less than ${exact(self.radius)}$ in absolute value."
        )


@dataclass(frozen=True)
class PartialList(Fact):
    """As `CriticalList`, but the undecided boxes may hold more. If `unbounded`, all of space was asked for."""

    on_leaf: bool
    regions: tuple[Region, ...]
    box: Box | None
    undecided: tuple[Box, ...]
    unbounded: bool

    def words(self, say: Wording) -> str:
        space = say.space(self.on_leaf) + (f" within {box_words(self.box)}" if self.box is not None else "")
        places = [f"is one of the different points {say.sets(self.regions, 'or')}"] if self.regions else []
        if self.undecided:
            places.append(f"lies in a box that is undecided: {listed(map(box_words, self.undecided), 'or')}")
        found = (
            f"Each critical point in {space} {', or '.join(places)}" if places else f"No point in {space} is critical"
        )
        return found + (". The outside of that box is undecided." if self.unbounded else ".")


def critical_equations(context: Context, on_leaf: bool) -> list[Poly]:
    """The partial derivatives of L, then I − κ for each equation of the leaf."""
    system = context.system
    return [*map(system.loss.derivative, system.variables), *leaf_defects(context, on_leaf)]


def homogeneous(poly: Poly) -> Poly:
    """t^degree · poly(x/t)."""
    degree, t = poly.degree(), Poly.symbol(RECIPROCAL)
    return Poly.sum(Poly({m: value}) * t ** (degree - monomial_degree(m)) for m, value in poly.terms.items())


def far_faces(size: int, radius: Fraction) -> list[Box]:
    """Boxes that hold (x/s, 1/s) for each x whose largest coordinate has the absolute value s ≥ radius."""
    whole, reciprocals = Interval.about(0, 1), Interval(Fraction(0), 1 / radius)
    return [
        (*(Interval.of(sign) if index == axis else whole for index in range(size)), reciprocals)
        for axis, sign in product(range(size), (-1, 1))
    ]


@rule("confined")
def confined(step: Step) -> Confined:
    """The equations, with any sums of their multiples, made homogeneous, have no common zero on the far faces."""
    step.demand_numbers()
    on_leaf, variables = step.on_leaf(), step.system.variables
    radius = step.witness.take("radius", as_number)
    demand(radius > 0, "the radius must be positive")
    polys = critical_equations(step.context, on_leaf)
    consequences = step.witness.each("multipliers", lambda row: combination(read_multipliers(row, variables), polys))
    equations = Equations((*variables, RECIPROCAL), [homogeneous(poly) for poly in (*polys, *consequences)])
    trees = step.witness.take("trees", as_list)
    demand(len(trees) == 2 * len(variables), "expected a tree for each face of the cube")
    for face, tree in zip(far_faces(len(variables), radius), trees, strict=True):
        check_tree(equations, face, tree, [], step.map)
    return Confined(on_leaf, radius)


@rule("cover")
def cover(step: Step) -> CriticalList | PartialList:
    """Each cell of a subdivision of the box holds no critical point, or lies in the box of a set or an undecided one.

    The sets are different single points. Those outside the box are dropped.
    """
    step.demand_numbers()
    on_leaf, box = step.on_leaf(), step.witness.take("box", step.box)
    regions, undecided = step.witness.each("sets", step.region), step.witness.each("undecided", step.box)
    for region in regions:
        expected = Region(region.label, (), True, on_leaf, region.box or box)
        demand(region == expected, "each set must be the critical points of this space in a box")
    cores = [step.premise(Located, region=region).box for region in regions]
    demand(all(apart(*pair) for pair in combinations(cores, 2)), "two of the points are not shown to differ")
    demand(all(within(core, box) or apart(core, box) for core in cores), "a point may lie on either side of the edge")
    equations = Equations(step.system.variables, critical_equations(step.context, on_leaf))
    holders = [*(region.box or box for region in regions), *undecided]
    check_tree(equations, box, step.witness.take("tree", as_list), holders, step.map)

    inside = tuple(region for region, core in zip(regions, cores, strict=True) if within(core, box))
    outside = step.witness.optional("outside", as_text)
    demand(outside in (None, "empty", "undecided"), "the outside is 'empty' or 'undecided'")
    if outside == "empty":
        radius = step.premise(Confined, on_leaf=on_leaf).radius
        demand(within([Interval.about(0, radius)] * len(box), box), "the box is not shown to hold every critical point")
    scope = None if outside == "empty" else box
    if undecided or outside == "undecided":
        return PartialList(on_leaf, inside, scope, undecided, outside == "undecided")
    return CriticalList(on_leaf, inside, scope)


def fails_on_box(context: Context, region: Region, box: Box) -> bool:
    """True only if one of the set's equations holds nowhere in the box."""
    variables = context.system.variables
    equations = [a.poly for a in context.members(region) if a.relation == "=" and a.poly.symbols() <= {*variables}]
    return any(0 not in values for values in map(over(variables, box), equations))


@rule("restrict")
def restrict(step: Step) -> CriticalList:
    """A list of all critical points is a list of those in a box. A set may go if it misses the box or the space."""
    step.demand_numbers()
    on_leaf, box = step.on_leaf(), step.witness.optional("box", step.box)
    kept = step.witness.each("sets", step.region)
    whole, staying = counted(step.premise(CriticalList, on_leaf=on_leaf, box=None).regions), set(kept)
    demand(len(staying) == len(kept) and staying <= set(whole), "the sets must be from the list")
    for region in (region for region in whole if region not in staying):
        located = step.find(Located, region=region)
        if box is None or not (apart(located.box, box) if located else fails_on_box(step.context, region, box)):
            step.require([*step.context.members(region), *step.context.space(on_leaf)])
    return CriticalList(on_leaf, kept, box)
