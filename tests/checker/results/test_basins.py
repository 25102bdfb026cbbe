"""What the name of an attractor needs."""

from fractions import Fraction

import pytest

from rigorflow.checker.dynamics.sets import Point
from rigorflow.checker.dynamics.walls import Ends
from rigorflow.checker.present.results.basins import result
from rigorflow.checker.tubes.basins import Basins, Well
from tests.checker.results.support import box, built_in, claiming
from tests.checker.support import Toy, refused


def attractors(toy, region, *facts, in_a_case=()):
    starts = box((0, 1), (0, 1), *[(0, 0)] * (len(toy.context.system.variables) - 2))
    basins = Basins(starts, (0, 1), ((starts[:2], region),), ((region, Fraction(1)),), True)
    return result(claiming(toy, basins, *facts, in_a_case=in_a_case))["attractors"]


def test_without_invariants_an_m_needs_its_well():
    toy = Toy("(x^2 - 1)^2 + y^2")
    region = toy.set("M1", critical=True, box=[["-2", "2"], ["0", "0"]])
    well = Well(False, (), region, Fraction(1))
    assert attractors(toy, region, well) == {"M1": {"share": "1", "box": [["-2", "2"], ["0", "0"]]}}
    for facts in ([], [Point(region, None), Ends(False, (), region)], [well]):
        with refused("M1 is not shown to be one strict local minimum"):
            attractors(toy, region, *facts, in_a_case=[well])


def test_with_invariants_an_m_may_be_reached_only_in_traps():
    toy = Toy("(x*y - 1)^2", invariants={"k": "x^2 - y^2"})
    region = toy.set("M1", critical=True, box=[["0", "2"], ["0", "2"]])
    assert list(attractors(toy, region)) == ["M1"]
    with refused("the limits in M1 are not shown to be strict local minima"):
        attractors(toy, region, Ends(False, (), region))


def test_an_a_must_be_one_point():
    toy = built_in("icl-1d")
    region = toy.set("A(+00+)")
    assert attractors(toy, region, Point(region, None)) == {"A(+00+)": {"share": "1", "box": None}}
    with refused("is not shown to be one point of each leaf"):
        attractors(toy, region)


@pytest.mark.parametrize(("system", "label"), [(None, "A(+)"), (None, "O"), (None, "M"), ("icl-1d", "A(++++)")])
def test_no_other_label_names_an_attractor(system, label):
    toy = built_in(system) if system else Toy("x^2")
    region = toy.set(label)
    with refused("a limit is named M and a number"):
        attractors(toy, region, Point(region, None), Well(False, (), region, Fraction(1)))
