"""All critical points of a leaf, by a search over the directions of the kept variables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from itertools import product

from ...checker.core.atoms import eq
from ...checker.core.context import Region
from ...checker.core.poly import Poly
from ...checker.core.step import Clause, Fact
from ...checker.dynamics.sets import Critical, CriticalList
from ...checker.elimination.lists import chart_gradient
from ...checker.elimination.reduction import Reduced, chart_box, chart_variables
from ...checker.enclosures.equations import Equations
from ...checker.enclosures.intervals import over
from ...errors import Undecided
from ...models.factors import from_flint, to_flint
from ...models.problem import Problem
from ...runtime.workers import Workers
from ..critical.numbers import Vector, rounded, tenth_power, written_box, written_integers
from ..critical.points import CertifiedPoint, PointProver, claim_point, enclose_exact_point, fresh_labels
from ..critical.subdivision import Subdivision, subdivide
from ..critical.zeros import Solver, Zero
from ..derivation import Derivation
from ..ledger import Entry, written
from .adjugate import adjugate
from .continuum import describe_sphere, name_set, solved_equations
from .reduced import Splitting, with_pivot

# With more, the reduced gradient has too many terms: with four kept, it can have degree 47 in three variables.
MOST_KEPT, MOST_ELIMINATED = 3, 8
# A loss file with fewer variables is left to the general search, which needs no hypothesis on the quadratic part.
FEWEST_VARIABLES = 6
MOST_VARIABLES_SAMPLED = 25
STARTS_PER_VARIABLE = 3
# Curves of zeros are found beforehand, so a wide subdivision is worth following: long contexts nearly have them.
MOST_OPEN = 32_000
GRID = tuple(Fraction(k, 7) for k in range(-7, 8, 2))


@dataclass(frozen=True)
class Listing:
    """The points, by loss and then position; and the complete list, or the reason why there is none."""

    points: tuple[CertifiedPoint, ...]
    listed: CriticalList | None
    reason: str | None


def applies(problem: Problem) -> bool:
    large = problem.elimination is not None or len(problem.system.variables) >= FEWEST_VARIABLES
    return large and Splitting.of(problem) is not None


def _reduce(derivation: Derivation, splitting: Splitting, workers: Workers) -> Reduced:
    kept, trees = splitting.kept, []
    if len(kept) > MOST_KEPT or len(splitting.eliminated) > MOST_ELIMINATED:
        advice = derivation.problem.elimination
        reach = advice.reach if advice else f"{MOST_KEPT} kept and {MOST_ELIMINATED} eliminated"
        raise Undecided(f"a complete list by elimination is within reach only for {reach}")
    inverse, denominator = adjugate(splitting.matrix)
    for pivot in kept:
        equations = Equations(chart_variables(kept, pivot), [denominator.substitute({pivot: 1})])
        cover = subdivide(equations, chart_box(kept), None, workers) if denominator else None
        if cover is None or cover.undecided:
            names = ", ".join(splitting.eliminated)
            raise Undecided(workers.stopped or f"the loss's quadratic part in {names} may be singular")
        trees.append(cover.tree)
    witness = {"kept": kept, "denominator": denominator, "inverse": inverse, "trees": trees}
    fact = derivation.apply("elimination.reduce", witness)
    if not isinstance(fact, Reduced):
        raise Undecided("the loss could not be reduced")
    return fact


def _has_curve_of_zeros(names: Sequence[str], polys: Sequence[Poly]) -> bool:
    """Whether a common factor changes sign. Subdivision would find that out too, but only at its limit on cells."""
    common = reduce(lambda first, second: first.gcd(second), (to_flint(poly, names) for poly in polys))
    if common.is_zero() or len(names) < 2:
        return bool(common.is_zero())
    for factor, _ in common.factor_squarefree()[1]:
        poly = from_flint(factor, names)
        values = [over(names, tuple((x, x) for x in point))(poly)[0] for point in product(GRID, repeat=len(names))]
        if min(values) < 0 < max(values):
            return True
    return False


def _search_charts(problem: Problem, reduced: Reduced, workers: Workers) -> dict[str, Subdivision]:
    kept = reduced.kept
    systems = {pivot: (chart_variables(kept, pivot), chart_gradient(reduced, pivot)) for pivot in kept}
    if any(_has_curve_of_zeros(*system) for system in systems.values()):
        cause = problem.elimination.why_curves if problem.elimination else None
        raise Undecided(cause or "the critical points come in curves, which cannot be isolated")
    solvers = {pivot: Solver(*system) for pivot, system in systems.items()}
    return {
        pivot: subdivide(s.equations, chart_box(kept), s.isolate, workers, MOST_OPEN) for pivot, s in solvers.items()
    }


def in_standard_box(prover: PointProver, zero: Zero) -> Zero:
    """The zero in a box of radius 10⁻⁵ if that will do, so that a statement does not change with the search."""
    centre, radius = (rounded(value, 6) for value in zero.point), tenth_power(5)
    box = tuple((value - radius, value + radius) for value in centre)
    return replace(zero, box=box) if prover.solver.equations.isolates(zero.inverse, box) else zero


class _Points:
    """The critical points of the leaf that have been isolated, each once."""

    def __init__(self, derivation: Derivation, splitting: Splitting, workers: Workers) -> None:
        self.prover, self.splitting, self.workers = PointProver(derivation), splitting, workers
        self.zeros: list[Zero] = []

    def _isolate(self, guess: Vector) -> Zero | None:
        known = next((zero for zero in self.zeros if zero.holds(guess)), None)
        found = known or (None if self.workers.stopped else self.prover.isolate(guess))
        if found is None:
            return None
        self.zeros += [] if any(zero.holds(found.point) for zero in self.zeros) else [found]
        return next(zero for zero in self.zeros if zero.holds(found.point))

    def along(self, direction: Vector) -> list[Zero]:
        """The point that is a positive multiple of the direction, then its negative; or fewer, on failure."""
        return [zero for zero in map(self._isolate, self.splitting.on_leaf(direction)) if zero]

    def certified(self, digits: int) -> dict[Vector, CertifiedPoint]:
        prover, points = self.prover, {}
        for number, zero in enumerate(prover.ordered(self.zeros)):
            self.workers.progress("enclosing the points", number, len(self.zeros))
            (label,) = fresh_labels(prover.derivation, 1)
            points[zero.point] = prover.certify(in_standard_box(prover, zero), label, digits)
        return points


def _take_list(
    derivation: Derivation, reduced: Reduced, points: Iterable[CertifiedPoint], rest: Region | None, charts: object
) -> CriticalList:
    """Only the final check walks the trees, so the step's premises are gathered here."""
    context, located = derivation.context, [point.located for point in points]
    regions = [fact.region for fact in located]
    listed = CriticalList(True, (*regions, *([rest] if rest else [])))
    cited = set(map(derivation.step_number, (reduced, *located, *map(Critical, listed.regions))))
    vanishing = [eq(Poly.symbol(name)) for name in reduced.kept]
    given = (*context.system.critical, *context.leaf_equations, *vanishing)
    for conclusion in [(atom,) for atom in context.members(rest)] if rest else [()]:
        cited |= derivation.justify(Clause(given, conclusion), ())
    witness = {"points": regions, "charts": charts} | ({"rest": rest} if rest else {})
    derivation.record(Entry("elimination.critical-list", tuple(sorted(cited)), (), written(witness), listed))
    return listed


