"""Statements close to the remarks, and false. The checker refuses each, with every true lemma at its disposal."""

import copy
import json

import pytest

from rigorflow import Undecided
from rigorflow.builder import Proof, eq, lt
from rigorflow.checker.core.limits import Refusal
from rigorflow.checker.present.verdict import check
from rigorflow.icl.quadratic import quadratic_of
from rigorflow.proofs import remark_4_3


@pytest.fixture(scope="module")
def sections(certificates):
    names = ("remark-5.4", "remark-4.3")
    return {name: json.loads((certificates / f"{name}.json").read_bytes())["sections"] for name in names}


def find(section, rule, **witness):
    steps = (step for step in section["steps"] if step["rule"] == f"dynamics.{rule}")
    return next(step for step in steps if witness.items() <= step["witness"].items())


def verdict_with(section, rule, witness, case=None):
    """Add one step that cites all that it may, and claim it."""
    section, steps = copy.deepcopy(section), section["steps"]
    cited = [index for index, step in enumerate(steps) if step.get("case") in (None, case)]
    step = {"rule": f"dynamics.{rule}", "from": cited, "witness": witness} | ({} if case is None else {"case": case})
    section |= {"steps": [*steps, step], "claims": [len(steps)]}
    return check(json.dumps({"format": "rigorflow-certificate", "version": 1, "sections": [section]}).encode())


def test_a_wall_slightly_above_the_saddles_level(sections):
    (section,) = sections["remark-5.4"]
    wall = find(section, "wall")["witness"]
    assert "is a wall" in verdict_with(section, "wall", wall).statements[0][-1]
    with pytest.raises(Refusal, match="the premises do not show"):
        verdict_with(section, "wall", wall | {"level": "-ρ + 1/1000000"})


def test_a_connection_to_a_minimum_that_is_no_neighbour(sections):
    (section,) = sections["remark-5.4"]
    joins = {"set": "B(++++)", "ends": ["A(+00+)", "A(0++0)"]}
    assert "Exactly two orbits leave" in verdict_with(section, "joins", joins).statements[0][-1]
    for ends in (["A(-00-)", "A(0++0)"], ["A(+00+)", "A(-00-)"]):
        with pytest.raises(Refusal, match="the premises do not show"):
            verdict_with(section, "joins", joins | {"ends": ends})


def test_an_orbit_from_a_saddle_to_the_origin_is_not_confused_with_its_reverse(sections):
    (section,) = sections["remark-5.4"]
    with pytest.raises(Refusal, match="the premises do not show"):
        verdict_with(section, "descent", {"source": "O", "target": "B(++++)"})


@pytest.mark.parametrize("uniform", ["gp", "m", "1/1000000000"])
def test_a_spectral_gap_uniform_in_kappa(sections, uniform):
    section = sections["remark-4.3"][0]
    gap = find(section, "gap")["witness"]
    assert "at most −gm" in verdict_with(section, "gap", gap).statements[0][-1]
    with pytest.raises(Refusal, match="the premises do not show"):
        verdict_with(section, "gap", gap | {"below": uniform})


@pytest.mark.parametrize(
    ("rule", "witness", "reason"),
    [
        ("avoided", {"on_leaf": True, "set": "O"}, "Regular about O is missing"),
        ("regular", {"set": "O"}, "the premises do not show"),
        ("thin", {"set": "O", "regular_point": "A(+)"}, "the premises do not show"),
        ("almost-all", {"on_leaf": True, "sets": ["A(+)", "A(-)"]}, "Null about O is missing"),
    ],
)
def test_null_in_every_leaf_for_one_dimension(sections, rule, witness, reason):
    section = sections["remark-4.3"][1]
    case = [entry["when"] for entry in section["cases"]].index(["kappa = 0"])
    with pytest.raises(Refusal, match=reason):
        verdict_with(section, rule, witness, case)


def test_the_prover_finds_no_proof_where_every_dimension_includes_the_first():
    q = quadratic_of(Proof("icl-simplified", set={"cov": "symbolic", "N": "symbolic", "kappa": "symbolic"}))
    sets, _ = remark_4_3.establish(q)
    proof, κ = q.proof, q.proof.leaf["kappa"]
    proof.apply("fibre", set=sets.origin, within=sets.b, using=q.consequences(q.U))
    with proof.assuming(eq(κ), kappa=0), pytest.raises(Undecided, match="thin"):
        proof.apply("thin", set=sets.origin, regular_point=sets.minima[1])
    with proof.assuming(lt(κ), kappa=-1), pytest.raises(Undecided, match="sphere"):
        remark_4_3.sphere_of_saddles(q, sets)
