"""Whole certificates: headings, citations, cases and claims."""

import pytest

from rigorflow.checker.core import layers, rules
from rigorflow.checker.core.step import rule
from rigorflow.checker.core.theorem import Theorem
from rigorflow.checker.dynamics import theorems
from rigorflow.checker.present.verdict import check
from tests.checker.support import checked, clause, encoded, refused

FALSE = "the premises do not show this"
SQUARE = {
    "rule": "core.refute",
    "witness": {"then": ["x^2 >= 0"], "strict": [0], "squares": [{"weight": "1", "square": "x"}]},
}
NAMING = {"rule": "core.set", "witness": {"label": "A"}}
BOUNDED = {"rule": "dynamics.bounded", "witness": {"power": 1, "offset": "0", "slope": "1"}}
SYSTEM = {"variables": ["x"], "loss": "x^2"}


def cut(then, *cited, **more):
    return {"rule": "core.cut", "from": cited, "witness": {"then": [then]}} | more


def section(*steps, **more):
    steps = steps or (SQUARE,)
    return {"system": SYSTEM, "steps": steps, "claims": [len(steps) - 1]} | more


def test_a_verdict():
    verdict = checked(section(BOUNDED, {"rule": "dynamics.converges", "from": [0], "witness": {}}), section())
    assert verdict.statements[0] == (
        "The state is 𝐱 = (x).",
        "The loss is L(𝐱) = x².",
        "Orbits solve d𝐱/dt = −∇L(𝐱), and the Hessian is +∂²L.",
        "Every orbit converges to one critical point.",
    )
    assert verdict.statements[1][3:] == ("For all 𝐱: x² ≥ 0.",)
    assert (verdict.name, verdict.command, verdict.result) == (None, None, None)
    assert verdict.theorems == (theorems.BOUNDED.name, theorems.LOJASIEWICZ.name)
    assert verdict.layers == ("core", "dynamics")
    assert checked(section()).layers == ("core",)
    last = verdict.sections[0].steps[1]
    assert (last.rule.name, last.premises, last.witness, last.case) == ("converges", (0,), {}, ())


@pytest.mark.parametrize(
    ("head", "reason"),
    [
        ({"format": "other"}, "not a rigorflow certificate"),
        ({"version": 2}, "reads format version 1, not 2"),
        ({"version": True}, "expected an integer"),
        ({"sections": []}, "the certificate claims nothing"),
        ({"verdict": "proved"}, "the key 'verdict' is unknown"),
        ({"name": "fermat"}, "holds no statement under the name 'fermat'"),
        ({"name": ""}, "holds no statement"),
        ({"result": "prove"}, "no command 'prove' has a result"),
        ({"result": "compare", "sections": [section(), section()]}, "exactly one section"),
        ({"sections": [section(), section(cut("x > 0"))]}, f"section 2 of 2: step 0, rule 'core.cut': {FALSE}"),
    ],
)
def test_a_bad_head(head, reason):
    with refused(reason):
        checked(section(), **head)


def test_every_truncation_is_refused():
    data = encoded(section())
    for length in range(len(data)):
        with refused("truncated"):
            check(data[:length])


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (section(cut("x > 0", 0)), "the index 0 is not one of the 0"),
        (section(cut("x > 0", 1), cut("x > 0", 0)), "the index 1 is not one of the 0"),
        (section(SQUARE, cut("x^2 >= 0", -1)), "the index -1"),
        (section(SQUARE, cut("x^2 >= 0")), FALSE),
        (section(cut("x > 0"), SQUARE), FALSE),
        (section(SQUARE | {"note": ""}), "step 0, rule 'core.refute': the key 'note' is unknown"),
        (section(SQUARE | {"case": 0}), "the index 0"),
        (section(SQUARE, claims=[]), "the section claims nothing"),
        (section(SQUARE, claims=[1]), "the index 1"),
        (section(SQUARE, claims=[0, 0]), "a step is claimed twice"),
        (section(SQUARE, NAMING, claims=[0, 1]), "notation is not a claim"),
        (section(title="Theorem"), "the key 'title' is unknown"),
        *(
            (section(SQUARE | {"rule": name}), f"step 0: the rule '{name}' is unknown")
            for name in ("refute", "core.axiom", "os.system", "icl.derive", "dynamics.refute", "core.x.refute")
        ),
    ],
)
def test_a_bad_derivation(bad, reason):
    with refused(reason):
        checked(bad)


def test_nothing_passes_from_one_section_to_the_next():
    with refused("section 2 of 2: step 0, rule 'core.cut': in 'from'"):
        checked(section(), section(cut("x^2 >= 0", 0)))
    with refused("no set has the label 'A'"):
        checked(section(NAMING, SQUARE), section({"rule": "dynamics.critical", "witness": {"set": "A"}}))


def with_cases(*steps):
    whens = (["a > 0"], ["a > 0", "a - 1 > 0"], ["a + 1 > 0"])
    return checked(section(*steps, parameters={"a": "0"}, cases=[{"when": w, "sample": {"a": "2"}} for w in whens]))


