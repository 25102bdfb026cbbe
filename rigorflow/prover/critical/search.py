"""All critical points of any system: in a box, on a leaf, or in the whole space."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import inf

from ...checker.core.context import Box
from ...checker.enclosures.equations import Equations
from ...checker.enclosures.intervals import ZERO, apart, over, within
from ...checker.enclosures.lists import cover, critical_equations
from ...runtime.deadline import Stopped, seconds_left, stopped, unstoppable
from ...runtime.progress import progress
from ..derivation import Derivation
from .confinement import confine
from .listing import Listing
from .numbers import midpoint, written_box
from .points import PointProver, fresh_labels
from .subdivision import Subdivision, default_depth, default_width, subdivide
from .zeros import Zero

NO_BOUND = "no bound on the critical points was found"
ON_THE_EDGE = "a point may lie on either side of the edge"
# Where to look when no bound is found.
DEFAULT_RADIUS = Fraction(8)
# With an invariant and no leaf, or with no bound, a continuum is likely, and is not worth following far.
QUICK_WIDTH = 4_000
PATIENCE = 4
EDGE_PLACES = (0, 100, 1000)
TINY = Fraction(1, 10**12)


def _exact_zero(equations: Equations, box: Box) -> Zero | None:
    """A plain rational zero in a tiny undecided box: most often the degenerate point that stopped the search."""
    if any(high - low > TINY for low, high in box):
        return None
    point = tuple(midpoint(side).limit_denominator(10**5) for side in box)
    exact = tuple((value, value) for value in point)
    solves = all(value == ZERO for value in map(over(equations.variables, exact), equations.polys))
    return Zero(point, exact, []) if solves and within(exact, box) else None


def _side(prover: PointProver, zero: Zero, box: Box, edges: list[Fraction]) -> tuple[bool | None, int]:
    """Whether the zero is in the box, or None if it is too near the edge to say; and the places that show it."""
    for places in EDGE_PLACES:
        core = prover.core(zero, places, edges)[0]
        if within(core, box) or apart(core, box):
            return within(core, box), places
    return None, 0


def _listing(prover: PointProver, subdivision: Subdivision, box: Box, outside: str | None, digits: int) -> Listing:
    """Take the steps for what the subdivision has found. Only the final check walks its tree."""
    derivation = prover.derivation
    equations = Equations(prover.system.variables, critical_equations(derivation.context, prover.on_leaf))
    exact = {zero.point: zero for hole in subdivision.undecided if (zero := _exact_zero(equations, hole))}
    degenerate = [zero for zero in exact.values() if not any(other.holds(zero.point) for other in subdivision.zeros)]
    edges = sorted({end for side in box for end in side})
    sides = [(zero, *_side(prover, zero, box, edges)) for zero in prover.ordered([*subdivision.zeros, *degenerate])]
    undecided = [*subdivision.undecided, *(zero.box for zero, inside, _ in sides if inside is None)]
    points, others = [], []
    for number, (zero, inside, places) in enumerate(sides):
        progress("enclosing the points", number, len(sides))
        if inside:
            points.append(prover.certify(zero, fresh_labels(derivation, 1)[0], digits, edges, places))
        elif inside is not None:
            region = prover.name(zero.box, fresh_labels(derivation, 1, "Q")[0])
            others.append(prover.locate(zero, region, places, edges))

    regions = [fact.region for fact in (*(point.located for point in points), *others)]
    witness = {
        "on_leaf": prover.on_leaf or None,
        "box": written_box(box),
        "sets": regions,
        "outside": outside,
        "undecided": list(map(written_box, undecided)) or None,
        "tree": subdivision.tree_for([*(region.box or () for region in regions), *undecided]),
    }
    listed = derivation.take(cover, witness)
    described = tuple(fact for point in points for fact in point.reported)
    return Listing(derivation, listed.regions, described, listed, points=tuple(points))


def search(derivation: Derivation, digits: int = 12, box: Box | None = None) -> Listing:
    """The critical points of the leaf, or of the whole space if there is no leaf."""
    context, size = derivation.context, len(derivation.context.system.variables)
    on_leaf, outside = bool(context.leaf), None
    if box is None:
        bound = None
        with suppress(Stopped):
            bound = confine(derivation)
        radius, outside = (bound.radius, "empty") if bound else (DEFAULT_RADIUS, "undecided")
        box = ((-radius, radius),) * size

    # Whoever sets a time limit has said how long they will wait.
    patience = 1 if seconds_left() == inf else PATIENCE
    width, depth = patience * default_width(size), patience * default_depth(size)
    if outside == "undecided" or (context.system.invariants and not on_leaf):
        width = min(width, QUICK_WIDTH)
    prover = PointProver(derivation)
    equations = Equations(context.system.variables, critical_equations(context, on_leaf))
    subdivision = subdivide(equations, box, prover.isolate, width, depth)
    cause = stopped() or (NO_BOUND if outside == "undecided" else subdivision.reason)
    with unstoppable():
        listing = _listing(prover, subdivision, box, outside, digits)
    return listing if listing.complete else replace(listing, reason=cause or ON_THE_EDGE)
