import json

import pytest
import sympy

import rigorflow

TYPED = "((N+2)/N*((v*U)^2 + (z*Z)^2) + (3*N+6)/N*(v*Z)^2 + ((N+8)/N + 15/N^2)*(z*U)^2)/2"
TYPED += " + (2*N+7)/N*v*U*z*Z - v*U - z*Z"
N = sympy.Symbol("N")


def typed(formula=TYPED, **tables):
    return {"variables": ["Z", "v", "U", "z"], "loss": formula, "symbols": {"N": ">= 1"}} | tables


@pytest.fixture
def file(tmp_path):
    def save(formula):
        path = tmp_path / "paper.toml"
        path.write_text(f'variables = ["v", "z", "U", "Z"]\nloss = "{formula}"\n[symbols]\nN = "> 0"')
        return path

    return save


def test_the_certificate_gives_the_same_result(command, file, tmp_path):
    out = tmp_path / "same.json"
    outcome = command("compare", "icl-1d", file(f"({TYPED})/2 + 1/4"), "--out", out, "--json")
    assert (outcome.code, outcome.json["factor"], outcome.json["differences"]) == (0, "1/2", [])
    (checked,) = command("verify", out, "--json").json["certificates"]
    assert checked["result"] == outcome.json
    assert "the context length N = 1/n" in checked["statements"][0]

    forged = json.loads(out.read_text("utf-8"))
    forged["sections"][0]["steps"][-1]["witness"]["factor"] = "1"
    out.write_text(json.dumps(forged))
    assert command("verify", out).code == 1


def test_a_typo_that_vanishes_at_one(command, file, tmp_path):
    path, out = file(TYPED.replace("15/N^2", "15/N")), tmp_path / "none.json"
    outcome = command("compare", "icl-1d", path, "--out", out, "--json")
    assert (outcome.code, outcome.json["status"], outcome.json["factor"]) == (1, "rejected", None)
    expected = {"term": "U^2*z^2", "file": "(N + 23)/(2*N)", "expected": "(N^2 + 8*N + 15)/(2*N^2)"}
    assert outcome.json["differences"] == [expected]
    assert not out.exists()
    assert "U²·z²" in command("compare", "icl-1d", path).out
    assert command("compare", "icl-1d", path, "--set", "N=1").code == 0
    assert command("compare", "icl-1d", path, "--set", "N=2").code == 1


@pytest.mark.parametrize("factor", ["N^2", "1/N", "N/(N + 1)", "(2*N - 1)/(N^2 + N - 1)", "N + 3"])
def test_the_factor_may_depend_on_the_length(factor):
    result = rigorflow.compare("icl-1d", typed(f"({factor})*({TYPED}) + 1/(N + 5)"))
    assert sympy.simplify(sympy.sympify(f"{result.factor} - ({factor})", {"N": N})) == 0


def test_the_factor_may_be_a_symbol():
    assert rigorflow.compare("icl-1d", typed(f"({TYPED})/b", symbols={"b": "> 0"})).factor == "1/b"


@pytest.mark.parametrize("factor", ["-1", "0", "N - 1", "N - 2", "2 - N", "b"])
def test_the_factor_must_be_positive_for_every_length(factor):
    result = rigorflow.compare("icl-1d", typed(f"({factor})*({TYPED})", symbols={"b": "real"}))
    assert (result.status, result.factor, result.certificate) == (
        "undecided" if factor == "b" else "rejected",
        None,
        None,
    )


def test_only_the_wrong_terms_are_named_whatever_the_factor():
    result = rigorflow.compare("icl-1d", typed(f"({TYPED} + z*Z + U^3 + (z*U)^2)/4"))
    assert {difference.term for difference in result.differences} == {"z*Z", "U^3", "U^2*z^2"}
    assert "times 1/4" in result.reason


def test_a_default_for_the_length_does_not_hide_a_typo():
    wrong = typed(TYPED.replace("15/N^2", "15"), symbols={}, parameters={"N": 1})
    assert rigorflow.compare("icl-1d", wrong).status == "rejected"


def test_a_loss_for_one_length_gets_a_hint():
    fixed = typed(TYPED.replace("N", "3"), symbols={})
    assert "--set N=" in rigorflow.compare("icl-1d", fixed).reason
    assert rigorflow.compare("icl-1d", fixed, set={"N": 3}).factor == "1"


def test_a_symbolic_covariance_and_a_sympy_expression():
    U, v, λ = sympy.symbols("U v λ")
    loss = (1 + 2 / N) * λ**3 * (v * U) ** 2 / 2 - λ**2 * v * U
    assert rigorflow.compare("icl-simplified", loss, set={"cov": "λ"}).factor == "1"


def test_two_loss_files():
    def loss(formula):
        return {"variables": ["x", "y"], "loss": formula, "symbols": {"b": "> 0"}}

    assert rigorflow.compare(loss("(x*y - 1)^2/b"), loss("x^2*y^2 - 2*x*y")).factor == "b"
    assert rigorflow.compare(loss("(b + 1)*x*y"), loss("x*y")).factor == "1/(b + 1)"


@pytest.mark.parametrize(
    ("description", "settings", "cause"),
    [
        (typed("u", variables=["u"]), {}, "no variable 'u'; its variables are U, z, Z, v"),
        (typed("U*v", variables=["U"], parameters={"v": 1}), {}, "'v' is a variable of the system"),
        (typed("n*U", symbols={"n": "> 0"}), {}, 'n = "1/N"'),
        (typed("U/(N - 2)"), {}, "division by 'N - 2'"),
        (typed(), {"M": 1}, "'M'"),
    ],
)
def test_bad_input(description, settings, cause):
    with pytest.raises(rigorflow.InputError, match=cause):
        rigorflow.compare("icl-1d", description, set=settings)
