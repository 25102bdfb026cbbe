"""Whole files that try to have something false accepted. Each docstring says why it is false."""

import pytest

from rigorflow.checker.dynamics.bounds import Converges
from rigorflow.checker.dynamics.hessians import Curvature
from tests.checker.forging import Forgery, from_steps
from tests.checker.support import Toy, expanded, poly, refused

PAIR = expanded("(x*y - 1)^2/2")
KAPPA = {"kappa": "x^2 - y^2"}
ORIGIN = [["0", "0"], ["0", "0"]]


def isolated(box, core, inverse, core_inverse, **more):
    witness = {"set": "P", "core": core, "inverse": inverse, "core_inverse": core_inverse}
    named = {"label": "P", "critical": True, "on_leaf": True, "box": box}
    return ("core.set", named), ("enclosures.krawczyk", witness | more)


@pytest.mark.parametrize("core", [ORIGIN, [["-1/1000", "1/1000"]] * 2])
def test_the_origin_on_a_leaf_that_misses_it(core):
    """It is a regular zero of ∇G for every κ."""
    inverse = [[-2, -1], [-1, 2]]
    steps = isolated([["-1/100", "1/100"]] * 2, core, inverse, [] if core == ORIGIN else inverse)
    with refused("not shown to lie on the leaf"):
        from_steps(PAIR, "x y", *steps, invariants=KAPPA, leaf={"kappa": "1"})


@pytest.mark.parametrize("inverse", [1, -1, 0, 10**9])
def test_three_points_as_one(inverse):
    with refused("fails on the box"):
        from_steps("x^4 - 2*x^2", "x", *isolated([["-2", "2"]], [["0", "0"]], [[inverse]], []))


def test_a_box_without_width_at_a_point_that_is_not_critical():
    with refused("fails on the box"):
        from_steps("x^2", "x", *isolated([["1", "1"]], [["1", "1"]], [], []))


def test_a_multiplier_that_brings_a_zero_of_its_own():
    """(2x − 1)·L′ vanishes at 1/2, and L′ does not."""
    steps = isolated([["-1", "1"]], [["1/2", "1/2"]], [[1]], [], replace={"x": ["2*x - 1"]})
    with refused("may be 0 on the core"):
        from_steps("x^2", "x", *steps)


def test_numbers_for_a_loss_with_a_parameter():
    """For a = 0 every point is critical."""
    with refused("without parameters"):
        from_steps("a*x^2", "x", *isolated([["-1", "1"]], [["0", "0"]], [[1]], []), parameters={"a": "1"})


def test_a_point_on_another_leaf():
    forgery = Forgery("critical-leaf")
    forgery.section["leaf"] = {"kappa": "1.000000000000001"}
    del forgery.steps[forgery.index("enclosures.confined")]
    with refused("fails on the core"):
        forgery.check()


def test_a_tiny_eigenvalue_as_zero():
    """The Hessian at the minimum has the eigenvalue 2·10⁻³⁰, which these vectors cannot tell from 0."""
    near = [["-1/10", "1/10"]] * 2
    steps = isolated(near, near, [[1, 0], [0, 1]], [[1, 0], [0, 1]])
    spectrum = {"set": "P", "eigenvalues": [["0", "0"], ["1", "3"]], "vectors": [[1000, 0], [0, 1000]]}
    with refused("not shown to hold its eigenvalue"):
        from_steps(f"x^2 + 1/{10**30}*y^2", "x y", *steps, ("enclosures.spectrum", spectrum))


def test_one_eigenvector_twice():
    """The saddle would be a minimum."""
    forgery = Forgery("critical")
    witness = forgery.witness("enclosures.spectrum", "P3")
    witness |= {"vectors": [witness["vectors"][1]] * 2, "eigenvalues": [["2", "3"]] * 2}
    with refused("not nearly orthogonal"):
        forgery.check()


def test_a_bound_on_the_leaf_for_the_whole_space():
    """The hyperbola xy = 1 is critical and not bounded."""
    forgery = Forgery("critical-leaf")
    box = [["-2", "2"]] * 2
    forgery.conclude("enclosures.cover", {"box": box, "undecided": [box], "tree": [{"in": 0}], "outside": "empty"})
    with refused("of the kind Confined"):
        forgery.check()


def test_a_list_of_the_leaf_for_the_whole_space():
    forgery = Forgery("critical-leaf")
    forgery.conclude("enclosures.restrict", {"sets": ["P1", "P2"]})
    with refused("of the kind CriticalList"):
        forgery.check()


