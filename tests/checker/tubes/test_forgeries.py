"""Whole files that try to have a false orbit or a false basin accepted. Each docstring says why it is false."""

from fractions import Fraction

import pytest

from rigorflow.checker.core.limits import Refusal
from tests.checker.forging import Forgery, from_steps
from tests.checker.support import expanded, refused

WELLS = expanded("(x^2 - 1)^2")
BITS = 16


def curve(*coefficients):
    return " ".join(f"{round(Fraction(value) * 2**BITS):x}" for value in coefficients)


def piece(coordinates, radius, rate, length=None):
    return {"bits": BITS, "curve": coordinates, "radius": radius, "rate": rate} | ({"length": length} if length else {})


def orbit(start, *pieces, until=None, trap=None, **more):
    tube = {"degree": 0, "directions": 0, "pieces": pieces} | ({"trap": trap} if trap else {})
    witness = {"from": start, "digits": 3, "places": 3, "weight": "0", "cover": [tube]}
    return "tubes.orbit", witness | ({"until": until} if until else {}) | more


def test_an_orbit_that_blows_up_outside_a_contracting_tube():
    """The error bound at the end is 2·exp(−2.5) < 1/2, but the start is not in the tube."""
    with refused("not inside the piece at its start"):
        from_steps("1/2*x^2 - 1/4*x^4", "x", orbit(["2"], piece([curve(0)], "1/2", "-1/5", "10"), until="10"))


def test_a_rate_that_holds_on_the_curve_alone():
    """From 11/10 the orbit blows up, though −L″(0) = −1."""
    with refused("does not bound the Hessian"):
        from_steps("1/2*x^2 - 1/4*x^4", "x", orbit(["1.1"], piece([curve(0)], "2", "-9/10", "10"), until="10"))


def test_a_curve_that_runs_at_twice_the_speed():
    true, false = ([curve(speed / 2, speed / 2)] for speed in (1, 2))
    verdict = from_steps("-x", "x", orbit(["0"], piece(true, "1/100", "1/1000", "1"), until="1"), result="orbit")
    assert verdict.result["state"] == [["0.9999", "1.0001"]]
    with refused("the defect may carry"):
        from_steps("-x", "x", orbit(["0"], piece(false, "1/100", "1/1000", "1"), until="1"))


def test_a_jump_is_carried_to_the_end():
    """The orbit stays at 0, so a wide second piece about 1 must not give a state near 1."""
    pieces = piece([curve(0)], "1/100", "1/1000", "1"), piece([curve(1)], "2", "1/1000", "1")
    ((low, _),) = from_steps("0", "x", orbit(["0"], *pieces, until="2"), result="orbit").result["state"]
    assert Fraction(low) <= 0


def test_a_bound_holds_an_excursion_between_samples():
    """The curve 1 − s² leaves the hull of its ends."""
    pieces = [piece([curve(1, 0, -1)], "9", "1/1000", "1")]
    ((low, high),) = from_steps("0", "x", orbit(["0"], *pieces, until="1"), result="orbit").result["bound"]
    assert Fraction(low) <= 0 and Fraction(high) >= 1


def test_a_piece_that_runs_backward_to_shrink_the_error():
    pieces = piece([curve(0)], "9", "2", "-5"), piece([curve(0)], "9", "2", "6")
    with refused("a length must be positive"):
        from_steps("-1/2*x^2", "x", orbit(["1"], *pieces, until="1"))


def test_a_later_time_for_the_same_state():
    forgery = Forgery("orbit-box")
    forgery.witness("tubes.orbit")["until"] = "2"
    with refused("do not add up"):
        forgery.check()


@pytest.mark.parametrize("change", [{"radius": "1/50"}, {"from": ["1", "0.501"]}, {"radius": "0"}])
def test_other_starts_for_the_same_tube(change):
    forgery = Forgery("orbit-box")
    forgery.witness("tubes.orbit").update(change)
    with pytest.raises(Refusal, match=r"not inside the piece at its start|one part for each monomial"):
        forgery.check()


def test_half_of_the_box_without_a_tube():
    forgery = Forgery("orbit-box")
    witness = forgery.witness("tubes.orbit")
    witness |= {"from": ["1.01", "0.5"], "cover": [0, *witness["cover"], None]}
    with refused("a cell has no tube"):
        forgery.check()


def test_the_trap_of_the_other_well():
    """L is as low at −1 as at 1."""
    with refused("not inside the piece at its start"):
        from_steps(WELLS, "x", orbit(["-1"], trap=piece([curve(1)], "1/10", "-1")))


@pytest.mark.parametrize(("rate", "reason"), [("-1", "does not bound the Hessian"), ("5", "must be negative")])
def test_a_trap_about_a_maximum(rate, reason):
    with refused(reason):
        from_steps(WELLS, "x", orbit(["1/100"], trap=piece([curve(0)], "1/10", rate)))


