"""Newton's method in floats, from many seeded starts at once."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

import numpy as np

from ...checker.core.context import Box
from ...checker.enclosures.intervals import within
from ...runtime.deadline import checkpoint
from ...runtime.progress import progress
from .expansions import Array, monomial_values
from .numbers import Vector
from .zero_sets import ZeroSet
from .zeros import Solver

STEPS = 60
STARTS_PER_VARIABLE = 32
MOST_STARTS = 40_000
BATCH_ENTRIES = 300_000  # floats in one array
LARGEST = Fraction(10) ** 30


class _FloatSystem:
    def __init__(self, solver: Solver) -> None:
        self._equations, self.size = solver.equations, solver.size
        scales = [max((abs(value) for _, value in row), default=1) for row in solver.equations.rows]
        self._matrix = np.zeros((self.size * (1 + self.size), len(solver.equations.monomials)))
        rows = [*solver.equations.rows, *solver.slopes]
        scales += [scale for scale in scales for _ in range(self.size)]
        for floats, row, scale in zip(self._matrix, rows, scales, strict=True):
            for index, value in row:
                floats[index] = value / scale
        self.batch = max(1, BATCH_ENTRIES // max(self._matrix.shape))

    def _linearised(self, points: Array) -> tuple[Array, Array]:
        monomials = monomial_values(self._equations, points.T)
        entries = np.nan_to_num(self._matrix @ monomials, posinf=0, neginf=0).T
        return entries[:, : self.size], entries[:, self.size :].reshape(-1, self.size, self.size)

    def _steps(self, points: Array) -> Array:
        values, jacobians = self._linearised(points)
        # Rows of one size and a small ridge keep each matrix regular.
        sizes = np.abs(jacobians).max(axis=2, keepdims=True) + 1e-300
        steps: Array = np.linalg.solve(jacobians / sizes + 1.1e-13 * np.eye(self.size), values[:, :, None] / sizes)
        return steps[:, :, 0]

    def limits(self, starts: Array) -> tuple[Array, Array]:
        """Where the method comes to rest fast, at a regular Jacobian; and where else it does."""
        points, scales = starts.copy(), np.abs(starts).max(axis=1)
        lengths, fast, active = np.full(len(points), np.inf), np.zeros(len(points), bool), np.arange(len(points))
        for _ in range(STEPS):
            checkpoint()
            steps = self._steps(points[active])
            points[active] -= steps
            length = np.abs(steps).max(axis=1) / (np.abs(points[active]).max(axis=1) + 1e-3 * scales[active])
            fast[active] = (length < 1e-9) & (length < lengths[active] / 100)
            lengths[active] = length
            active = active[~fast[active] & np.isfinite(length)]
        jacobians = self._linearised(points[fast])[1]
        sizes = np.linalg.svd(jacobians / (np.abs(jacobians).max(axis=2, keepdims=True) + 1e-300), compute_uv=False)
        fast[fast] = sizes[:, -1] > 1e-9
        near = np.abs(points).max(axis=1) < 100 * scales
        return points[fast], points[~fast & near & (lengths < 1e-2)]


def _different(points: Array, places: int) -> list[Vector]:
    """One of each group that agrees to so many places, beside the largest coordinate."""
    unit = 10.0 ** (np.ceil(np.log10(np.abs(points).max(axis=1, keepdims=True) + 0.01)) - places)
    first = np.unique(np.rint(points / unit) * unit + 0.0, axis=0, return_index=True)[1]
    return [tuple(map(Fraction, point)) for point in points[np.sort(first)].tolist()]


def _starts(chance: np.random.Generator, count: int, size: int, found: Sequence[Vector], box: Box | None) -> Array:
    """In the box; or half at the scale of the points so far, and half at many scales."""
    if box is not None:
        low, high = np.array([[float(max(-LARGEST, min(end, LARGEST))) for end in side] for side in box]).T
        return chance.uniform(low, high, (count, size))
    scales = 10 ** chance.uniform(-1, 2, (count, 1))
    if largest := min(LARGEST, max((abs(value) for point in found for value in point), default=Fraction(0))):
        scales[::2] = float(largest) * chance.uniform(0.5, 1.5, scales[::2].shape)
    return scales * chance.uniform(-1, 1, (count, size))


def add_zeros_from_starts(solver: Solver, zeros: ZeroSet, box: Box | None) -> list[Vector]:
    """Take twice as many starts again, for as long as they find something new.

    Gives the different points at which the equations nearly hold, but which are no simple zeros as floats see it.
    """
    system, chance = _FloatSystem(solver), np.random.default_rng(0)
    count, taken, singular = STARTS_PER_VARIABLE * solver.size, 0, None
    while taken < MOST_STARTS and not zeros.full:
        starts, before = _starts(chance, count, solver.size, [zero.point for zero in zeros], box), len(zeros)
        for first in range(0, count, system.batch):
            with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
                simple, others = system.limits(starts[first : first + system.batch])
                singular = _different(others, 2) if singular is None else singular
                guesses = _different(simple, 6)
                zeros.add_near(guess for guess in guesses if box is None or within([(x, x) for x in guess], box))
            progress(f"{len(zeros)} points by Newton's method", 0, None)
        if len(zeros) == before:
            break
        count, taken = 2 * count, taken + count
    return singular or []
