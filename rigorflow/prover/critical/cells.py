"""Many cells at once: each is excluded, found to lie in a holder, or halved.

Taylor expansions are exact, in arrays of Python integers. Floats only choose the weights and the axis.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...checker.enclosures.equations import Equations
from ...checker.enclosures.taylor import Cell
from ...checker.enclosures.trees import DEPTH
from ...runtime.deadline import stopped
from .numbers import Vector, written_integers

Array = NDArray[Any]
# A path says which half was taken at each step, as "0" or "1". In alphabetical order, nodes are in the tree's order.
Branch = tuple[str, Cell]

REWEIGHTINGS = 3
FAIRNESS = 0.25
_bit_lengths = np.frompyfunc(int.bit_length, 1, 1)


@dataclass
class Refinement:
    """What became of some branches. A guess is a point from which Newton's method should find a zero."""

    nodes: dict[str, object] = field(default_factory=dict)
    open: list[Branch] = field(default_factory=list)
    too_deep: list[Branch] = field(default_factory=list)
    guesses: list[Vector] = field(default_factory=list)


def _expansions(equations: Equations, cells: Sequence[Cell]) -> Array:
    """As `Equations.expand`, indexed by monomial, then equation, then cell."""
    centres, radii, scales = (np.array(part, dtype=object).T for part in zip(*cells, strict=True))
    top = max(equations.degrees)
    powers = [scales ** (top - degree) for degree in range(top + 1)]
    sizes = [np.ones(len(cells), dtype=object)] * len(equations.monomials)
    for index, divisor, axis in equations.factors:
        sizes[index] = sizes[divisor] * radii[axis]
    terms = np.zeros((len(sizes), len(equations.rows), len(cells)), dtype=object)
    for number, row in enumerate(equations.rows):
        values = {index: coefficient * powers[equations.degrees[index]] for index, coefficient in row}
        for centre, pairs in zip(centres, equations.shifts, strict=True):
            for divisor, index in pairs:
                if index in values:
                    moved = centre * values[index]
                    values[divisor] = values[divisor] + moved if divisor in values else moved
        for index, value in values.items():
            terms[index, number] = value * sizes[index]
    return terms


def _normalised(terms: Array) -> tuple[Array, Array]:
    """Floats below 1 by cell, equation and monomial; and the power of 2 by which each equation was divided."""
    exponents = _bit_lengths(np.abs(terms).max(axis=0))
    if exponents.max() < 1000:
        floats = np.ldexp(terms.astype(float), -exponents.astype(int))
    else:
        floats = np.ldexp(((terms << 200) >> exponents).astype(float), -200)
    return floats.transpose(2, 1, 0), exponents


def _solve(gram: Array, right: Array) -> Array:
    """Solve with a positive semidefinite matrix, made just regular."""
    ridge = 1e-15 * np.einsum("cii->ci", gram) + 1e-100
    return np.linalg.solve(gram + ridge[:, :, None] * np.eye(gram.shape[1]), right)


def _best_weights(floats: Array, even: Array) -> tuple[Array, Array]:
    """For each cell, weights that make the combination's value large beside its variation, and the ratio of the two.

    The best weights solve a linear program, which reweighted least squares comes close to.
    """
    halves = floats[:, :, 1:] * np.where(even, 0.5, 1.0)
    middle = floats[:, :, 0] + halves[:, :, even].sum(axis=2)
    emphasis = np.ones((len(floats), halves.shape[2]))
    best, ratios = np.zeros(middle.shape), np.zeros(len(floats))
    for _ in range(REWEIGHTINGS + 1):
        gram = (halves * emphasis[:, None, :]) @ halves.transpose(0, 2, 1)
        weights = _solve(gram, middle[:, :, None])[:, :, 0]
        weights /= np.abs(weights).max(axis=1, keepdims=True) + 1e-300
        variations = np.abs(weights[:, None, :] @ halves)[:, 0]
        total = variations.sum(axis=1) + 1e-100
        ratio = (weights * middle).sum(axis=1) / total
        better = ratio > ratios
        best[better], ratios[better] = weights[better], ratio[better]
        emphasis = 1 / (variations / total[:, None] + 1e-3)
    return best, ratios


def _exclusions(terms: Array, exponents: Array, weights: Array, even: Array) -> dict[int, list[int]]:
    """The weights as short integers, for each cell on which they pass the checker's exact test."""
    found: dict[int, list[int]] = {}
    left = np.arange(len(weights))
    for bits in (8, 20, 52):
        if not len(left):
            break
        short = np.rint(np.ldexp(weights[left].T, bits)).astype(np.int64).astype(object)
        scales = exponents[:, left]
        integers = short << (scales.max(axis=0) - scales)
        integers //= np.maximum(1, np.gcd.reduce(integers, axis=0))
        combined = (terms[:, :, left] * integers).sum(axis=1)
        variation = np.abs(combined[1:][~even]).sum(axis=0) - np.minimum(combined[1:][even], 0).sum(axis=0)
        passed = (combined[0] > variation).astype(bool)
        found.update(zip(left[passed].tolist(), integers.T[passed].tolist(), strict=True))
        left = left[~passed]
    return found