def _vanishing_part(
    derivation: Derivation, splitting: Splitting, digits: int
) -> tuple[Region | None, list[CertifiedPoint], list[Fact]]:
    """The set of critical points of the leaf with a = 0: as a point if it is the origin, else by its facts."""
    if splitting.level == 0:
        origin = name_set(derivation, "O", list(map(Poly.symbol, splitting.variables)), on_leaf=False)
        derivation.apply("dynamics.point", {"set": origin, "position": {}})
        return origin, [enclose_exact_point(derivation, origin, digits)], []
    solved = solved_equations(derivation, splitting.kept)
    if splitting.level > 0 or len(solved) == len(splitting.variables):
        return None, [], []
    sphere, facts = describe_sphere(derivation, splitting.kept, solved, -splitting.level)
    return sphere, [], facts


def search(derivation: Derivation, digits: int = 12, *, claim: bool = True, workers: Workers | None = None) -> Listing:
    """Take the steps for a list of the critical points of the leaf. Without one, give the points that were found."""
    workers, splitting = workers or Workers(), Splitting.of(derivation.problem)
    if splitting is None:
        raise Undecided("the loss and the leaf do not have the form that elimination needs")
    found, reduced, reason = _Points(derivation, splitting, workers), None, None
    covers: dict[str, Subdivision] = {}
    try:
        reduced = _reduce(derivation, splitting, workers)
        covers = _search_charts(derivation.problem, reduced, workers)
    except Undecided as failure:
        reason = str(failure)
        if len(splitting.variables) <= MOST_VARIABLES_SAMPLED and not workers.stopped:
            for direction in splitting.sampled_minima(STARTS_PER_VARIABLE * len(splitting.variables)):
                found.along(direction)
    pairs = {
        pivot: [found.along(with_pivot(splitting.kept, pivot, zero.point)) for zero in cover.zeros]
        for pivot, cover in covers.items()
    }
    for cover in covers.values():
        if cover.undecided:
            reason = reason or workers.stopped or f"{cover.reason}: a critical point may be degenerate"
    if any(len(pair) < 2 for chart in pairs.values() for pair in chart):
        reason = reason or workers.stopped or "a critical direction gives no nondegenerate point of the leaf"
    points, listed = found.certified(digits), None
    try:
        rest, origin, facts = _vanishing_part(derivation, splitting, digits)
    except Undecided:
        rest, origin, facts = None, [], []
        reason = reason or f"the critical points with {', '.join(splitting.kept)} all 0 could not be described"

    if reduced is not None and reason is None:

        def entry(zero: Zero, pair: Sequence[Zero]) -> dict[str, object]:
            positive, negative = (points[end.point].region for end in pair)
            inverse = list(map(written_integers, zero.inverse))
            return {"box": written_box(zero.box), "inverse": inverse, "positive": positive, "negative": negative}

        charts = [{"directions": list(map(entry, c.zeros, pairs[p])), "tree": c.tree} for p, c in covers.items()]
        listed = _take_list(derivation, reduced, points.values(), rest, charts)
    everything = (*points.values(), *origin)
    if claim:
        for point in everything:
            claim_point(derivation, point)
        derivation.claim(*facts, *([listed] if listed else []))
    return Listing(everything, listed, reason)
