from fractions import Fraction as F

import pytest

from rigorflow.checker.core.poly import Poly
from rigorflow.checker.core.system import unit
from rigorflow.checker.dynamics.hessians import Curvature, Tangent
from rigorflow.checker.dynamics.sets import Point, Regular
from rigorflow.checker.enclosures.points import Enclosed, Located
from rigorflow.checker.enclosures.spectra import Spectrum
from rigorflow.checker.enclosures.symbols import enclose_symbols
from tests.checker.support import Toy, poly, refused


def box(*sides):
    return tuple((F(low), F(high)) for low, high in sides)


def cubic(**flags):
    """The critical points are ±√3."""
    toy = Toy("x^3/3 - 3*x", "x")
    toy.set("P", **{"critical": True, "box": [["1", "2"]]} | flags)
    return toy


def network(level, **more):
    return Toy("(x*y - 1)^2/2", invariants={"k": "x^2 - y^2"}, leaf={"k": level}, **more)


ROOT = {"set": "P", "inverse": [[1]], "core": [["1.73", "1.74"]], "core_inverse": [[1]]}
IDENTITY = [[1, 0], [0, 1]]
SMALL = [["-0.01", "0.01"]] * 2


def test_krawczyk_locates_a_point():
    toy = cubic()
    fact = toy.run("enclosures.krawczyk", ROOT)
    assert fact == Located(toy.context.regions["P"], box(("1.73", "1.74")))
    assert toy.says(fact) == "P is exactly one point, and it lies in [1.73, 1.74]."


@pytest.mark.parametrize(
    ("flags", "change", "reason"),
    [
        ({"critical": False}, {}, "the critical points in a box"),
        ({"conditions": "x < 0"}, {}, "the critical points in a box"),
        ({"box": [["-2", "2"]]}, {}, "fails on the box"),
        ({}, {"core": [["1.74", "1.75"]]}, "fails on the core"),
        ({}, {"core": [["-1.74", "-1.73"]], "core_inverse": [[-1]]}, "not within the set's box"),
    ],
)
def test_krawczyk_hypotheses(flags, change, reason):
    with refused(reason):
        cubic(**flags).run("enclosures.krawczyk", ROOT | change)


def test_krawczyk_needs_a_box_and_numbers():
    toy = Toy("x^3/3 - 3*x", "x")
    toy.set("P", critical=True)
    with refused("the critical points in a box"):
        toy.run("enclosures.krawczyk", ROOT)
    for rule in ("krawczyk", "locate", "confined", "cover", "restrict", "spectral-range"):
        with refused("without parameters"):
            Toy("a*x^2", "x", parameters={"a": 1}).run(f"enclosures.{rule}", {})


def test_a_point_of_the_leaf_where_the_hessian_is_singular():
    toy, near = network(0), [["0.99", "1.01"]] * 2
    # The Hessian of G at (1, 1) is (5, −3; −3, 5).
    witness = {"set": "P", "inverse": [[5, 3], [3, 5]], "core": near, "core_inverse": [[5, 3], [3, 5]]}
    toy.set("P", critical=True, on_leaf=True, box=near)
    assert toy.run("enclosures.krawczyk", witness).box == box(*near)
    toy.set("Q", critical=True, box=near)
    with refused("fails on the box"):
        toy.run("enclosures.krawczyk", witness | {"set": "Q"})


@pytest.mark.parametrize("core", [SMALL, [["0", "0"]] * 2])
def test_the_origin_passes_the_test_but_is_not_on_every_leaf(core):
    toy, inverse = network(1), [[-2, -1], [-1, 2]]
    toy.set("P", critical=True, on_leaf=True, box=SMALL)
    witness = {"set": "P", "inverse": inverse, "core": core, "core_inverse": inverse if core == SMALL else []}
    with refused("not shown to lie on the leaf"):
        toy.run("enclosures.krawczyk", witness)


def test_the_origin_is_on_its_own_leaf_exactly():
    toy = network(0)
    witness = {"inverse": [[0, -1], [-1, 0]], "core": [["0", "0"]] * 2, "core_inverse": []}
    toy.set("O", critical=True, on_leaf=True, box=SMALL)
    assert toy.run("enclosures.krawczyk", witness | {"set": "O"}).box == box((0, 0), (0, 0))
    rough = witness | {"core": SMALL, "core_inverse": witness["inverse"]}
    with refused("not shown to lie on the leaf"):
        toy.run("enclosures.krawczyk", rough | {"set": "O"})
    toy.set("Q", critical=True, box=SMALL)
    assert toy.run("enclosures.krawczyk", rough | {"set": "Q"}).box == box(*SMALL)


