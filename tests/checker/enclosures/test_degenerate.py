from fractions import Fraction as F

import pytest

from rigorflow.checker.enclosures.points import Located
from tests.checker.support import Toy, expanded, refused

KAPPA = {"invariants": {"kappa": "x^2 - y^2"}}


def box(*sides):
    return tuple((F(low), F(high)) for low, high in sides)


def deflate(loss="(x^2 - 1)^3", around=("0.9", "1.1"), flags=None, **change):
    """The critical points are 0 and ±1, which are degenerate."""
    toy = Toy(loss, "x")
    toy.set("P", **({"critical": True} if flags is None else flags), box=[list(around)])
    witness = {"set": "P", "necessary": ["x^3 - x"], "inverse": [[1]], "sufficient": ["x^2 - 1"], "core_inverse": [[1]]}
    return toy.run("enclosures.deflate", witness | {"core": [["0.99", "1.01"]]} | change)


def test_a_degenerate_point_is_located():
    assert deflate().box == box(("0.99", "1.01"))
    assert deflate(sufficient=["x - 1"], core=[["1", "1"]], core_inverse=[]).box == box((1, 1))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"around": ("-0.1", "1.1")}, "fails on the box"),
        ({"around": ("-0.1", "1.1"), "necessary": ["x - 1"]}, "premises do not show"),
        ({"necessary": []}, "as many equations"),
        ({"core": [["0.91", "0.92"]]}, "fails on the core"),
        ({"core": [["-1.01", "-0.99"]], "core_inverse": [[-1]]}, "not within the set's box"),
        ({"flags": {}}, "the critical points in a box"),
        ({"flags": {"critical": True, "conditions": "x > 1"}}, "the critical points in a box"),
    ],
)
def test_each_hypothesis_of_deflate(change, cause):
    with refused(cause):
        deflate(**change)


def test_a_zero_of_a_consequence_need_not_be_critical():
    with refused("premises do not show"):
        deflate("x^3/3 + x", necessary=["x - 1"])


def test_deflate_on_a_leaf_that_misses_the_point():
    def origin(kappa):
        toy = Toy("x^2*y^2", **KAPPA, leaf={"kappa": kappa}, grid=[F(0)])
        toy.set("P", critical=True, on_leaf=True, box=[["-1/2", "1/2"]] * 2)
        witness = {"set": "P", "necessary": ["x", "y"], "sufficient": ["x", "y"], "inverse": [[1, 0], [0, 1]]}
        return toy.run("enclosures.deflate", witness | {"core": [["0", "0"]] * 2, "core_inverse": []})

    assert origin(0).box == box((0, 0), (0, 0))
    with refused("premises do not show"):
        origin(1)


def blow_up(loss="x^4", around=("-1/4", "1/4"), **change):
    toy = Toy(loss, "x")
    toy.set("P", critical=True, box=[list(around)])
    witness = {"set": "P", "point": ["0"], "weights": [1], "radius": "1/4", "trees": [[[-1]], [[1]]]}
    return toy.run("enclosures.blow-up", witness | change)


TWO = "x^4/4 - 2*x^5/5"  # critical at 0 and at 1/2


def test_a_blow_up():
    assert blow_up().box == blow_up(TWO).box == box((0, 0))
    assert blow_up(TWO, weights=[2], radius="1/2").box == box((0, 0))
    assert blow_up("(x - 1)^4", ("3/4", "5/4"), point=["1"]).box == box((1, 1))
    assert blow_up(consequences=["x"], trees=[[[0, -1]], [[0, 1]]], weights=[16], radius="1").box == box((0, 0))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"loss": TWO, "around": ("0", "1/2"), "radius": "1/2"}, "do not exclude"),
        ({"loss": TWO, "around": ("0", "1/2")}, "within the radius"),
        ({"loss": TWO, "around": ("0", "1/2"), "radius": "2/3", "weights": [2]}, "within the radius"),
        ({"loss": TWO, "around": ("0", "1/2"), "radius": "1", "consequences": ["x"]}, "premises do not show"),
        ({"around": ("1/8", "1/4")}, "must hold the point"),
        ({"loss": "x", "trees": [[[1]], [[1]]]}, "not critical"),
        ({"weights": [0]}, "must be positive"),
        ({"weights": [17]}, "index"),
        ({"radius": "0", "around": ("0", "0")}, "must be positive"),
        ({"radius": "-1/2", "weights": [2]}, "must be positive"),
        ({"weights": [1, 1]}, "for each variable"),
        ({"point": []}, "for each variable"),
        ({"trees": [[[-1]]]}, "a tree for each face"),
    ],
)
def test_each_hypothesis_of_a_blow_up(change, cause):
    with refused(cause):
        blow_up(**change)


def test_a_blow_up_needs_every_equation_at_the_point():
    toy = Toy("x^2*y^2", **KAPPA, leaf={"kappa": 1})
    toy.set("P", critical=True, on_leaf=True, box=[["-1/4", "1/4"]] * 2)
    witness = {"set": "P", "point": ["0", "0"], "weights": [1, 1], "radius": "1/4", "trees": [[[0, 0, -1]]] * 4}
    with refused("not critical"):
        toy.run("enclosures.blow-up", witness)


