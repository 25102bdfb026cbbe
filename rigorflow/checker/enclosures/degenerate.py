"""Critical points at which Krawczyk's test fails on the gradient."""

from ..core.atoms import eq
from ..core.limits import demand
from ..core.poly import Poly
from ..core.reader import as_index, as_number
from ..core.step import Step, rule
from . import theorems
from .equations import Equations, read_multipliers
from .integers import as_integer_rows
from .intervals import ZERO, Interval, over, within
from .lists import RECIPROCAL, check_faces, critical_equations, read_consequences
from .points import Located, set_in_box

MOST_WEIGHT = 16


@rule("deflate", theorems.KRAWCZYK)
def deflate(step: Step) -> Located:
    """Let equations that each critical point meets have one zero in the set's box, so that it has at most one point.

    Let equations that only critical points meet have a zero in the core, so that it has at least one.
    """
    region, box = set_in_box(step)
    core, variables = step.witness.take("core", step.box), step.system.variables
    demand(within(core, box), "the core is not within the set's box")
    necessary = Equations(variables, read_consequences(step, region.on_leaf, "necessary"))
    demand(necessary.isolates(step.witness.take("inverse", as_integer_rows), box), "Krawczyk's test fails on the box")
    polys = step.witness.take("sufficient", lambda row: read_multipliers(row, variables))
    step.require_all(list(map(eq, polys)), [*step.system.critical, *step.context.space(region.on_leaf)])
    inverse = step.witness.take("core_inverse", as_integer_rows)
    demand(Equations(variables, polys).isolates(inverse, core), "Krawczyk's test fails on the core")
    return Located(region, core)


def blown_up(poly: Poly, images: dict[str, Poly]) -> Poly:
    """The polynomial with the images put for the variables, divided by the highest power of t that divides it."""
    parts = poly.substitute(images).by_power(RECIPROCAL)
    order = min(parts, default=0)
    return Poly.sum(part * Poly.symbol(RECIPROCAL) ** (power - order) for power, part in parts.items())


@rule("blow-up")
def blow_up(step: Step) -> Located:
    """Each other point of the box has xᵢ = pᵢ + t^wᵢ·uᵢ, where 0 < t ≤ r and max|uᵢ| = 1.

    So the critical point p is alone there if the equations, less their factors t, have no common zero on those faces.
    """
    region, box = set_in_box(step)
    variables, t = step.system.variables, Poly.symbol(RECIPROCAL)
    point, radius = step.witness.each("point", as_number), step.witness.take("radius", as_number)
    weights = step.witness.each("weights", lambda weight: as_index(weight, MOST_WEIGHT + 1))
    demand(len(point) == len(weights) == len(variables), "expected a coordinate and a weight for each variable")
    demand(radius > 0 and all(weights), "the radius and the weights must be positive")
    core = tuple(map(Interval.of, point))
    reach = [
        Interval.about(value, (Poly.of(radius) ** weight).terms[()])
        for value, weight in zip(point, weights, strict=True)
    ]
    demand(within(core, box) and within(box, reach), "the box must hold the point, and lie within the radius of it")
    polys = critical_equations(step.context, region.on_leaf)
    demand(all(value == ZERO for value in map(over(variables, core), polys)), "the point is not critical in its space")
    images = {x: p + t**w * Poly.symbol(x) for x, p, w in zip(variables, point, weights, strict=True)}
    polys += read_consequences(step, region.on_leaf)
    check_faces(step, [blown_up(poly, images) for poly in polys], 1 / radius)
    return Located(region, core)