def test_a_replaced_derivative_puts_an_irrational_point_on_a_face():
    toy = Toy("(x - 2)^2 + (y^2 - x)^2")
    toy.set("P", critical=True, box=[["1.99", "2.01"], ["1.41", "1.42"]])
    # The derivatives are 4x − 2y² − 4 and 4y³ − 4xy; on x = 2 the second is −2y times the first.
    witness = {"set": "P", "inverse": [[100, 71], [71, 100]], "core": [["2", "2"], ["1.41", "1.42"]]}
    witness |= {"core_inverse": [[1]]}
    for row in (["2*y", "1"], ["-1/2*y", "-1/4"]):
        assert toy.run("enclosures.krawczyk", witness | {"replace": {"x": row}}).box[0] == (2, 2)
    for replace, reason in (
        ({}, "fails on the core"),
        ({"x": ["0", "0"]}, "may be 0 on the core"),
        ({"x": ["2*y^2 - 2.82*y", "y - 1.41"]}, "may be 0 on the core"),
        ({"x": ["1"]}, "a multiplier for each equation"),
        ({"z": ["1", "1"]}, "by a variable"),
    ):
        with refused(reason):
            toy.run("enclosures.krawczyk", witness | {"replace": replace})


def test_locate_encloses_defined_symbols():
    toy = Toy("x^2 + y^2 + z^2", "x y z")
    for symbol, numerator, denominator, root in (("s", "2", "1", True), ("u", "5", "1", True), ("r", "1", "s", False)):
        witness = {"symbol": symbol, "numerator": numerator, "denominator": denominator, "root": root}
        toy.run("core.define", witness)
    region = toy.set("P")
    point = Point(region, poly("s") * unit("x") - poly("r") * unit("y") + unit("z") / 3)
    fact = toy.needs_each("enclosures.locate", {"set": "P", "bits": 4}, point)
    assert fact == Located(region, box(("22/16", "23/16"), ("-12/16", "-11/16"), ("1/3", "1/3")))
    assert toy.run("enclosures.locate", {"set": "P", "bits": 0}, Point(region, Poly.of(0))).box == box(*[(0, 0)] * 3)
    with refused("not known exactly"):
        toy.run("enclosures.locate", {"set": "P", "bits": 4}, Point(region, None))


def test_point_gives_a_position_only_if_it_is_exact():
    toy = Toy("x^2 + y^2")
    region = toy.set("P")
    exact, rough = Located(region, box((1, 1), (2, 2))), Located(region, box((1, 1), (2, 3)))
    assert toy.needs_each("enclosures.point", {"set": "P"}, exact) == Point(region, unit("x") + 2 * unit("y"))
    assert toy.run("enclosures.point", {"set": "P"}, rough) == Point(region, None)


def test_regular():
    toy, near = network(0), box(("0.9", "1.1"), ("0.9", "1.1"))
    region, loose = toy.set("P", on_leaf=True), toy.set("Q")
    assert toy.needs_each("enclosures.regular", {"set": "P"}, Located(region, near)) == Regular(region)
    with refused("may be dependent"):
        toy.run("enclosures.regular", {"set": "P"}, Located(region, box((0, 1), (0, 1))))
    with refused("the premises do not show"):
        toy.run("enclosures.regular", {"set": "Q"}, Located(loose, near))


def test_two_normals_must_be_independent():
    toy = Toy("z^2", "x y z", invariants={"a": "x", "b": "x + y^2"}, leaf={"a": 0, "b": 0})
    region = toy.set("P", on_leaf=True)
    with refused("may be dependent"):
        toy.run("enclosures.regular", {"set": "P"}, Located(region, box((0, 0), (0, 0), (0, 0))))


def test_enclose():
    toy = Toy("x^2", "x")
    located = Located(toy.set("P"), box((2, 3)))
    witness = {"set": "P", "box": [["1", "3"]], "loss": ["4", "9"]}
    fact = toy.needs_each("enclosures.enclose", witness, located)
    assert fact == Enclosed(located.region, box((1, 3)), (4, 9))
    assert toy.says(fact) == "P is exactly one point, and it lies in [1, 3]. Its loss lies in [4, 9]."
    with refused("hold the point"):
        toy.run("enclosures.enclose", witness | {"box": [["2", "2.9"]]}, located)
    with refused("hold the loss"):
        toy.run("enclosures.enclose", witness | {"loss": ["4.1", "9"]}, located)


def spectrum(toy, located, stated, vectors, *premises):
    witness = {"set": "P", "eigenvalues": [[str(low), str(high)] for low, high in stated], "vectors": vectors}
    return toy.needs_each("enclosures.spectrum", witness, located, *premises)


