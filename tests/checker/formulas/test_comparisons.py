"""The rules `formulas.loss-form` and `formulas.flow`, and the result that `compare` builds from them."""

import pytest

from rigorflow.checker.core.wording import plain
from tests.checker.support import checked, refused

HEADING = {"system": {"variables": ["x", "y"], "loss": "x^2*y"}, "parameters": {"c": "1"}}
COLUMN = {"formula": ["name", "u"], "definitions": [["u", ["matrix", "x", "y", 1]]]}


def flow(subject="x", formula="-2*x*y", factor="1"):
    subject = subject if isinstance(subject, dict) else {"formula": subject}
    return {"rule": "formulas.flow", "witness": {"subject": subject, "typed": {"formula": formula}, "factor": factor}}


def loss_form(formula, form="2*x^2*y + 1", factor="2", constant="1"):
    witness = {"form": form, "factor": factor, "constant": constant, "typed": {"formula": formula}}
    return {"rule": "formulas.loss-form", "witness": witness}


def verdict(*steps, **head):
    return checked(HEADING | {"steps": steps, "claims": list(range(len(steps)))}, **head)


TYPED_LOSS = ["+", ["*", "2", ["^", "x", 2], "y"], "1"]
BOTH = flow(COLUMN, ["-", ["*", "2", ["matrix", "2*x*y", "x^2", 1]]], "2")


def test_the_sentences():
    assert list(map(plain, verdict(loss_form(TYPED_LOSS), flow(), BOTH).claims(0))) == [
        "For all 𝐱: 2·L(𝐱) + 1 = 2·x²·y + 1.",
        "Along every orbit, dx/dt = −2·x·y.",
        "Along every orbit, 2·du/dt = −2·(2·x·y; x²), where u = (x; y). Here semicolons separate rows.",
    ]


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (flow(formula="2*x*y"), "not the factor times the velocity"),
        (flow("y"), "not the factor times the velocity"),
        (flow(formula="-2*c*x*y"), "not the factor times the velocity"),
        (flow(COLUMN, ["matrix", "-2*x*y", "x^2", 1]), "not the factor times the velocity"),
        (flow(COLUMN, ["matrix", "-2*x*y", "-x^2", 2]), "equal shapes"),
        (flow(formula="2*x*y", factor="-1"), "the premises do not show"),
        (flow(formula="0", factor="0"), "the premises do not show"),
        (flow(formula="-2*c*x*y", factor="c"), "the premises do not show"),
        (flow(formula="-2*x^3*y", factor="x^2"), "may not be used"),
        (flow("2*x"), "must be a variable"),
        (flow("c", "0"), "must be a variable"),
        (loss_form("x^2*y"), "the formula is not the form"),
        (loss_form(["matrix", TYPED_LOSS, "0", 1]), "must be a scalar"),
        (loss_form(TYPED_LOSS, constant="0"), "the premises do not show"),
        (loss_form("-x^2*y", "-x^2*y", "-1", "0"), "the premises do not show"),
    ],
)
def test_a_forgery(step, reason):
    with refused(reason):
        verdict(step)


def test_a_name_that_changes_its_meaning_changes_its_letter():
    other = {"formula": ["name", "u"], "definitions": [["u", "x"]]}
    assert plain(verdict(BOTH, flow(other)).claims(0)[1]) == "Along every orbit, du_0/dt = −2·x·y, where u_0 = x."


def test_the_result_of_a_flow_alone():
    result = verdict(BOTH, result="compare").result
    assert (result["typed_loss"], result["factor"], result["constant"]) == ("2*x^2*y", "2", "0")
    assert result["typed_flow"] == {"x": "-4*x*y", "y": "-2*x^2"}


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([flow()], "leaves out a variable"),
        ([flow(), flow("y", "-2*x^2", "2")], "one factor"),
        ([loss_form(TYPED_LOSS), flow(), flow("y", "-x^2")], "one factor"),
    ],
)
def test_a_result_that_the_claims_do_not_give(steps, reason):
    with refused(reason):
        verdict(*steps, result="compare")
