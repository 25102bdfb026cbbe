"""Each enclosure holds the value that Arb computes, down to no bits at all."""

import random
from fractions import Fraction
from itertools import product
from math import prod

import numpy
import pytest
from flint import fmpq_mat

from rigorflow.checker.core.limits import Refusal
from rigorflow.checker.core.poly import Poly
from rigorflow.checker.enclosures.equations import Equations
from rigorflow.checker.enclosures.intervals import Interval, over
from rigorflow.checker.enclosures.matrices import eigenvalues, inertia, is_positive_definite
from rigorflow.checker.present.results.enclosure import Enclosure
from tests.checker.balls import ball, evaluated, interval, may_hold, number, point_in, polynomial, rational, sharp_balls
from tests.checker.enclosures.taylor import taylor_range

__all__ = ["sharp_balls"]
BITS = (0, 1, 2, 5, 64)


@pytest.fixture
def generator():
    return random.Random(0)


@pytest.mark.parametrize("bits", BITS)
def test_rounding_roots_and_quotients(generator, bits):
    for _ in range(100):
        side, other = interval(generator), interval(generator)
        value, divisor = point_in(generator, side), point_in(generator, other)
        assert may_hold(Interval(*side).outward(2**bits), ball(value))
        assert may_hold(Enclosure(*side).decimals(), ball(value))
        if side[0] >= 0:
            assert may_hold(Interval(*side).square_root(bits), ball(value).sqrt())
        if other[0] * other[1] > 0:
            assert may_hold(Interval(*side) / Interval(*other), ball(value) / ball(divisor))


def test_ranges_of_polynomials(generator):
    for _ in range(60):
        poly, box = polynomial(generator, "xyz"), tuple(interval(generator) for _ in "xyz")
        ranges = over("xyz", box)(poly), taylor_range(poly, "xyz", box)
        for _ in range(6):
            value = evaluated(
                poly, {name: ball(point_in(generator, side)) for name, side in zip("xyz", box, strict=True)}
            )
            assert all(may_hold(each, value) for each in ranges)


def symmetric(size, entry):
    upper = {(i, j): entry() for i in range(size) for j in range(i, size)}
    return [[upper[min(i, j), max(i, j)] for j in range(size)] for i in range(size)]


def spectrum(rows):
    roots = fmpq_mat([list(map(rational, row)) for row in rows]).charpoly().complex_roots()
    return sorted((root.real for root, count in roots for _ in range(count)), key=lambda root: root.mid())


def member(generator, entries):
    size = len(entries)
    sides = (entries[i][j] for i in range(size) for j in range(i, size))
    return symmetric(size, lambda: point_in(generator, next(sides)))


def test_inertia_of_sparse_and_singular_matrices(generator):
    for _ in range(150):
        rows = symmetric(generator.randint(1, 5), lambda: Fraction(generator.choice((0, 0, 0, 1, -1, 2))))
        shift = generator.choice((0, 0, 1))
        below, above = (sum(sign * (value - shift) > 0 for value in spectrum(rows)) for sign in (-1, 1))
        assert inertia(rows, shift) == (below, len(rows) - below - above, above)


@pytest.mark.parametrize("bits", [1, 2, 4, 20])
def test_eigenvalues_from_vectors_of_few_bits(generator, bits):
    tried = 0
    for _ in range(40):
        width = generator.choice((0, Fraction(1, 10)))
        entries = symmetric(generator.randint(1, 3), lambda width=width: ((low := number(generator)), low + width))
        vectors = numpy.linalg.eigh(numpy.array(entries, float)[:, :, 0])[1].T
        try:
            found = eigenvalues(entries, numpy.rint(vectors * 2**bits).astype(int).tolist())
        except Refusal:
            continue
        tried += 1
        assert all(map(may_hold, found, spectrum(member(generator, entries))))
    assert tried > 20


def test_a_definite_interval_matrix_has_definite_corners(generator):
    accepted = 0
    for _ in range(150):
        first, middle, last = (interval(generator) for _ in range(3))
        first, last = ((low + 3, high + 3) for low, high in (first, last))
        if is_positive_definite([[first, middle], [middle, last]]):
            accepted += 1
            assert all(spectrum([[a, b], [b, c]])[0] > 0 for a, b, c in product(first, middle, last))
    assert 20 < accepted < 140


def test_krawczyk_accepts_only_a_box_with_one_zero(generator):
    """The zeros are known: those of a product of lines in x, each with y = x²."""
    accepted, (x, y) = 0, map(Poly.symbol, "xy")
    for _ in range(300):
        roots = {number(generator, 1) for _ in range(3)}
        first = prod(x - root for root in roots)
        centre = generator.choice(sorted(roots)) + number(generator) / generator.choice((10, 100))
        radius = abs(number(generator)) / generator.choice((3, 30)) + Fraction(1, 1000)
        box = (centre - radius, centre + radius), (centre**2 - 2 * radius, centre**2 + 2 * radius)
        # Row 2 may hold any multiple of the first equation.
        inverse = [[generator.choice((-1, 1)), 0], [generator.choice((0, 0, 1)), 1]]
        if Equations("xy", [first, y - x * x]).isolates(inverse, box):
            accepted += 1
            assert sum(abs(r - centre) <= radius and abs(r * r - centre**2) <= 2 * radius for r in roots) == 1
    assert accepted > 10
