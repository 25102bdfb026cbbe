"""A mutated certificate is rejected or says something true. The long run is tests/fuzz/campaign.py."""

from dataclasses import replace
from fractions import Fraction

import pytest

from rigorflow.checker.core.context import Context
from rigorflow.checker.core.rules import Notation
from rigorflow.checker.dynamics.bounds import Converges
from rigorflow.checker.enclosures import points, spectra
from rigorflow.checker.enclosures.minima import NoSpuriousMinimum
from rigorflow.checker.tubes import tube
from tests.checker.support import Toy, atom, atom_list, poly
from tests.fuzz.campaign import FALSE, NAMES, REJECTED, original, outcome, outcomes
from tests.fuzz.mutants import mutant
from tests.fuzz.oracle import JUDGES, is_refuted, is_wrong_model, is_wrong_result


@pytest.mark.parametrize("name", NAMES)
def test_no_mutant_says_something_false(name):
    found = outcomes(name, 20)
    assert FALSE not in found and REJECTED in found


def moved(box, by=Fraction(1, 1000)):
    return tuple((low + by, high + by) for low, high in box)


def set_to(**values):
    return lambda fact, sets: replace(fact, **values)


def about(label, field="region"):
    return lambda fact, sets: replace(fact, **{field: sets[label]})


def without_last(fact, sets):
    return replace(fact, regions=fact.regions[:-1])


def only_from_the_origin(fact, sets):
    return replace(fact, runs=replace(fact.runs, radius=poly(0)))


# For each kind of fact, a seed and a change that makes its last fact of that kind false.
PLANTED = {
    "Clause": ("dynamics", set_to(then=atom_list("a > 5"))),
    "Invariant": ("icl-1d", set_to(function=poly("v^2 - U^2"))),
    "InvariantSurface": ("icl-simplified", set_to(surface=atom("v = 2*U"))),
    "Bounded": ("dynamics", set_to(offset=poly("a"))),
    "Converges": None,
    "Critical": ("critical-sphere", lambda fact, sets: replace(fact, region=replace(sets["B"], conditions=()))),
    "Regular": ("critical-sphere", about("B")),
    "Tangent": ("critical-leaf", lambda fact, sets: replace(fact, region=replace(fact.region, critical=False))),
    "Level": ("dynamics", set_to(value=poly("a^3 + 1"))),
    "Point": ("dynamics", about("A")),
    "Manifold": ("vectors", set_to(dimension=poly("d^2"))),
    "CriticalList": ("elimination", without_last),
    "PartialList": ("critical-undecided", set_to(undecided=())),
    "Partition": ("dynamics", without_last),
    "GlobalMinima": ("icl-simplified", set_to(regions=())),
    "Curvature": ("vectors", set_to(negative=poly(2))),
    "Eigenvalues": ("critical-sphere", set_to(product=poly(-16))),
    "Attracts": ("dynamics", about("O")),
    "NormallyHyperbolic": ("dynamics", about("A")),
    "Wall": ("dynamics", set_to(level=poly("a^2 + 1"))),
    "Ends": ("dynamics", about("A")),
    "Null": ("dynamics", about("A")),
    "AlmostAll": ("dynamics", without_last),
    "Crossing": ("dynamics", set_to(function=poly("x + 9"))),
    "Joins": ("dynamics", lambda fact, sets: replace(fact, ends=(sets["A"], sets["O"]))),
    "Separates": ("dynamics", lambda fact, sets: replace(fact, ends=(sets["A"], sets["O"]))),
    "NoOrbit": ("dynamics", lambda fact, sets: replace(fact, source=fact.target, target=fact.source)),
    "Located": ("critical-leaf", lambda fact, sets: replace(fact, box=moved(fact.box, Fraction(1, 10**8)))),
    "Enclosed": ("critical", lambda fact, sets: replace(fact, loss=moved([fact.loss])[0])),
    "Spectrum": ("critical", lambda fact, sets: replace(fact, intervals=moved(fact.intervals))),
    "SpectralRange": ("critical-sphere", set_to(positive=(9, 15))),
    "Confined": ("critical", set_to(radius=1)),
    "SameLoss": ("analyze-global", about("P3", "second")),
    "SpuriousMinimum": ("analyze-spurious", lambda fact, sets: replace(fact, region=fact.lower, lower=fact.region)),
    "NoSpuriousMinimum": None,
    "Reduced": ("elimination", set_to(denominator=poly("a^2 + 2*b^2"))),
    "Orbit": ("orbit-box", lambda fact, sets: replace(fact, state=moved(fact.state))),
    "Descends": ("descent", lambda fact, sets: replace(fact, drift=((fact.drift[0][0], poly(0)),))),
    "DescentAvoidsSaddles": ("descent", only_from_the_origin),
    "DescentMinimises": ("descent", only_from_the_origin),
    "DescentEnds": ("descent", about("B")),
    "DescentMisses": ("descent-spurious", only_from_the_origin),
    "Well": ("basins", about("M1")),
    "Basins": ("basins", lambda fact, sets: replace(fact, box=moved(fact.box), shares=((sets["M1"], 1),))),
}


def test_each_kind_of_fact_in_the_seeds_has_a_judge_that_is_tested():
    kinds = {type(step.fact).__name__ for name in NAMES for step in original(name).sections[0].steps}
    assert kinds == set(JUDGES) == {*PLANTED, Notation.__name__}


@pytest.mark.parametrize("kind", [kind for kind in PLANTED if PLANTED[kind]])
def test_the_oracle_tells_a_planted_falsehood_from_the_truth(kind):
    name, falsified = PLANTED[kind]
    (section,) = original(name).sections
    step = [step for step in section.steps if type(step.fact).__name__ == kind][-1]
    assert not is_refuted(section.context, step.fact, step.case)
    assert is_refuted(section.context, falsified(step.fact, section.context.regions), step.case)


@pytest.mark.parametrize(
    ("fact", "true", "false"),
    [(Converges(), "x^2", "-5*x^2"), (NoSpuriousMinimum(False), "x^4 - x^2", "x^4 - x^2 + x/10")],
)
def test_the_oracle_on_facts_about_the_whole_system(fact, true, false):
    assert not is_refuted(Toy(true, "x").context, fact) and is_refuted(Toy(false, "x").context, fact)


def test_the_oracle_on_models_and_results():
    system = {"model": {"name": "icl-simplified", "N": 1, "cov": [["1"]]}, "variables": ["U", "v"]}
    assert [is_wrong_model(system | {"loss": f"{k}/2*U^2*v^2 - U*v"}) for k in (3, 1)] == [False, True]
    context, result = original("critical").sections[0].context, original("critical").result
    changes = [result["points"], result["points"][1:], [point | {"kind": "minimum"} for point in result["points"]]]
    assert [is_wrong_result(context, "critical", result | {"points": each}) for each in changes] == [False, True, True]


@pytest.mark.parametrize(
    ("name", "owner", "function", "broken"),
    [
        ("dynamics", Context, "vanishes", lambda *_: True),
        ("critical", points, "within", lambda *_: True),
        ("elimination", spectra, "within", lambda *_: True),
        ("orbit-box", tube.Band, "error_about", lambda *_: Fraction(0)),
    ],
)
def test_the_campaign_finds_a_check_that_was_taken_out(name, owner, function, broken, monkeypatch):
    known = original(name)
    monkeypatch.setattr(owner, function, broken)
    assert any(outcome(mutant(name, number), known) == FALSE for number in range(400))
