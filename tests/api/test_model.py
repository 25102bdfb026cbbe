import shutil
import subprocess

import pytest
import sympy

import rigorflow

N, U, z, Z, v = sympy.symbols("N U z Z v")
α, β, γ, δ = (N + 2) / N, (3 * N + 6) / N, (2 * N + 7) / N, (N + 8) / N + 15 / N**2
CLOSED_FORM = (α * (v * U) ** 2 + α * (z * Z) ** 2 + β * (v * Z) ** 2 + δ * (z * U) ** 2) / 2
CLOSED_FORM += γ * v * U * z * Z - v * U - z * Z


def read(formula):
    return sympy.parse_expr(formula.replace("^", "**"), {"N": N})


def test_the_loss_and_the_flow_for_every_length(command):
    answer = command("model", "icl-1d", "--set", "N=symbolic", "--json").json
    assert (answer["status"], answer["variables"]) == ("proved", ["U", "z", "Z", "v"])
    assert sympy.expand(read(answer["loss"]) - CLOSED_FORM) == 0
    assert all(sympy.expand(read(answer["flow"][str(x)]) + CLOSED_FORM.diff(x)) == 0 for x in (U, z, Z, v))
    assert read(answer["invariants"]["kappa"]) == v**2 + z**2 - U**2 - Z**2


def test_the_printed_loss_can_be_pasted_back():
    printed = str(rigorflow.model("icl-1d", set={"N": "symbolic"})).partition("L = ")[2].partition("\n\n")[0]
    assert rigorflow.compare("icl-1d", {"variables": ["U", "z", "Z", "v"], "loss": printed}).factor == "1"


def test_the_full_model_in_four_dimensions():
    result = rigorflow.model("icl-full", set={"cov": "1,2,3,4", "N": 2})
    assert len(result.variables) == 25
    # On z_j and Z_j alone the least loss is −λ²/(2γ), at z·Z = 1/γ, where γ = (1 + 1/N)λ + Tr Λ/N = 11.
    point = dict.fromkeys(result.variables, 0) | {"z4": sympy.Integer(1), "Z4": sympy.Rational(1, 11)}
    assert eval(result.loss.replace("^", "**").replace("/", "*one/"), {"one": sympy.Integer(1)}, point) * 11 == -8


def test_a_symbol_that_divides_is_written_as_a_division():
    result = rigorflow.model({"variables": ["x", "y"], "loss": "x*y/(b^2 + b)", "symbols": {"b": "> 0"}})
    assert sympy.simplify(read(result.loss) - read("x*y/(b^2 + b)")) == 0
    assert result.invariants == {"I1": "x^2 - y^2"}


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("N=0", "positive integer"),
        ("N=1.5", "positive integer"),
        ("cov=2,1;0,2", "not symmetric"),
        ("cov=1,2;2,1", "not positive definite"),
        ("cov=1,2;3", "not square"),
        ("cov=symbolic", "cov"),
        ("lambda=1", "no setting 'lambda'"),
    ],
)
def test_bad_settings(command, setting, cause):
    outcome = command("model", "icl-full", "--set", setting, "--json")
    assert (outcome.code, outcome.json["status"]) == (2, "error")
    assert cause in outcome.json["reason"]


def test_names_in_latex(command, tmp_path):
    path = tmp_path / "a_%\\κ.toml"
    path.write_text('variables = ["w_1", "κ", "x12", "lambda", "kappa"]\nloss = "w_1*κ*x12*lambda*kappa"', "utf-8")
    latex = command("model", path, "--latex").out
    assert r"L &= \mathit{w\_1}\,\kappa\,x_{12}\,\lambda\,\mathit{kappa}" in latex
    assert latex.isascii()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_and_stays_on_the_page(tmp_path):
    letters = [chr(code) for code in (*range(0x391, 0x3A2), *range(0x3A3, 0x3AA), *range(0x3B1, 0x3CA))]
    names = [*letters, "_", "a_b_1", "αβ2"]
    displays = [
        rigorflow.model("icl-full", set={"N": "symbolic"}).latex,
        rigorflow.model({"variables": names, "loss": " + ".join(f"{name}^2" for name in names)}).latex,
    ]
    source = "\\documentclass{article}\\usepackage{amsmath}\\begin{document}" + "\n".join(displays) + "\\end{document}"
    (tmp_path / "a.tex").write_text(source, "ascii")
    log = subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True, check=True).stdout
    assert b"Overfull" not in log
