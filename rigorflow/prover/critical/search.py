"""All critical points of any system: in a box, on a leaf, or in the whole space."""

from dataclasses import dataclass
from fractions import Fraction

from ...checker.core.context import Box
from ...checker.dynamics.sets import CriticalList
from ...checker.enclosures.equations import Equations
from ...checker.enclosures.intervals import ZERO, apart, over, within
from ...checker.enclosures.lists import Confined, PartialList, critical_equations
from ...runtime.workers import Workers
from ..derivation import Derivation
from ..ledger import Entry
from .confinement import confinement
from .numbers import midpoint, written_box
from .points import CertifiedPoint, PointProver, claim_point, fresh_labels
from .subdivision import default_depth, default_width, subdivide
from .zeros import Zero

NO_BOUND = "no bound on the critical points was found"
# Where to look when no bound is found.
DEFAULT_RADIUS = Fraction(8)
# With an invariant and no leaf, or with no bound, a continuum is likely, and is not worth following far.
QUICK_WIDTH = 4_000
PATIENCE = 4
EDGE_PLACES = (0, 100, 1000)
TINY = Fraction(1, 10**12)


@dataclass(frozen=True)
class Search:
    """The points that are in the box, by loss and then position; and why the list is not complete, if it is not."""

    points: tuple[CertifiedPoint, ...]
    listed: CriticalList | PartialList
    reason: str | None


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


def search(
    derivation: Derivation,
    digits: int = 12,
    deadline: float | None = None,
    box: Box | None = None,
    *,
    claim: bool = True,
    workers: Workers | None = None,
) -> Search:
    """Take the steps for a list of the critical points of the leaf, or of the whole space if there is no leaf.

    The deadline, on `time.monotonic`, is for callers that have no workers. Only the final check walks the trees.
    """
    if workers is None:
        workers = Workers()
        workers.deadline = deadline
    context, size = derivation.context, len(derivation.context.system.variables)
    on_leaf = bool(context.leaf)
    space: dict[str, object] = {"on_leaf": True} if on_leaf else {}
    cited, outside = [], None
    if box is None:
        radius, witness = confinement(context, workers) or (DEFAULT_RADIUS, {})
        box, outside = ((-radius, radius),) * size, "empty" if witness else "undecided"
        if witness:
            bound = Entry("enclosures.confined", (), (), space | witness, Confined(on_leaf, radius))
            cited.append(derivation.record(bound))

    # Whoever sets a time limit has said how long they will wait.
    patience = 1 if workers.deadline is None else PATIENCE
    width, depth = patience * default_width(size), patience * default_depth(size)
    if outside == "undecided" or (context.system.invariants and not on_leaf):
        width = min(width, QUICK_WIDTH)
    prover = PointProver(derivation)
    equations = Equations(context.system.variables, critical_equations(context, on_leaf))
    subdivision = subdivide(equations, box, prover.isolate, workers, width, depth)

    exact = {zero.point: zero for hole in subdivision.undecided if (zero := _exact_zero(equations, hole))}
    degenerate = [zero for zero in exact.values() if not any(other.holds(zero.point) for other in subdivision.zeros)]
    edges = sorted({end for side in box for end in side})
    sides = [(zero, *_side(prover, zero, box, edges)) for zero in prover.ordered([*subdivision.zeros, *degenerate])]
    undecided = [*subdivision.undecided, *(zero.box for zero, inside, _ in sides if inside is None)]
    points, others = [], []
    for number, (zero, inside, places) in enumerate(sides):
        workers.progress("enclosing the points", number, len(sides))
        if inside:
            points.append(prover.certify(zero, fresh_labels(derivation, 1)[0], digits, edges, places))
        elif inside is not None:
            others.append(
                prover.locate(zero, prover.name(zero.box, fresh_labels(derivation, 1, "Q")[0]), places, edges)
            )

    located = [*(point.located for point in points), *others]
    cited += map(derivation.step_number, located)
    witness = space | {"box": written_box(box), "sets": [fact.region.label for fact in located]}
    witness |= {"outside": outside} if outside else {}
    witness |= {"undecided": list(map(written_box, undecided))} if undecided else {}
    witness["tree"] = subdivision.tree_for([*(fact.region.box or () for fact in located), *undecided])
    regions, scope = tuple(point.region for point in points), None if outside == "empty" else box
    listed: CriticalList | PartialList = CriticalList(on_leaf, regions, scope)
    reason = None
    if undecided or outside == "undecided":
        listed = PartialList(on_leaf, regions, scope, tuple(undecided), outside == "undecided")
        unbounded = NO_BOUND if outside == "undecided" else None
        reason = workers.stopped or unbounded or subdivision.reason or "a point may lie on either side of the edge"
    derivation.record(Entry("enclosures.cover", tuple(sorted(cited)), (), witness, listed))
    if claim:
        for point in points:
            claim_point(derivation, point)
        derivation.claim(listed)
    return Search(tuple(points), listed, reason)
