from dataclasses import replace
from fractions import Fraction as F

import pytest

from rigorflow.checker.core.section import Derived, Section
from rigorflow.checker.dynamics.sets import Critical, CriticalList, Level, Manifold, Regular
from rigorflow.checker.dynamics.stability import NormallyHyperbolic
from rigorflow.checker.enclosures.continua import SpectralRange
from rigorflow.checker.enclosures.lists import PartialList
from rigorflow.checker.enclosures.points import Enclosed, Located
from rigorflow.checker.enclosures.spectra import Spectrum
from rigorflow.checker.present.results.critical import result
from tests.checker.support import Toy, atom, poly, refused

UP, DOWN, ZERO, UNKNOWN = (1, 2), (-2, -1), (0, 0), (-1, 1)
ORIGIN = (ZERO, ZERO)


def box(*sides):
    return tuple((F(low), F(high)) for low, high in sides)


def rebuilt(toy, *facts, in_a_case=()):
    steps = [Derived(fact, (atom("1 = 1"),) * (fact in in_a_case), None, (), {}) for fact in facts]
    return result(Section(toy.context, tuple(steps), tuple(steps)))


def point(region, spectrum=(UP, UP), at=ORIGIN):
    enclosed = Enclosed(region, box(*at), (F(2, 3), F(1)))
    return [Located(region, box(*at)), Critical(region), enclosed, Spectrum(region, box(*spectrum))]


def network(level=0):
    return Toy("(x*y - 1)^2", invariants={"k": "x^2 - y^2"}, leaf={"k": level})


def test_the_whole_object():
    toy = Toy("x^2 + y^2")
    region = toy.set("P")
    assert rebuilt(toy, *point(region), CriticalList(False, (region,), box(("-1/3", 1), (0, 1)))) == {
        "status": "proved",
        "variables": ["x", "y"],
        "loss": "x^2 + y^2",
        "leaf": {},
        "within": [["-1/3", "1"], ["0", "1"]],
        "complete": True,
        "points": [
            {
                "label": "P",
                "box": [["0", "0"]] * 2,
                "loss": ["0." + "6" * 20, "1"],
                "spectrum": [["1", "2"]] * 2,
                "kind": "minimum",
            }
        ],
        "continua": [],
        "undecided": [],
    }


@pytest.mark.parametrize(
    ("spectrum", "whole", "on_leaf"),
    [
        ((DOWN, DOWN), "maximum", None),
        ((DOWN, UP), "saddle", None),
        ((ZERO, UP), "degenerate", "minimum"),
        ((DOWN, ZERO), "degenerate", "maximum"),
        ((ZERO, ZERO), "degenerate", "degenerate"),
    ],
)
def test_kinds(spectrum, whole, on_leaf):
    toy = network()
    region = toy.set("P")
    assert rebuilt(toy, *point(region, spectrum))["points"][0]["kind"] == whole
    if on_leaf:
        assert rebuilt(toy, *point(region, spectrum, (UP, UP)), Regular(region))["points"][0]["kind"] == on_leaf


def test_an_enclosure_that_holds_zero_shows_no_kind():
    toy = network()
    region = toy.set("P")
    for facts in (point(region, (UNKNOWN, UP)), [*point(region, (ZERO, UNKNOWN)), Regular(region)]):
        with refused("does not show its kind"):
            rebuilt(toy, *facts)


@pytest.mark.parametrize(("level", "at"), [(1, ORIGIN), (0, ((1, 1), (1, 1))), (0, (UNKNOWN, UNKNOWN))])
def test_a_point_must_be_shown_on_the_leaf_and_regular_or_singular(level, at):
    toy = network(level)
    with refused("neither a regular nor a singular"):
        rebuilt(toy, *point(toy.set("P"), at=at))


def test_what_is_described_must_be_what_is_listed():
    toy = Toy("x^2 + y^2")
    p, q = toy.set("P"), toy.set("Q")
    for facts, reason in (
        ([*point(p), CriticalList(False, (p, q))], "not those of the list"),
        ([*point(p), *point(q), CriticalList(False, (p,))], "not those of the list"),
        ([*point(p), *point(p), CriticalList(False, (p,))], "described twice"),
        ([*point(p), *point(q)], "not shown to differ"),
        ([*point(p), CriticalList(False, (p,), box(UP, UP))], "not shown to lie in the box"),
        ([CriticalList(False, ()), CriticalList(False, (), box(UP, UP))], "expected one list"),
        ([fact for fact in point(p) if fact != Critical(p)], "the kind Critical about P"),
    ):
        with refused(reason):
            rebuilt(toy, *facts)
    with refused("the kind Critical about P"):
        rebuilt(toy, *point(p), in_a_case=[Critical(p)])
    with refused("expected one list, of the leaf"):
        rebuilt(network(), CriticalList(False, ()))
    with refused("without parameters"):
        rebuilt(Toy("a*x", parameters={"a": 1}), CriticalList(False, ()))


def test_undecided_results_say_why():
    plain, partial = Toy("x^2"), PartialList(False, (), None, (box(UP, DOWN),), False)
    found = rebuilt(plain, partial)
    assert (found["status"], found["complete"], found["within"]) == ("undecided", False, None)
    assert found["undecided"] == [[["1", "2"], ["-2", "-1"]]]
    assert found["reason"].startswith("1 box is undecided") and "--time-limit" in found["reason"]
    assert rebuilt(plain, replace(partial, undecided=partial.undecided * 2))["reason"].startswith("2 boxes are")
    assert rebuilt(plain, replace(partial, undecided=(), unbounded=True))["reason"].endswith("choose one with --box")
    assert rebuilt(plain, *point(plain.set("P")))["reason"] == "no list of critical points was shown to be complete"
    reason = rebuilt(Toy("x^2", invariants={"k": "y"}), partial)["reason"]
    assert reason.endswith("keeps k = y invariant, so pick a leaf with --set k=VALUE")


def test_a_continuum():
    toy = network("-1/2")
    region = toy.set("B")
    manifold, level = NormallyHyperbolic(True, region, poly(3), poly(1), poly(1)), Level(region, poly("1/2"))
    shape = [Manifold(region, "sphere", poly(3)), CriticalList(True, (region,))]
    sharp = SpectralRange(region, *box(DOWN), 0, *box(UP), F(1))
    found = rebuilt(toy, *shape, manifold, level, sharp)
    expected = {"label": "B", "dimension": 3, "loss": ["0.5", "0.5"], "normally_hyperbolic": True}
    expected |= {"spectrum": [["-2", "-1"], ["1", "2"]]}
    assert (found["leaf"], found["continua"]) == ({"k": "-1/2"}, [expected | {"slack": "1"}])
    found = rebuilt(toy, *shape, manifold, level, Spectrum(region, box(DOWN, UP)))
    assert found["continua"] == [expected | {"slack": None}]
    with refused("normally hyperbolic in this space"):
        rebuilt(toy, *shape, replace(manifold, on_leaf=False), level, sharp)
    with refused("is not a number"):
        rebuilt(toy, *shape, manifold, Level(region, poly("s")), sharp)
