"""The rule `critical-list`, on the best approximation of a 2 × 2 matrix by one of rank one.

The matrix has the singular values 100 and 25, with the singular vectors (4, 3)/5 and (−3, 4)/5. On the leaf κ = 0 the
critical points are the origin and ±√σ·(u, u), for each singular value σ with its vector u.
"""

from fractions import Fraction

import pytest

from rigorflow.checker.dynamics.sets import Critical, CriticalList
from rigorflow.checker.elimination.lists import chart_gradient
from rigorflow.checker.elimination.reduction import Reduced
from rigorflow.checker.enclosures.points import Located
from tests.checker.support import Toy, poly, refused

LOSS = "(a^2 + b^2)*(x^2 + y^2)/2 - 73*a*x - 36*a*y - 36*b*x - 52*b*y"
FORM = "a^2 + b^2 - x^2 - y^2"
REDUCED = Reduced(("a", "b"), poly("-((73*a + 36*b)^2 + (36*a + 52*b)^2)/2"), poly("a^2 + b^2"))
POSITIONS = {"P1": (8, 6, 8, 6), "P2": (-8, -6, -8, -6), "P3": (-3, 4, -3, 4), "P4": (3, -4, 3, -4)}
GRID = tuple(map(Fraction, (0, 1)))


class Example:
    """A true step, with its premises, for a test to spoil."""

    def __init__(self, form=FORM, level=0, on_leaf=True, loss=LOSS, **invariants):
        invariants = {"kappa": form, **invariants}
        self.toy = Toy(loss, "a b x y", invariants=invariants, leaf=dict.fromkeys(invariants, level), grid=GRID)
        self.sets = {label: self.toy.set(label, critical=True, on_leaf=on_leaf) for label in (*POSITIONS, "Q")}
        self.sets["O"] = self.toy.set("O", "a = 0, b = 0, x = 0, y = 0")
        self.boxes = {label: [(Fraction(v), Fraction(v)) for v in point] for label, point in POSITIONS.items()}
        self.first = {"box": [["0.5", "1"]], "inverse": [[1]], "positive": "P1", "negative": "P2"}
        self.second = {"box": [["-1", "-0.5"]], "inverse": [[-1]], "positive": "P3", "negative": "P4"}
        self.charts = [
            {"directions": [self.first], "tree": [0, [-1], 0, [-1], {"in": 0}]},
            {"directions": [self.second], "tree": [0, 0, {"in": 0}, [-1], [-1]]},
        ]
        self.witness = {"points": list(POSITIONS), "rest": "O", "charts": self.charts}

    def premises(self):
        located = [Located(self.sets[label], tuple(box)) for label, box in self.boxes.items()]
        return [REDUCED, *located, *(Critical(self.sets[label]) for label in (*self.boxes, "O"))]

    def run(self, *more):
        return self.toy.run("elimination.critical-list", self.witness, *self.premises(), *more)


@pytest.fixture
def example():
    return Example()


def test_the_gradient_in_each_chart():
    """The slope vanishes in the two singular directions, b/a = 3/4 and −4/3."""
    (first,), (second,) = chart_gradient(REDUCED, "a"), chart_gradient(REDUCED, "b")
    assert first == poly("375*(4*b - 3)*(3*b + 4)") and second == poly("375*(4*a + 3)*(3*a - 4)")


def test_the_list_is_proved_from_all_its_premises(example):
    listed = example.toy.needs_each("elimination.critical-list", example.witness, *example.premises())
    assert listed == CriticalList(True, tuple(example.sets[label] for label in (*POSITIONS, "O")))


@pytest.mark.parametrize("form", [f"-({FORM})", f"3*({FORM})"])
def test_any_multiple_of_the_invariant_will_do(form):
    assert len(Example(form).run().regions) == 5


def test_no_rest_is_needed_where_the_leaf_keeps_the_kept_variables_from_zero():
    example = Example(level=1)
    del example.witness["rest"]
    assert example.run() == CriticalList(True, tuple(example.sets[label] for label in POSITIONS))


@pytest.mark.parametrize("leaf", [{"form": f"({FORM})^2"}, {"other": f"({FORM})^2"}, {"form": "0"}])
def test_another_leaf(leaf):
    with refused("the leaf must fix"):
        Example(**leaf).run()


def test_no_leaf(example):
    example.toy.context.leaf.clear()
    vars(example.toy.context).pop("leaf_equations", None)
    with refused("the leaf must fix"):
        example.run()


@pytest.mark.parametrize("label", POSITIONS)
def test_a_point_left_out(example, label):
    example.witness["points"].remove(label)
    with refused("not in the list"):
        example.run()


def test_a_direction_left_out_with_its_points(example):
    example.witness["points"] = ["P1", "P2"]
    example.charts[1] = {"tree": [0, 0, [-1], [-1], [-1]]}
    with refused("do not exclude it"):
        example.run()


@pytest.mark.parametrize("key", ["positive", "negative"])
def test_one_point_for_both_signs(example, key):
    example.first[key] = "P2" if key == "positive" else "P1"
    with refused(f"not shown to be {key}"):
        example.run()


@pytest.mark.parametrize(("label", "side"), [("P1", (0, 8)), ("P2", (-8, 0))])
def test_a_pivot_that_may_be_zero(example, label, side):
    example.boxes[label][0] = tuple(map(Fraction, side))
    with refused("the pivot of a point"):
        example.run()


def test_a_pivot_may_be_small(example):
    for label in ("P1", "P2"):
        example.boxes[label] = [(low / 100, high / 100) for low, high in example.boxes[label]]
    assert len(example.run().regions) == 5