def test_a_trap_without_a_minimum():
    """The loss is convex about 2, and the orbit leaves."""
    with refused("the defect may carry"):
        from_steps(WELLS, "x", orbit(["2"], trap=piece([curve(2)], "1/10", "-30")))


def test_a_trap_that_moves_with_the_orbit():
    """The curve u = s solves the flow of L = −2x + εx² nearly, so its defect is small."""
    with refused("may not depend on time"):
        from_steps("1/1000*x^2 - 2*x", "x", orbit(["-1"], trap=piece([curve(0, 1)], "9", "-1/1000")))


def test_the_minimum_of_a_neighbouring_leaf():
    """From (1.01, 1) the orbit keeps x² − y² ≠ 0, so its limit is not (1, 1), though the trap is about that point."""
    step = orbit(["1.01", "1"], trap=piece([curve(1), curve(1)], "1/25", "-1"), weight="1/4")
    verdict = from_steps(expanded("(x*y - 1)^2/2"), "x y", step, invariants={"k": "x^2 - y^2"}, result="orbit")
    (x_low, x_high), (y_low, y_high) = (map(Fraction, side) for side in verdict.result["limit"]["box"])
    # x² = (κ + √(κ² + 4))/2, and y = 1/x.
    assert x_low < Fraction("1.005037") < x_high and y_low < Fraction("0.994988") < y_high


def test_a_function_that_is_not_invariant_as_the_penalty():
    with refused("not constant on orbits"):
        from_steps("x^2", "x", orbit(["1"], trap=piece([curve(1)], "1", "-1"), weight="9999"), invariants={"k": "x"})


@pytest.mark.parametrize(
    "heading",
    [{"leaf": {"kappa": "1"}}, {"leaf": {"kappa": "kappa"}, "parameters": {"kappa": "1"}, "domain": ["kappa > 0"]}],
)
def test_facts_about_some_leaves_for_starts_on_others(heading):
    forgery = Forgery("orbit-box")
    forgery.section.update(heading)
    with refused("must be the values of the leaf"):
        forgery.check()


def test_facts_of_a_case_for_starts_outside_it():
    forgery = Forgery("orbit-box")
    forgery.section |= {"leaf": {"kappa": "kappa"}, "parameters": {"kappa": "1"}}
    forgery.section["cases"] = [{"when": ["-kappa > 0"], "sample": {"kappa": "-1"}}]
    forgery.steps[0]["case"] = 0
    with refused("not in a case"):
        forgery.check()


def tubes_of(forgery):
    return [entry for entry in forgery.witness("tubes.basins")["cover"] if isinstance(entry, dict)]


def test_a_cell_with_the_other_limit():
    forgery = Forgery("basins")
    tubes_of(forgery)[0]["set"] = "M2"
    with refused("does not end where"):
        forgery.check()


def test_a_larger_share_by_leaving_out_undecided_cells():
    forgery = Forgery("basins")
    forgery.witness("tubes.basins")["cover"].remove(None)
    with pytest.raises(Refusal):
        forgery.check()


def test_a_well_whose_box_holds_both_minima():
    forgery = Forgery("basins")
    forgery.witness("core.set", "M1")["box"] = [["-2", "2"]] * 2
    with refused("not inside the trap"):
        forgery.check()


def all_of_a_plane(label):
    tube = {"degree": 0, "directions": 0, "set": label}
    plane = {"box": [["-2", "2"]] * 2, "plane": ["x", "y"], "weight": "0", "finished": True, "cover": [tube]}
    square = {"then": ["x^4 - 3*x^2 + 3 >= 0"], "strict": [0]}
    square["squares"] = [{"weight": "1", "square": "x^2 - 3/2"}, {"weight": "3/4", "square": "1"}]
    return from_steps(
        expanded("(x^2 - 1)^2 + y^2"),
        "x y",
        ("core.refute", square),
        ("dynamics.bounded", {"power": 1, "offset": "2", "slope": "1"}),
        ("dynamics.converges", {}),
        ("core.set", {"label": label, "critical": True}),
        ("dynamics.critical", {"set": label}),
        ("dynamics.critical-list", {"sets": [label], "tree": label}),
        ("dynamics.limit", {"set": label}),
        ("tubes.basins", plane),
        result="basins",
    )


def test_a_name_with_signs_that_its_set_lacks():
    with refused("the premises do not show this"):
        all_of_a_plane("A(+0)")


def test_all_critical_points_as_one_attractor():
    """Every orbit does converge to a point of this set, but a result would say that the plane is one basin."""
    with refused("M1 is not shown to be one strict local minimum"):
        all_of_a_plane("M1")
