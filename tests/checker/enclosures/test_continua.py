from dataclasses import replace
from fractions import Fraction as F

import pytest

from rigorflow.checker.dynamics.hessians import Eigenvalues
from rigorflow.checker.dynamics.sets import Manifold
from rigorflow.checker.dynamics.stability import NormallyHyperbolic
from rigorflow.checker.enclosures.continua import SpectralRange, root_range
from rigorflow.checker.enclosures.matrices import compression, inertia
from tests.checker.support import Toy, poly, refused

FORM = "3/4*x^2 + 15/4*y^2"


class Circle:
    """On the circle x² + y² = 4 of z = v = 0, q fills [3, 15]; the roots of μ² − qμ − 4 start at −1 and 4."""

    def __init__(self):
        self.toy = toy = Toy(f"v^2*({FORM})/2 - 2*v*z", "x y z v", unknowns="m")
        plane, circle = toy.set("V", "z = 0, v = 0"), toy.set("B", "z = 0, v = 0, x^2 + y^2 = 4")
        self.space = Manifold(plane, "linear space", poly(2))
        self.counts = NormallyHyperbolic(True, circle, poly(1), poly(1), poly(1))
        self.roots = Eigenvalues(plane, poly("m"), poly(f"m^2 - ({FORM})*m - 4"), 2, poly(-4))
        self.witness = {
            "set": "B",
            "within": "V",
            "squared_radius": "4",
            "slack": "0.001",
            "bits": 20,
            "vectors": [[64 * (i == j) for j in range(4)] for i in range(4)],
            # (15 ± √241)/2 is −0.26209 or 15.26209.
            "negative": ["-1", "-0.262"],
            "positive": ["4", "15.263"],
        }

    def run(self, **change):
        return self.toy.needs_each(
            "enclosures.spectral-range", self.witness | change, self.space, self.counts, self.roots
        )


@pytest.fixture
def circle():
    return Circle()


def test_sharp_ranges(circle):
    fact = circle.run()
    assert fact == SpectralRange(circle.counts.region, (-1, F("-0.262")), 2, (4, F("15.263")), F("0.001"))
    assert fact.intervals == (fact.negative, (0, 0), (0, 0), fact.positive)
    assert circle.toy.says(fact) == (
        "At each point of B, the Hessian has the eigenvalue 0 with multiplicity 2, and its other two lie in "
        "[−1, −0.262] and [4, 15.263]. Each of the four ends is within 0.001 of a value that is attained."
    )
    assert circle.run(negative=["-1.001", "-0.262"]).negative[0] == F("-1.001")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"negative": ["-0.9999", "-0.262"]}, "negative eigenvalue is not shown to stay"),
        ({"negative": ["-1", "-0.2621"]}, "negative eigenvalue is not shown to stay"),
        ({"positive": ["4.0001", "15.263"]}, "positive eigenvalue is not shown to stay"),
        ({"positive": ["4", "15.262"]}, "positive eigenvalue is not shown to stay"),
        ({"negative": ["-1.0011", "-0.262"]}, "negative range is not shown to be sharp"),
        ({"positive": ["4", "15.2631"]}, "positive range is not shown to be sharp"),
        ({"bits": 2, "negative": ["-1", "-0.25"]}, "negative range is not shown to be sharp"),
        ({"squared_radius": "1"}, "the premises do not show"),
        ({"squared_radius": "0"}, "the sphere is empty"),
    ],
)
def test_wrong_ranges(circle, change, reason):
    with refused(reason):
        circle.run(**change)


@pytest.mark.parametrize("conditions", ["z = 0, v = 0, x^2 + y^2 = 4, x > 0", "z = 0, v = 0"])
def test_the_set_is_the_whole_sphere_and_no_more(circle, conditions):
    circle.counts = replace(circle.counts, region=circle.toy.set("S", conditions))
    with refused("the premises do not show"):
        circle.run(set="S")


@pytest.mark.parametrize(
    ("premise", "change", "reason"),
    [
        ("space", {"dimension": poly(0)}, "the sphere is empty"),
        ("space", {"shape": "sphere"}, "Manifold about V is missing"),
        ("counts", {"positive": poly(2)}, "just two eigenvalues"),
        ("roots", {"count": 3}, "just two eigenvalues"),
        ("roots", {"product": poly(0)}, "a negative number"),
        ("roots", {"product": poly("-x^2")}, "a negative number"),
        ("roots", {"polynomial": poly("m^2 - (x^2 + 1)*m - 4")}, "a quadratic form"),
        ("roots", {"polynomial": poly("m^2 - x*s*m - 4")}, "a quadratic form"),
    ],
)
def test_hypotheses(circle, premise, change, reason):
    setattr(circle, premise, replace(getattr(circle, premise), **change))
    with refused(reason):
        circle.run()


def test_the_compression_of_the_reviews_test_case():
    """For Λ = diag(1, 2), the form fills [108/17, 14] on the unit sphere of a + 4d = 0."""
    form, equations = poly("5*a^2 + 10*b^2 + 14*c^2 + 28*d^2 + 99*v^2"), ["a + 4*d + v", "v", "2*v"]
    matrix = [[low for low, _ in row] for row in compression(form, list(map(poly, equations)), "abcdv")]
    assert inertia(matrix, F(108, 17)) == (0, 1, 4)
    assert inertia(matrix, 14) == (4, 1, 0)
    assert inertia(matrix, (F(108, 17) + 10 + 14) / 3) == (2, 2, 1)


def test_roots_are_rounded_outward():
    # The roots of μ² − μ − 1 are (1 ± √5)/2, and √5 is in [2, 5/2].
    assert root_range((F(1), F(1)), F(-1), 1, 1) == (F(3, 2), F(7, 4))
    assert root_range((F(1), F(1)), F(-1), -1, 1) == (F(-3, 4), F(-1, 2))


@pytest.mark.parametrize("premise", ["space", "counts", "roots"])
def test_a_premise_about_another_set_will_not_do(circle, premise):
    setattr(circle, premise, replace(getattr(circle, premise), region=circle.toy.set("S")))
    with refused("is missing"):
        circle.run()