def test_a_fact_keeps_its_case():
    verdict = with_cases(cut("a > 0", case=0), cut("a >= 0", 0, case=1))
    assert verdict.statements[0][-1] == "If a > 0 and a > 1: It holds that a ≥ 0."
    assert not list(verdict.sections[0].claimed(object))
    assert with_cases(SQUARE, cut("x^2 >= 0", 0, case=0), cut("x^2 >= 0", 1, case=0)).statements
    plain = with_cases(SQUARE).sections[0]
    assert (list(plain.claimed(object)), list(plain.claimed(int))) == ([plain.steps[0].fact], [])


@pytest.mark.parametrize(("proved", "used"), [(0, {}), (0, {"case": 2}), (1, {"case": 0})])
def test_a_fact_does_not_leave_its_case(proved, used):
    with refused("a premise holds only in another case"):
        with_cases(SQUARE, cut("a > 0", case=proved), cut("a > 0", 0, 1, **used))


A = {"parameters": {"a": "1"}}


@pytest.mark.parametrize(
    ("heading", "reason"),
    [
        (A | {"domain": ["a > 0", "-a > 0"]}, "the sample is not in the domain"),
        (A | {"domain": ["x > 0"]}, "'x' may not be used here"),
        (A | {"domain": ["a > 0", "1 > 0"]}, "names no parameter"),
        (A | {"cases": [{"when": ["a^2 + 1 = 0"], "sample": {"a": "0"}}]}, "the sample is not in the domain"),
        (A | {"domain": ["a > 0"], "cases": [{"when": ["a = 0"], "sample": {"a": "0"}}]}, "not in the domain"),
        (A | {"cases": [{"when": ["x > 0"], "sample": {"a": "0"}}]}, "'x' may not be used here"),
        (A | {"cases": [{"when": []}]}, "a sample of every parameter"),
        (A | {"cases": [{"sample": {"a": "0"}, "name": ""}]}, "the key 'name' is unknown"),
        (A | {"reciprocals": {"b": "a"}}, "does not say that a divisor is ≠ 0"),
        (A | {"reciprocals": {"b": "a"}, "domain": ["a >= 0"]}, "does not say that a divisor is ≠ 0"),
        (A | {"reciprocals": {"b": "b"}}, "'b' may not be used here"),
        (A | {"reciprocals": {"x": "a"}, "domain": ["a > 0"]}, "'x' is already in use"),
        (A | {"unknowns": ["a"]}, "'a' is already in use"),
        (A | {"system": SYSTEM | {"invariants": {"a": "1"}}}, "'a' is already in use"),
        (A | {"system": SYSTEM | {"invariants": {"a": "1"}}, "leaf": {"a": "2*a"}}, "'a' is already in use"),
        ({"parameters": {"x": "1"}}, "'x' is already in use"),
        ({"unknowns": ["x"]}, "'x' is already in use"),
        ({"unknowns": ["o", "ο"]}, "is already in use"),
        ({"leaf": {"k": "1"}}, "not an invariant"),
        ({"system": SYSTEM | {"invariants": {"k": "1"}}, "leaf": {"k": "x"}}, "'x' may not be used here"),
        ({"system": SYSTEM | {"invariants": {"k": "x"}}}, "'k' is not constant on orbits"),
        ({"system": SYSTEM | {"variables": ["x", "x"]}}, "'x' is already in use"),
        ({"system": {"loss": "1"}}, "a system has from 1 to"),
        ({"system": SYSTEM | {"title": "icl-1d"}}, "the key 'title' is unknown"),
        ({"system": SYSTEM | {"loss": "s"}, "unknowns": ["s"]}, "'s' may not be used here"),
    ],
)
def test_a_bad_heading(heading, reason):
    with refused(reason):
        checked(section(**heading))


def test_a_loss_may_divide_by_a_parameter_that_is_not_zero():
    system = {"variables": ["x", "y"], "loss": "b*x*y", "invariants": {"k": "a*b*x^2 - y^2"}}
    verdict = checked(section(system=system, **A, domain=["a + 1 > 0", "a > 0"], reciprocals={"b": "a"}))
    assert "Let b = 1/a." in verdict.statements[0]
    with refused(FALSE):
        checked(section(cut("b > 0"), **A, domain=["a != 0"], reciprocals={"b": "a"}))


def test_a_rule_is_handed_the_callers_way_to_map(monkeypatch):
    def mapper(function, tasks):
        return [f"{function(task)} elsewhere" for task in tasks]

    @rule("probe", Theorem("a theorem", "theorem"))
    def probe(step):
        answers.extend(step.map(str, [1]))
        return clause("", "1 > 0")

    answers = []
    monkeypatch.setattr(rules, "RULES", (probe,))
    verdict = check(encoded(section({"rule": "core.probe", "witness": {}})), mapper)
    assert (answers, verdict.theorems) == (["1 elsewhere"], ("a theorem",))


def test_a_result_is_rebuilt_from_the_facts():
    system = {"variables": ["x"], "loss": "1/2*b*x"}
    step = {"rule": "core.loss-form", "witness": {"form": "b*x", "factor": "2", "constant": "0"}}
    verdict = checked(section(step, system=system, **A, domain=["a > 0"], reciprocals={"b": "a"}), result="compare")
    assert (verdict.command, verdict.result["loss"], verdict.result["factor"]) == ("compare", "1/2*x/a", "2")


def test_a_copy_without_a_layer_says_so(monkeypatch):
    monkeypatch.setitem(layers.LAYERS, "absent", ("core",))
    with refused("lacks the layer 'absent'"):
        checked(section(SQUARE | {"rule": "absent.rule"}))