def test_a_repeated_eigenvalue_is_counted_rightly():
    toy = Toy("x^2 + y^2 + z^2 + x*y + y*z + z*x", "x y z")
    located, vectors = Located(toy.set("P"), box(*[(0, 0)] * 3)), [[707, -707, 0], [408, 408, -816], [577, 577, 577]]
    one, four = ("0.99", "1.01"), ("3.98", "4.02")
    fact = spectrum(toy, located, [one, one, four], vectors)
    assert fact == Spectrum(located.region, box(one, one, four))
    assert toy.says(fact).endswith("with multiplicity, lie in [0.99, 1.01], [0.99, 1.01] and [3.98, 4.02].")
    for wrong in ([one, four, four], [four, one, one]):
        with refused("not shown to hold its eigenvalue"):
            spectrum(toy, located, wrong, vectors)
    with refused("one eigenvalue for each variable"):
        spectrum(toy, located, [one, one], vectors)


def test_a_zero_comes_from_the_leaf():
    toy, stated, vectors = network(0), [(0, 0), ("1.9", "2.1")], [[707, -707], [707, 707]]
    located = Located(toy.set("P"), box(("0.999", "1.001"), (1, 1)))
    assert spectrum(toy, located, stated, vectors, Tangent(located.region)).intervals[0] == (0, 0)
    # Two enclosures hold 0, so it is not known which is the zero.
    wide = Located(located.region, box((0, 1), (1, 1)))
    with refused("not shown to hold its eigenvalue"):
        spectrum(toy, wide, [(0, 0), (-99, 99)], vectors, Tangent(located.region))


@pytest.mark.parametrize("sign", ["+", "-"])
def test_an_enclosure_that_ends_at_zero_may_be_the_zero(sign):
    toy = Toy(f"0 {sign} x^2", invariants={"k": "y"}, leaf={"k": 0})
    located, stated = Located(toy.set("P"), box((0, 0), (0, 0))), sorted([(0, 0), (int(sign + "2"),) * 2])
    witness = {"set": "P", "eigenvalues": [[str(a), str(b)] for a, b in stated], "vectors": IDENTITY}
    assert toy.run("enclosures.spectrum", witness, located, Tangent(located.region)).intervals == tuple(stated)


def test_a_zero_comes_from_an_exact_hessian():
    toy = Toy("x*y + x^2/10^9 + z^3", "x y z")
    vectors, stated = [[707, -707, 0], [0, 0, 1000], [707, 707, 0]], [(-2, "-0.5"), (0, 0), ("0.5", 2)]
    region = toy.set("P")
    assert spectrum(toy, Located(region, box(*[(0, 0)] * 3)), stated, vectors).intervals[1] == (0, 0)
    for side in ((0, "1e-9"), ("1e-9", "1e-9")):
        with refused("not shown to hold its eigenvalue"):
            spectrum(toy, Located(region, box((0, 0), (0, 0), side)), stated, vectors)


def test_curvature_counts_only_strict_signs():
    toy = Toy("x^2", "x")
    region = toy.set("P")
    known = Spectrum(region, box((-2, "-1/2"), (-1, 0), (0, 0), (0, 1), ("1/2", 2), (1, 2)))
    assert toy.needs_each("enclosures.curvature", {"set": "P"}, known) == Curvature(region, Poly.of(2), Poly.of(1))


@pytest.mark.parametrize("rule", ["locate", "point", "regular", "enclose", "spectrum", "curvature"])
def test_a_premise_about_another_set_will_not_do(rule):
    toy = network(0)
    toy.set("P", on_leaf=True)
    other, at = toy.set("Q", on_leaf=True), box((1, 1), (1, 1))
    premises = Point(other, unit("x")), Located(other, at), Spectrum(other, at)
    with refused("about P is missing"):
        toy.run(f"enclosures.{rule}", {"set": "P"} | ({"bits": 4} if rule == "locate" else {}), *premises)


def test_the_zero_at_another_point_will_not_do():
    toy = network(0)
    located = Located(toy.set("P"), box(("0.999", "1.001"), (1, 1)))
    with refused("not shown to hold its eigenvalue"):
        spectrum(toy, located, [(0, 0), ("1.9", "2.1")], [[707, -707], [707, 707]], Tangent(toy.set("Q")))


def test_a_defined_symbol_stays_exact_only_on_request():
    toy = Toy("x", "x")
    toy.run("core.define", {"symbol": "r", "numerator": "1", "denominator": "9", "root": True})
    third, quarters = F(1, 3), (F(1, 4), F(1, 2))
    assert enclose_symbols(toy.context, {}, [poly("r")], 2, keep_points=True) == {"r": (third, third)}
    assert enclose_symbols(toy.context, {}, [poly("r")], 2) == {"r": quarters}
    assert enclose_symbols(toy.context, {"x": quarters}, [poly(1)], 2) == {}
