import pickle
import random
from fractions import Fraction as F
from math import prod

import pytest

from rigorflow.checker.core import limits
from rigorflow.checker.core.limits import metered
from rigorflow.checker.enclosures import trees
from rigorflow.checker.enclosures.equations import Equations
from rigorflow.checker.enclosures.taylor import Cell
from rigorflow.checker.enclosures.trees import check_tree
from tests.checker.enclosures.taylor import taylor_range
from tests.checker.support import poly, refused, value_at


def box(*sides):
    return tuple((F(low), F(high)) for low, high in sides)


def sides_of(cell):
    return tuple((F(c - r, cell.scale), F(c + r, cell.scale)) for c, r in zip(cell.centre, cell.radii, strict=True))


def system(variables, *formulas):
    return Equations(variables, list(map(poly, formulas)))


def test_halves_cover_the_cell():
    cell = Cell.of(box((0, "1/3"), (-1, 1)))
    assert sides_of(cell) == box((0, "1/3"), (-1, 1))
    assert list(map(sides_of, cell.halves(0))) == [box((0, "1/6"), (-1, 1)), box(("1/6", "1/3"), (-1, 1))]
    assert list(map(sides_of, cell.halves(1))) == [box((0, "1/3"), (-1, 0)), box((0, "1/3"), (0, 1))]


def test_a_cell_within_another():
    outer = Cell.of(box((0, 1), ("1/3", 2)))
    assert Cell.of(box((0, "1/2"), ("1/3", 2))).within(outer)
    for sides in (((0, "51/50"), (1, 2)), ((0, 1), ("1/4", 1)), ((2, 2), (1, 1))):
        assert not Cell.of(box(*sides)).within(outer)


def test_the_expansion_is_the_polynomial():
    draw = random.Random(5)
    for _ in range(20):
        first, second = poly(f"(x + {draw.randint(1, 5)}*y - 1)^3*z + x^4"), poly("x*y*z - 7")
        equations, weights = Equations("xyz", [first, second]), [draw.randint(-5, 5) for _ in range(2)]
        cell = Cell.of(tuple(tuple(sorted(F(draw.randint(-9, 9), 7) for _ in "ab")) for _ in "xyz"))
        u = {name: F(draw.randint(-5, 5), 5) for name in "xyz"}
        point = {name: (c + r * u[name]) / cell.scale for name, c, r in zip("xyz", *cell[:2], strict=True)}
        terms = zip(equations.expand(weights, cell), equations.monomials, strict=True)
        value = sum(term * prod(u[name] ** k for name, k in monomial) for term, monomial in terms)
        assert value == cell.scale**4 * value_at(weights[0] * first + weights[1] * second, point)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("0", (0, 0)),
        ("x^2/3", (0, "1/3")),
        ("-x^2 + 5", (4, 5)),
        ("x^3 - x", (-2, 2)),
        ("2*x + 3*y", (1, 11)),
        ("2*x^2/5 + 3*y/5", ("3/5", "11/5")),
        ("x^2*(y - 2)", (-1, 1)),
        ("y^2", (0, 9)),
    ],
)
def test_taylor_range(formula, expected):
    assert taylor_range(poly(formula), "xy", box((-1, 1), (1, 3))) == box(expected)[0]


def test_exclusion_is_strict_and_signed():
    equations = system("x", "x - 1")
    assert equations.excludes([-1], Cell.of(box((0, "99/100"))))
    assert not equations.excludes([1], Cell.of(box((0, "99/100"))))
    assert not equations.excludes([-1], Cell.of(box((0, 1))))
    assert not equations.excludes([0], Cell.of(box((5, 6))))
    assert equations.excludes([1], Cell((3,), (1,), 1))
    with refused("a weight for each of the 1"):
        equations.excludes([1, 1], Cell.of(box((5, 6))))


@pytest.mark.parametrize(
    ("formula", "side", "passes"),
    [
        ("x - 1", (0, "101/100"), True),
        ("x - 1", (0, 1), False),
        ("x - 1", (1, 2), False),
        ("x - 1", (2, 3), False),
        ("x - 1", (1, 1), True),
        ("x - 1", (2, 2), False),
        ("x^2 + x", ("-49/100", "49/100"), True),
        ("x^2 + x", ("-1/2", "1/2"), False),
        # Three zeros; the values alone would be outweighed by the slope, but not the change of slope.
        ("x - 2*x^3", ("-3/4", "3/4"), False),
        ("x - 2*x^3", ("-3/5", "3/5"), False),
        ("x^3", (-1, 1), False),
        ("0", (-1, 1), False),
    ],
)
def test_krawczyk_in_one_variable(formula, side, passes):
    assert system("x", formula).isolates([[1]] if side[0] != side[1] else [], box(side)) == passes


