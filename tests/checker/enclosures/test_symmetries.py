import random
from fractions import Fraction as F
from itertools import combinations, product

import pytest

from rigorflow.checker.dynamics.sets import CriticalList
from rigorflow.checker.enclosures.intervals import all_apart
from rigorflow.checker.enclosures.points import Located
from rigorflow.checker.enclosures.symmetries import Symmetry, as_symmetry
from rigorflow.checker.enclosures.taylor import Cell
from tests.checker.support import Toy, poly, refused

RAISED = {"symmetry": 0}
# On [−2, 2]: the lower half is passed over, and the upper holds 0 in [0, 1/2] and 1 in [1/2, 2].
TREE = [0, RAISED, 0, 0, {"in": 0}, {"in": 1}, {"in": 1}]


def box(*sides):
    return tuple((F(low), F(high)) for low, high in sides)


def wells(loss="x^4 - 2*x^2", symmetry=None, **change):
    toy = Toy(loss, "x")
    around = {"O": (["-1/2", "1/2"], 0), "P": (["1/2", "2"], 1), "Q": (["-2", "-1/2"], -1)}
    located = [Located(toy.set(k, critical=True, box=[side]), box((x, x))) for k, (side, x) in around.items()]
    symmetries = [{"map": [-1], "images": [0, 2, 1]} | (symmetry or {})]
    witness = {"box": [["-2", "2"]], "sets": ["O", "P", "Q"], "symmetries": symmetries, "tree": TREE}
    return toy.run("enclosures.cover", witness | change, *located)


def test_half_the_box_is_enough():
    fact = wells()
    assert isinstance(fact, CriticalList) and [region.label for region in fact.regions] == ["O", "P", "Q"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"sets": ["O", "P"], "symmetry": {"images": [0, 1]}}, "not shown to lie in its holder"),
        ({"sets": ["O", "P"], "symmetry": {"images": [0]}}, "an image for each"),
        ({"loss": "x^4 - 2*x^2 + x"}, "does not keep the loss"),
        ({"box": [["-3", "2"]]}, "does not keep the box"),
        ({"tree": [0, RAISED, RAISED]}, "does not raise"),
        ({"tree": [RAISED]}, "does not raise"),
        ({"tree": [0, RAISED | {"in": 0}, *TREE[2:]]}, "'in'"),
        ({"symmetries": []}, "the index 0"),
        ({"symmetry": {"map": [1]}}, "not be the identity"),
        ({"symmetry": {"map": [0]}}, "each variable once"),
        ({"symmetry": {"map": [-1, 2]}}, "each variable once"),
        ({"symmetry": {"more": 1}}, "'more'"),
        ({"sets": [], "box": [["0", "0"]], "symmetry": {"images": []}, "tree": [RAISED]}, "sides have width"),
    ],
)
def test_each_hypothesis_of_a_symmetry(change, cause):
    with refused(cause):
        wells(**change)


def test_an_undecided_box_needs_its_image():
    half, other = [["1/2", "2"]], [["-2", "-1/2"]]
    assert len(wells(sets=["O"], undecided=[half, other]).undecided) == 2
    with refused("not shown to lie in its holder"):
        wells(sets=["O"], undecided=[half], symmetry={"images": [0, 1]})


def test_a_symmetry_must_keep_the_leaf():
    def cover(kappa):
        toy = Toy("x^2*y^2", invariants={"kappa": "x^2 - y^2"}, leaf={"kappa": kappa})
        square = [["-1", "1"]] * 2
        witness = {"on_leaf": True, "box": square, "undecided": [square], "tree": [{"in": 0}]}
        return toy.run("enclosures.cover", witness | {"symmetries": [{"map": [2, 1], "images": [0]}]})

    assert cover(0).on_leaf
    with refused("does not keep the leaf"):
        cover(1)


def test_a_cell_is_raised_just_if_each_corner_is():
    chance = random.Random(0)
    for _ in range(300):
        sources, signs = chance.sample(range(3), 3), chance.choices((1, -1), k=3)
        moved = [axis for axis in range(3) if (signs[axis], sources[axis]) != (1, axis)]
        if moved:
            sides = box(*(sorted(chance.sample(range(-2, 3), 2)) for _ in range(3)))
            axis = moved[0]
            expected = all(signs[axis] * image >= own for image in sides[sources[axis]] for own in sides[axis])
            assert Symmetry(tuple(zip(signs, sources, strict=True))).raises(Cell.of(sides)) == expected