@pytest.mark.parametrize(("key", "label"), [("positive", "P4"), ("negative", "P3")])
def test_a_point_of_another_direction(example, key, label):
    example.first[key] = label
    with refused("not shown to lie in the direction"):
        example.run()


def test_a_point_whose_box_reaches_the_edge_of_its_direction_and_then_past_it(example):
    example.boxes["P1"][1] = (Fraction(4), Fraction(8))
    example.run()
    example.boxes["P1"][1] = (Fraction(4), Fraction(801, 100))
    with refused("not shown to lie in the direction"):
        example.run()


def test_a_box_with_two_directions(example):
    example.first["box"] = [["-2", "1"]]
    with refused("Krawczyk's test fails"):
        example.run()


def test_a_point_listed_twice(example):
    example.boxes["Q"] = example.boxes["P3"]
    example.witness["points"].append("Q")
    with refused("not shown to differ"):
        example.run()


def test_the_origin_as_a_point_and_as_the_rest(example):
    example.boxes["Q"] = [(Fraction(0), Fraction(0))] * 2 + [(Fraction(1), Fraction(1))] * 2
    example.witness["points"].append("Q")
    with refused("may all be 0"):
        example.run()


def test_points_that_are_not_shown_to_be_on_the_leaf():
    example = Example(level=1, on_leaf=False)
    with refused("the premises do not show this"):
        example.run()


def test_the_rest_left_out(example):
    del example.witness["rest"]
    with refused("the premises do not show this"):
        example.run()


@pytest.mark.parametrize("conditions", ["a = 0, b = 0, x = 1", "a = 0, x = 0, y = 0"], ids=["too small", "too large"])
def test_a_wrong_rest(example, conditions):
    example.witness["rest"] = "R"
    with refused("the premises do not show this"):
        example.run(Critical(example.toy.set("R", conditions)))


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda example: example.charts.pop(), "a chart for each kept variable"),
        (lambda example: example.charts.reverse(), "Krawczyk's test fails"),
        (lambda example: example.charts[1]["tree"].pop(), "leaves out a part"),
        (lambda example: example.charts[0].update(tree=[{"in": 0}]), "not within the box"),
        (lambda example: example.charts[0].update(more=1), "is unknown"),
        (lambda example: example.first.update(more=1), "is unknown"),
        (lambda example: example.first["box"].append(["0", "1"]), "one side for each"),
    ],
)
def test_a_malformed_witness(example, spoil, reason):
    spoil(example)
    with refused(reason):
        example.run()


@pytest.mark.parametrize("conditions", ["a <= 0, b <= 0", "a >= 0, b >= 0"])
def test_a_rest_that_holds_a_listed_point(example, conditions):
    example.witness["rest"], example.toy.grid = "R", tuple(map(Fraction, (0, 1, -1)))
    with refused("the premises do not show this"):
        example.run(Critical(example.toy.set("R", conditions)))


def test_a_symmetry_must_keep_the_equations(example):
    """Passing over the lower half of the second chart would hide the direction −3/4."""
    example.witness["points"] = ["P1", "P2"]
    example.charts[1] = {"symmetries": [[-1]], "tree": [0, {"symmetry": 0}, [-1]]}
    with refused("does not keep the equations"):
        example.run()


def test_a_symmetry_must_permute_the_directions():
    """For the matrix diag(4, 1) the critical directions are the axes, and each chart is even."""
    example = Example(loss="(a^2 + b^2)*(x^2 + y^2)/2 - 4*a*x - b*y")
    points = {"P1": (2, 0, 2, 0), "P2": (-2, 0, -2, 0), "P3": (0, 1, 0, 1), "P4": (0, -1, 0, -1)}
    example.boxes = {label: [(Fraction(v), Fraction(v)) for v in point] for label, point in points.items()}
    for chart, sign in zip(example.charts, (1, -1), strict=True):
        chart["directions"][0]["box"] = [["-0.5", "0.5"]]
        chart |= {"symmetries": [[-1]], "tree": [0, {"symmetry": 0}, 0, {"in": 0}, [sign]]}
    premises = [Reduced(("a", "b"), poly("-(16*a^2 + b^2)/2"), poly("a^2 + b^2")), *example.premises()[1:]]
    assert len(example.toy.run("elimination.critical-list", example.witness, *premises).regions) == 5
    example.first["box"] = [["-0.25", "0.5"]]
    with refused("into one of them"):
        example.toy.run("elimination.critical-list", example.witness, *premises)


def test_a_symmetry_must_not_hide_the_image_of_one_direction(example):
    """This reduced loss has the critical directions b/a = 0, 1/2 and −1/2. The last is left out."""
    points = {"P1": (2, 0, 2, 0), "P2": (-2, 0, -2, 0), "P3": (2, 1, 2, 1), "P4": (-2, -1, -2, -1)}
    example.boxes = {label: [(Fraction(v), Fraction(v)) for v in point] for label, point in points.items()}
    example.first |= {"box": [["-0.05", "0.05"]], "inverse": [[-1]]}
    example.second |= {"box": [["0.45", "0.55"]], "inverse": [[1]]}
    example.charts[0] |= {"directions": [example.first, example.second], "symmetries": [[-1]]}
    reduced = Reduced(("a", "b"), poly("(a^2 - 4*b^2)^2"), poly("(a^2 + b^2)^2"))
    with refused("into one of them"):
        example.toy.run("elimination.critical-list", example.witness, reduced, *example.premises()[1:])