def test_krawczyk_needs_a_good_inverse():
    equations, square = system("xy", "x + 2*y", "2*x + y"), box((-1, 1), (-1, 1))
    assert equations.isolates([[-1, 2], [2, -1]], square)
    for inverse in ([[1, 0], [0, 1]], [[-1, 2], [-1, 2]], [[-1, 2], [0, 0]], [[1, -2], [2, -1]]):
        assert not equations.isolates(inverse, square)
    for inverse in ([[1, 0]], [[1, 0], [1]]):
        with refused("a 2 by 2 inverse"):
            equations.isolates(inverse, square)
    with refused("as many equations"):
        system("xy", "x").isolates([[1]], square)


def test_on_a_face_the_fixed_equation_must_vanish():
    face = box((0, 0), (1, 2))
    assert system("xy", "x*y", "y^2 - 2").isolates([[1]], face)
    assert not system("xy", "x*y + 1", "y^2 - 2").isolates([[1]], face)
    assert not system("xy", "2*y - 3", "y^2 - 2").isolates([[1]], face)
    assert not system("xy", "x*y", "y^2 - 5").isolates([[1]], face)


def test_expansions_are_limited_and_paid_for(monkeypatch):
    wide, high = poly("x^200*y^50"), system("x", "x^250")
    with refused("limit on work"), metered(20_000):
        Equations("xy", [wide])
    with refused("limit on work"), metered(2_000):
        high.expand([1], Cell((3,), (1,), 2))
    monkeypatch.setattr(limits, "TERMS", 9)
    assert len(system("xy", "x^2*y^2").monomials) == 9
    with refused("a Taylor expansion is past the limit"):
        system("x", "x^9")


# On [−2, 2], the zeros of x² − 2 are in the quarters at the ends.
TREE = [0, 0, {"in": 0}, [-1], 0, [-1], {"in": 1}]
HOLDERS = [box((-2, -1)), box((1, 3))]


def walk(tree, holders=HOLDERS, mapper=map):
    check_tree(system("x", "x^2 - 2"), box((-2, 2)), tree, holders, mapper)


def test_a_tree_is_checked_in_tasks_that_can_travel(monkeypatch):
    sizes = []

    def mapper(function, tasks):
        tasks = list(tasks)
        sizes.extend(map(len, tasks))
        return map(*pickle.loads(pickle.dumps((function, tasks))))

    monkeypatch.setattr(trees, "CELLS_PER_TASK", 1)
    walk(TREE, mapper=mapper)
    assert sizes == [1, 1]
    for place in (3, 5):
        with refused("do not exclude"):
            walk([*TREE[:place], [1], *TREE[place + 1 :]])


@pytest.mark.parametrize(
    ("tree", "reason"),
    [
        ([], "leaves out a part"),
        (TREE[:-1], "leaves out a part"),
        ([*TREE, [1]], "a node too many"),
        ([*TREE[:-1], [1]], "do not exclude"),
        ([*TREE[:-1], {"in": 0}], "not within the box"),
        ([*TREE[:-1], {"in": 2}], "the index 2"),
        ([*TREE[:-1], {"in": 1, "why": 0}], "'why' is unknown"),
        ([1, *TREE[1:]], "the index 1"),
        ([None], "expected a list"),
        ([True], "expected an integer"),
    ],
)
def test_a_faulty_tree(tree, reason):
    with refused(reason):
        walk(tree)


def test_a_deep_tree_is_limited_and_paid_for(monkeypatch):
    with refused("limit of 5000 levels"):
        walk([0] * 5_001)
    with monkeypatch.context() as patch:
        patch.setattr(trees, "DEPTH", 2)
        walk(TREE)
        with refused("limit of 2 levels"):
            walk([*TREE[:-1], 0])
    with refused("limit on work"), metered(50_000):
        walk([0] * 5_000)