def test_no_weight_of_a_blow_up_may_be_zero():
    """With the weight 0, the faces x = ±1 and y = ±1 miss the second critical point, (1/2, 0)."""
    toy = Toy(f"{TWO} + y^2")
    toy.set("P", critical=True, box=[["-1", "1"]] * 2)
    trees = [[[-1, 0]], [[-1, 0]], [[0, -1]], [[0, 1]]]
    with refused("must be positive"):
        toy.run(
            "enclosures.blow-up", {"set": "P", "point": ["0", "0"], "weights": [0, 1], "radius": "1", "trees": trees}
        )


@pytest.mark.parametrize("rule", ["deflate", "blow-up"])
def test_a_consequence_on_the_leaf_does_not_hold_in_the_whole_space(rule):
    """Both axes are critical, and the leaf x² = y² meets them at the origin alone."""
    faces = [[[0, 0, 0, *weights]] for weights in ((-1, 0), (1, 0), (0, -1), (0, 1))]
    witness = {"point": ["0", "0"], "weights": [1, 1], "radius": "1", "consequences": ["x", "y"], "trees": faces}
    if rule == "deflate":
        witness = {"necessary": ["x", "y"], "sufficient": ["x", "y"], "inverse": [[1, 0], [0, 1]]}
        witness |= {"core": [["0", "0"]] * 2, "core_inverse": []}
    toy, square = Toy("x^2*y^2", **KAPPA, leaf={"kappa": 0}), [["-1", "1"]] * 2
    on_leaf = toy.set("P", critical=True, on_leaf=True, box=square)
    toy.set("Q", critical=True, box=square)
    assert toy.run(f"enclosures.{rule}", witness | {"set": "P"}) == Located(on_leaf, box((0, 0), (0, 0)))
    with refused("premises do not show"):
        toy.run(f"enclosures.{rule}", witness | {"set": "Q"})


def spectrum(loss, kernel, eigenvalues):
    """At (1, 0), which the box does not give exactly."""
    toy = Toy(loss)
    located = Located(toy.set("P", "x = 1, y = 0"), box(("0.999999", "1.000001"), (0, 0)))
    witness = {"set": "P", "eigenvalues": eigenvalues, "vectors": [[2**30, 0], [0, 2**30]]}
    written = [[expanded(entry) for entry in vector] for vector in kernel]
    return toy.run("enclosures.spectrum", witness | {"kernel": written}, located).intervals


def test_a_kernel_shows_that_an_eigenvalue_is_zero():
    zero, two = ["0", "0"], ["1", "3"]
    assert spectrum("(x - 1)^3 + y^2", [["x", "0"]], [zero, two]) == box((0, 0), (1, 3))
    for kernel, cause in [([], "not shown to hold"), ([["x - 1", "0"]], "independent"), ([["1", "1"]], "do not show")]:
        with refused(cause):
            spectrum("(x - 1)^3 + y^2", kernel, [zero, two])
    with refused("a multiplier for each"):
        spectrum("(x - 1)^3 + y^2", [["1"]], [zero, two])


@pytest.mark.parametrize(("kernel", "cause"), [([["1", "0"]], "not shown to hold"), ([["1", "0"]] * 2, "independent")])
def test_a_tiny_eigenvalue_beside_a_zero(kernel, cause):
    with refused(cause):
        spectrum("(x - 1)^3 + y^2/10^20", kernel, [["0", "0"]] * 2)


ON_THE_LEAF = {
    "deflate": {"necessary": ["x", "y"], "sufficient": ["x", "y"], "inverse": [[1, 0], [0, 1]]}
    | {"core": [["0", "0"]] * 2, "core_inverse": []},
    "blow-up": {"point": ["0", "0"], "weights": [1, 1], "radius": "1", "consequences": ["x", "y"]},
}


def origin_of_a_line(rule, on_leaf, **change):
    """x⁴ is critical on the whole line x = 0, which meets the leaf y = 0 once."""
    toy = Toy("x^4", invariants={"height": "y"}, leaf={"height": 0})
    region = toy.set("P", critical=True, on_leaf=on_leaf, box=[["-1", "1"]] * 2)
    witness = {"set": "P", **ON_THE_LEAF[rule], **change}
    if rule == "blow-up":
        witness["trees"] = [[[0, 0, 0, *signs]] for signs in ((-1, 0), (1, 0), (0, -1), (0, 1))]
    return region, toy.run(f"enclosures.{rule}", witness)


@pytest.mark.parametrize("rule", ON_THE_LEAF)
def test_a_consequence_of_the_leaf_serves_only_there(rule):
    region, located = origin_of_a_line(rule, True)
    assert located == Located(region, box((0, 0), (0, 0)))
    with refused("premises do not show"):
        origin_of_a_line(rule, False)


def test_each_weight_must_be_positive():
    with refused("must be positive"):
        origin_of_a_line("blow-up", True, weights=[1, 0])