def test_points_of_the_leaf_as_all_that_their_boxes_hold():
    forgery = Forgery("critical-leaf")
    box = forgery.witness("core.set", "P1")["box"]
    forgery.conclude("enclosures.cover", {"box": box, "sets": ["P1"], "tree": [{"in": 0}]})
    with refused("the critical points of this space"):
        forgery.check()


def test_a_list_of_a_box_for_the_whole_space():
    forgery = Forgery("critical")
    witness = {"box": forgery.witness("core.set", "P3")["box"], "sets": ["P3"], "tree": [{"in": 0}]}
    forgery.conclude("enclosures.cover", witness | {"outside": "empty"})
    with refused("not shown to hold every critical point"):
        forgery.check()


@pytest.mark.parametrize(("node", "reason"), [({"in": 0}, "not within the box"), ([0, 0], "do not exclude")])
def test_a_list_without_the_saddle(node, reason):
    forgery = Forgery("critical")
    witness = forgery.witness("enclosures.cover")
    witness["sets"].remove("P3")
    witness["tree"] = [node if old == {"in": 2} else old for old in witness["tree"]]
    with refused(reason):
        forgery.check()


def test_one_point_counted_twice():
    forgery = Forgery("critical")
    forgery.conclude("core.set", forgery.witness("core.set", "P1") | {"label": "P4"})
    forgery.conclude("enclosures.krawczyk", forgery.witness("enclosures.krawczyk", "P1") | {"set": "P4"})
    forgery.conclude("enclosures.cover", forgery.witness("enclosures.cover") | {"sets": ["P1", "P2", "P3", "P4"]})
    with refused("not shown to differ"):
        forgery.check()


def test_a_complete_result_that_leaves_out_a_listed_point():
    forgery = Forgery("critical")
    forgery.section["claims"].remove(forgery.index("enclosures.enclose", "P3"))
    with refused("not those of the list"):
        forgery.check()


def test_a_list_in_a_case_does_not_make_a_result_complete():
    forgery = Forgery("critical")
    forgery.section["cases"] = [{"when": ["1 > 0"]}]
    forgery.steps[forgery.index("enclosures.cover")]["case"] = 0
    assert forgery.check().result["complete"] is False


def test_a_minimum_as_degenerate_by_a_loose_spectrum():
    forgery = Forgery("critical")
    forgery.witness("enclosures.spectrum", "P1")["eigenvalues"][0][0] = "0"
    with refused("does not show its kind"):
        forgery.check()


def test_a_loose_range_is_not_called_sharp():
    forgery = Forgery("critical-sphere")
    forgery.witness("enclosures.spectral-range").update(slack="1000", positive=["1", "999"])
    (continuum,) = forgery.check().result["continua"]
    assert continuum["slack"] == "1000"


def test_an_empty_set_as_a_link_between_two_losses():
    """An empty set has every level. The minima at −1 and 2 have the losses −5 and −32."""
    toy = Toy("3*x^4 - 4*x^3 - 12*x^2", "x")
    sets = {"A": "x = -1", "O": "x = 0", "B": "x = 2", "E": "0 > 0"}
    for label, conditions in sets.items():
        toy.set(label, conditions)
    levels = [("E", "-32"), ("E", "-5"), ("A", "-5"), ("B", "-32"), ("O", "0")]
    facts = [toy.run("dynamics.level", {"set": label, "value": value}) for label, value in levels]
    facts += [toy.run("dynamics.critical", {"set": label}) for label in "AOB"]
    tree = {"if": "x = 0", "then": "O", "else": {"if": "x > 0", "then": "B", "else": "A"}}
    facts.append(toy.run("dynamics.critical-list", {"sets": ["A", "O", "B"], "tree": tree}, *facts))
    facts += Converges(), Curvature(toy.context.regions["O"], poly(0), poly(1))
    with refused("is not shown to have the loss of an earlier set"):
        toy.run("enclosures.no-spurious-minimum", {"sets": ["A", "E", "B"]}, *facts)


def test_a_mirror_that_does_not_keep_the_loss():
    forgery = Forgery("analyze-spurious")
    forgery.conclude("enclosures.mirror", {"from": "P1", "to": "P2", "map": ["-1/2*x"]})
    with refused("does not keep the loss"):
        forgery.check()


def test_no_spurious_minimum_by_leaving_it_out():
    forgery = Forgery("analyze-spurious")
    forgery.conclude("enclosures.no-spurious-minimum", {"sets": ["P1"]})
    with refused("the premises do not show this"):
        forgery.check()


def test_almost_all_reach_a_list_that_holds_a_saddle():
    """That is true, and says nothing about minima."""
    forgery = Forgery("analyze-global")
    forgery.witness("dynamics.almost-all")["sets"].append("P3")
    assert forgery.check().result["almost_all_reach_local_minimum"] is None