def test_an_exchange_of_variables_needs_its_own_images():
    """The points (1, 0) and (0, 1) lie on mirrors of the square. The half turn would take the first to (−1, 0)."""

    def cover(*centres):
        toy, square = Toy("x^4 + y^4 - 2*x^2 - 2*y^2"), [["-2", "2"]] * 2
        around = [[[str(value - F(1, 4)), str(value + F(1, 4))] for value in centre] for centre in centres]
        sets = [toy.set(label, critical=True, box=sides) for label, sides in zip("PQ", around, strict=True)]
        located = [Located(one, box(*zip(at, at, strict=True))) for one, at in zip(sets, centres, strict=True)]
        symmetries = [{"map": [2, 1], "images": [1, 0, 2]}]
        witness = {"box": square, "sets": ["P", "Q"], "undecided": [square], "tree": [{"in": 2}]}
        return toy.run("enclosures.cover", witness | {"symmetries": symmetries}, *located)

    assert len(cover((1, 0), (0, 1)).regions) == 2
    for other in ((0, -1), (-1, 0)):
        with refused("not shown to lie in its holder"):
            cover((1, 0), other)


@pytest.mark.parametrize("seed", range(12))
def test_the_images_of_the_cells_that_are_not_raised_fill_the_box(seed):
    """The theorem itself, for any few maps, which need not form a group. A cell is given by its centre."""
    chance, centres = random.Random(seed), set(product((-3, -1, 1, 3), repeat=3))
    maps = [[chance.choice((1, -1)) * k for k in chance.sample((1, 2, 3), 3)] for _ in range(chance.randint(1, 5))]
    symmetries = [as_symmetry(entries, 3) for entries in maps if entries != [1, 2, 3]]
    kept = {centre for centre in centres if not any(one.raises(Cell(centre, (1, 1, 1), 1)) for one in symmetries)}
    while fresh := {tuple(k // abs(k) * at[abs(k) - 1] for k in one) for at in kept for one in maps} - kept:
        kept |= fresh
    assert kept == centres


def test_a_larger_root_and_consequences():
    toy = Toy("x^4", "x")
    witness = {"box": [["1", "2"]], "root": [["1", "3"]], "consequences": ["x"], "tree": [[0, 1]]}
    assert toy.run("enclosures.cover", witness) == CriticalList(False, (), box((1, 2)))
    with refused("does not hold the box"):
        toy.run("enclosures.cover", witness | {"box": [["-1", "2"]]})
    with refused("premises do not show"):
        toy.run("enclosures.cover", witness | {"box": [["0", "2"]], "root": [["0", "2"]], "consequences": ["x + 1"]})


def test_a_bound_from_a_consequence():
    witness = {"radius": "1/2", "consequences": ["x"], "trees": [[[0, -1]], [[0, 1]]]}
    assert Toy("x^4", "x").run("enclosures.confined", witness).radius == F(1, 2)
    with refused("premises do not show"):
        Toy("x^4 - 2*x^2", "x").run("enclosures.confined", witness)


def test_boxes_are_all_apart_just_if_each_pair_is():
    chance, answers = random.Random(1), set()
    for _ in range(400):
        corners = [(chance.randrange(8), chance.randrange(8)) for _ in range(chance.randrange(6))]
        boxes = [box(*((low, low + chance.choice((0, 1, 5))) for low in corner)) for corner in corners]
        meet = any(
            all(max(a[0], b[0]) <= min(a[1], b[1]) for a, b in zip(*pair, strict=True))
            for pair in combinations(boxes, 2)
        )
        answers.add(meet)
        assert all_apart(boxes) != meet
    assert answers == {True, False}


def test_a_map_as_it_is_written():
    turn = as_symmetry([-3, 1, 2], 3)
    assert turn.image(box((1, 2), (3, 4), (5, 6))) == box((-6, -5), (1, 2), (3, 4))
    assert turn.substitution("xyz") == {"x": poly("-z"), "y": poly("x"), "z": poly("y")}


def test_one_flat_side_is_too_many_for_a_symmetry():
    """The flip of y raises the whole segment y = 0, which holds the minimum."""
    witness = {"box": [["-1", "1"], ["0", "0"]], "symmetries": [{"map": [1, -2], "images": []}], "tree": [RAISED]}
    with refused("sides have width"):
        Toy("x^2 + y^2").run("enclosures.cover", witness)


def test_the_cause_is_text_that_changes_no_fact():
    assert wells(cause="cells") == wells()
    with refused("cause"):
        wells(cause=1)
