"""The search for all common zeros of polynomials in a box, and the tree that shows none is left out."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from operator import mul

import numpy as np

from ...checker.core import limits
from ...checker.core.context import Box
from ...checker.enclosures.equations import Equations, combination
from ...checker.enclosures.integers import as_integers, over_common_denominator
from ...checker.enclosures.intervals import within
from ...checker.enclosures.taylor import Cell
from ...exact.ideals import echelon
from ...runtime.deadline import Stopped, last_moment, stopped
from ...runtime.progress import progress
from ...runtime.tasks import run_tasks
from .cells import Branch, Refiner
from .numbers import Vector, written_integers
from .remainder import enclosing_boxes
from .zeros import Zero

Isolate = Callable[[Vector], Zero | None]

TOO_DEEP = "the subdivision reached its limit on depth"
TOO_MANY = "the subdivision reached its limit on cells"
MOST_CELLS = 400_000
NEARLY_DEPENDENT = 1e-5
MOST_FAILURES = 6  # of Newton's method, in one round
LAST_ATTEMPTS = 40
# A task holds about so many exact coefficients at a time.
TASK_COEFFICIENTS = 400_000


@dataclass(frozen=True)
class Subdivision:
    """`tree` is for `check_tree`, whose holders are the boxes of the zeros and then the undecided boxes."""

    tree: list[object]
    zeros: list[Zero]
    undecided: list[Box]
    reason: str | None
    cells: int

    def tree_for(self, holders: Sequence[Box]) -> list[object]:
        """The tree, for another list of holders that has all of these."""
        numbers = [holders.index(box) for box in (*(zero.box for zero in self.zeros), *self.undecided)]
        return [{"in": numbers[node["in"]]} if isinstance(node, dict) else node for node in self.tree]


def default_width(size: int) -> int:
    """So many cells open at once mean a continuum of zeros, or a problem that is too large."""
    return {1: 2_000, 2: 16_000}.get(size, 32_000)


def default_depth(size: int) -> int:
    """So many halvings of one side mean a degenerate zero. Each costs more cells in more dimensions."""
    return {1: 400, 2: 150}.get(size, 64)


def _is_new(found: Zero, zeros: Sequence[Zero]) -> bool:
    return not any(zero.holds(found.point) or found.holds(zero.point) for zero in zeros)


def _new_zeros(guesses: Sequence[Vector], zeros: list[Zero], isolate: Isolate) -> None:
    failures = 0
    for guess in guesses:
        if failures == MOST_FAILURES:
            return
        if not any(zero.holds(guess) for zero in zeros):
            found = isolate(guess)
            if found is None or not _is_new(found, zeros):
                failures += 1
            else:
                zeros.append(found)


def _last_zeros(branches: Sequence[Branch], zeros: list[Zero], isolate: Isolate, box: Box, attempts: int) -> None:
    """When the search stops early, Newton's method from some of the open cells may still find zeros to report."""
    for _, cell in branches[:: 1 + len(branches) // attempts]:
        found = isolate(tuple(Fraction(value, cell.scale) for value in cell.centre))
        if found and _is_new(found, zeros) and within([(value, value) for value in found.point], box):
            zeros.append(found)


def _tree(nodes: dict[str, object], root: Cell, undecided: Sequence[Box], first_number: int) -> list[object]:
    """The nodes in order. What lies within an undecided box is cut off."""
    holders = [Cell.of(box) for box in undecided]
    tree: list[object] = []
    waiting = [("", root, list(enumerate(holders, first_number)))]
    while waiting:
        path, cell, near = waiting.pop()
        near = [(number, holder) for number, holder in near if _meet(cell, holder)]
        node = next(({"in": number} for number, holder in near if cell.within(holder)), None) or nodes[path]
        tree.append(node)
        if isinstance(node, int):
            lower, upper = cell.halves(node)
            waiting += (path + "1", upper, near), (path + "0", lower, near)
    return tree


def _meet(cell: Cell, other: Cell) -> bool:
    sides = zip(cell.centre, cell.radii, other.centre, other.radii, strict=True)
    return all(abs(c * other.scale - d * cell.scale) <= r * other.scale + s * cell.scale for c, r, d, s in sides)


def _separated(equations: Equations) -> tuple[Equations, list[list[Fraction]]] | None:
    """If the polynomials are so nearly dependent that floats cannot weigh them: a better basis, and its weights."""
    rows = np.zeros((len(equations.rows), len(equations.monomials)))
    for floats, row in zip(rows, equations.rows, strict=True):
        for index, value in row:
            floats[index] = value / max(abs(other) for _, other in row)
    sizes = np.linalg.svd(rows[rows.any(axis=1)], compute_uv=False)
    if not len(sizes) or sizes[-1] > NEARLY_DEPENDENT:
        return None
    basis = [
        multipliers
        for leading, multipliers in echelon(equations.polys, equations.variables, None)
        if leading is not None
    ]
    polys = [combination(multipliers, equations.polys) for multipliers in basis]
    scales = [next(iter(poly.primitive().terms.values())) / next(iter(poly.terms.values())) for poly in polys]
    weights = [[scale * (m.number() or 0) for m in row] for scale, row in zip(scales, basis, strict=True)]
    return Equations(equations.variables, polys), weights


def _in_first_basis(node: object, basis: Sequence[Sequence[Fraction]]) -> object:
    if not isinstance(node, list):
        return node
    weights = [sum(map(mul, as_integers(node), column), Fraction(0)) for column in zip(*basis, strict=True)]
    return written_integers(over_common_denominator(weights)[0])


def subdivide(
    equations: Equations,
    box: Box,
    isolate: Isolate | None,
    most_open: int | None = None,
    most_halvings: int | None = None,
) -> Subdivision:
    """Cover the box by cells with no zero, cells in the box of a zero, and a few boxes that stay undecided.

    `isolate` makes a zero of a guess. The zeros are different, and some may lie outside the box. Without `isolate`,
    the search gives up at the first sign of a zero. Tasks do not depend on the workers, so neither does the result.
    """
    root = Cell.of(box)
    most_open, most_halvings = most_open or default_width(len(box)), most_halvings or default_depth(len(box))
    # Half the nodes are lists of weights, and a round may double their number.
    most_cells = min(MOST_CELLS, limits.VALUES // (len(equations.rows) + 4))
    equations, basis = _separated(equations) or (equations, None)
    per_task = max(8, min(1500, TASK_COEFFICIENTS // (len(equations.monomials) * len(equations.rows))))
    nodes: dict[str, object] = {}
    zeros: list[Zero] = []
    branches: list[Branch] = [("", root)]
    too_deep: list[Branch] = []
    reason = None
    while branches and not reason:
        refiner = Refiner(equations, root, tuple(Cell.of(zero.box) for zero in zeros), per_task, most_halvings)
        tasks = [branches[start : start + per_task // 4] for start in range(0, len(branches), per_task // 4)]
        branches, guesses = [], []
        for task, refinement in zip(tasks, run_tasks(refiner, tasks), strict=True):
            branches += task if refinement is None else refinement.open
            if refinement is not None:
                nodes.update((path, _in_first_basis(n, basis) if basis else n) for path, n in refinement.nodes.items())
                too_deep += refinement.too_deep
                guesses += refinement.guesses
        if isolate is not None:
            with suppress(Stopped):
                _new_zeros(guesses, zeros, isolate)
        elif too_deep:
            reason = TOO_DEEP
        if len(branches) + len(too_deep) > most_open or len(nodes) > most_cells:
            reason = TOO_MANY
        reason = stopped() or reason
        left = float(sum(Fraction(1, 1 << min(len(path), 60)) for path, _ in branches))
        progress(f"{len(nodes)} cells, {len(branches)} open, {len(zeros)} points", 1 - left, 1)

    if not (branches or too_deep):
        return Subdivision([nodes[path] for path in sorted(nodes)], zeros, [], None, len(nodes))
    if isolate is None:
        return Subdivision([{"in": 0}], [], [box], reason, len(nodes))
    with last_moment():
        _last_zeros(branches, zeros, isolate, box, min(LAST_ATTEMPTS, per_task // 8))
    holders = [Cell.of(zero.box) for zero in zeros]
    unknown = []
    for path, cell in (*branches, *too_deep):
        number = next((number for number, holder in enumerate(holders) if cell.within(holder)), None)
        nodes[path] = {"in": number}
        if number is None:
            unknown.append((path, cell))
    undecided = enclosing_boxes(unknown, box)
    reason = (reason if branches else TOO_DEEP) if undecided else None
    return Subdivision(_tree(nodes, root, undecided, len(zeros)), zeros, undecided, reason, len(nodes))