def _guesses(floats: Array, cells: Sequence[Cell], degrees: Array) -> list[Vector]:
    """A Newton step from the centre of each cell on which the equations are nearly linear and nearly solved."""
    size = len(cells[0].centre)
    jacobian = floats[:, :, 1 : size + 1]
    sizes = np.linalg.svd(jacobian, compute_uv=False)
    flat = np.array([cell.radii.count(0) for cell in cells])
    regular = (sizes > 1e-14 * sizes[:, :1]).sum(axis=1) >= size - flat
    solved = np.linalg.pinv(jacobian, rcond=1e-14) @ floats
    bending = (np.abs(solved[:, :, size + 1 :]) @ degrees[size + 1 :]).max(axis=1)
    steps = -solved[:, :, 0]
    hopeful = np.flatnonzero(regular & (bending < 1.5) & (np.abs(steps).max(axis=1) < 2))
    return [
        tuple((c + r * Fraction(step)) / cell.scale for c, r, step in zip(*cell[:2], steps[index], strict=True))
        for index in sorted(hopeful.tolist(), key=bending.__getitem__)
        for cell in [cells[index]]
    ]


def _holder_numbers(cells: Sequence[Cell], holders: Sequence[Cell]) -> dict[int, int]:
    centres, radii, scales = (np.array(part, dtype=object).T for part in zip(*cells, strict=True))
    found: dict[int, int] = {}
    for number, holder in enumerate(holders):
        left = np.arange(len(cells))
        for axis, (centre, radius) in enumerate(zip(holder.centre, holder.radii, strict=True)):
            offsets = np.abs(centres[axis, left] * holder.scale - centre * scales[left])
            left = left[(offsets + radii[axis, left] * holder.scale <= radius * scales[left]).astype(bool)]
        found = dict.fromkeys(left.tolist(), number) | found
    return found


@dataclass(frozen=True)
class Refiner:
    """The work of one task. It is a function of the branches alone, whoever runs it."""

    equations: Equations
    root: Cell
    holders: tuple[Cell, ...]
    most_cells: int
    most_halvings: int  # of one side

    def __call__(self, branches: Sequence[Branch]) -> Refinement:
        refinement, looked_at = Refinement(open=list(branches)), 0
        for level in range(2 * len(self.root.centre) + 4, 0, -1):
            looked_at += len(refinement.open)
            last = level == 1 or looked_at >= self.most_cells or stopped() is not None
            self._halve_once(refinement, last)
            if last or not refinement.open:
                break
        return refinement

    def _halve_once(self, refinement: Refinement, with_guesses: bool) -> None:
        held = _holder_numbers([cell for _, cell in refinement.open], self.holders)
        refinement.nodes.update((refinement.open[index][0], {"in": number}) for index, number in held.items())
        branches, refinement.open = [branch for index, branch in enumerate(refinement.open) if index not in held], []
        if not branches:
            return
        cells, equations = [cell for _, cell in branches], self.equations
        even = np.array(equations.even[1:])
        terms = _expansions(equations, cells)
        floats, exponents = _normalised(terms)
        weights, ratios = _best_weights(floats, even)
        hopeful = np.flatnonzero(ratios > 1)
        passed = _exclusions(terms[:, :, hopeful], exponents[:, hopeful], weights[hopeful], even)
        excluded = {int(hopeful[index]): integers for index, integers in passed.items()}
        refinement.nodes.update((branches[index][0], written_integers(row)) for index, row in excluded.items())

        left = [index for index in range(len(cells)) if index not in excluded]
        for index, axis in zip(left, self._axes(floats[left], [cells[index] for index in left]), strict=True):
            path, cell = branches[index]
            if self._is_narrow(cell, axis) or len(path) == DEPTH:
                refinement.too_deep.append((path, cell))
            else:
                refinement.nodes[path] = axis
                refinement.open += zip((path + "0", path + "1"), cell.halves(axis), strict=True)
        if with_guesses and left:
            refinement.guesses = _guesses(floats[left], [cells[index] for index in left], np.array(equations.degrees))

    def _is_narrow(self, cell: Cell, axis: int) -> bool:
        """A side may always be halved until it is 2^−most_halvings wide, however large the box."""
        first = min(self.root.radii[axis], self.root.scale) * cell.scale
        return cell.radii[axis] * self.root.scale << self.most_halvings <= first

    def _axes(self, floats: Array, cells: Sequence[Cell]) -> list[int]:
        """The axis along which the equations vary most, each in proportion to its whole variation.

        A side that has been halved often counts for less, or an equation in one variable would take every turn.
        """
        variables = self.equations.variables
        powers = np.array([[dict(m).get(name, 0) for name in variables] for m in self.equations.monomials])
        variations = np.abs(floats) @ powers
        shares = variations / (variations.sum(axis=2, keepdims=True) + 1e-300)
        halvings = np.array([[cell.scale.bit_length() - r.bit_length() for r in cell.radii] for cell in cells])
        halvings = halvings.reshape(len(cells), len(variables)) + [r.bit_length() for r in self.root.radii]
        with np.errstate(divide="ignore"):
            scores = np.log2(shares.sum(axis=1)) - FAIRNESS * halvings
        axes: list[int] = scores.argmax(axis=1).tolist()
        return axes
