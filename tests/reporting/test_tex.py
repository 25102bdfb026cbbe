"""The checker's sentences, users' names and enclosures, as LaTeX."""

import random
from fractions import Fraction
from pathlib import Path

import pytest

from rigorflow.reporting.enclosures import tex_bound, tex_enclosure
from rigorflow.reporting.page import LONGEST, sentence, with_runs_cut
from rigorflow.reporting.sources import sources_of
from rigorflow.reporting.tex import BREAK, from_unicode, tex_math, tex_name, tex_sentence, tex_text
from rigorflow.reporting.theorems import theorems_of
from tests.checker.support import Toy, checked


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        ("1/2·U11²·v − κ", r"\tfrac{1}{2} U_{11}^{2} v - \kappa"),
        ("x_1·ab ≥ 0", r"\mathit{x\_1}\cdot \mathit{ab} \ge 0"),
        ("1/(2·α)", r"1/(2\cdot \alpha)"),
        ("x·2", r"x\cdot 2"),
        ("A(+00-)", "A({+}00{-})"),
        ("L(𝐱(0))", r"L(\mathbf{x} (0))"),
        ("√(β·δ)", r"\sqrt{\beta \delta}"),
        ("Γ⁻¹·Uᵀ", r"\Gamma^{-1} U^{\mathsf{T}}"),
        ("exp(−t)", r"\operatorname{exp}(- t)"),
        ("exp·t", r"\mathit{exp}\cdot t"),
        ("%", r"\mbox{\%{}}"),
    ],
)
def test_formulas(formula, latex):
    assert tex_math(formula) == latex


def test_text_stays_text():
    assert tex_name("a_%\\κé中") == (
        r"\texttt{a\texttt{\symbol{95}}\texttt{\symbol{37}}\texttt{\symbol{92}}\ensuremath{\kappa}{\'{e}}\texttt{[U+4E2D]}}"
    )
    assert tex_text("--box\n") == r"-{}-box\texttt{[U+000A]}"
    assert tex_sentence("Grönwall: $x$.") == r"Gr{\"{o}}nwall: \rfbreak $x$."
    assert from_unicode(r"$½αp² ≤ \sqrt{ℓ}$ ⟪k⟫") == r"$\tfrac12\alpha p^{2} \le \sqrt{\ell}$ ⟪k⟫"


@pytest.mark.parametrize("formula", ["7" * 500, "·".join("xyz" * 80), " + ".join(["x"] * 200), ", ".join("1" * 200)])
def test_a_long_formula_can_break(formula):
    assert max(len(piece.replace(r"\cdot", "").replace(" ", "")) for piece in tex_math(formula).split(BREAK)) <= 40


def test_a_sentence_too_long_for_tex_is_said_to_be_left_out():
    assert "left out" in sentence(f"${'x + ' * LONGEST}1$")


def test_only_true_runs_of_labels_are_cut():
    words = ", ".join(f"$P{number}$" for number in (1, 2, 3, 4, 5, 7, 8, 9, 11)) + " or $P12$"
    assert with_runs_cut(words) == "$P1$, $…$, $P5$, $P7$, $P8$, $P9$, $P11$ or $P12$"


def number_in(latex):
    lead, _, exponent = latex.replace(BREAK, "").replace(" ", "").replace(r"\cdot", "").partition("10^{")
    return Fraction({"": "1", "-": "-1"}.get(lead, lead)) * Fraction(10) ** int(exponent[:-1] or 0)


def test_bounds_are_rounded_outward_and_keep_their_sign():
    generator = random.Random(4)
    for _ in range(1000):
        value = Fraction(generator.choice([-1, 1]) * generator.randint(1, 10**6), generator.randint(1, 1000))
        value *= Fraction(10) ** generator.randint(-40, 40)
        digits = generator.choice([1, 2, 7, 30, None])
        low, high = (number_in(tex_bound(value, upward, digits)) for upward in (False, True))
        assert low <= value <= high and low * high > 0
        assert high - low <= abs(value) * Fraction(10) ** (1 - (digits or 24))


def test_examples_of_enclosures():
    assert tex_enclosure((Fraction(2, 3), Fraction(2, 3)), 3) == rf"[0.666,{BREAK}0.667]"
    assert tex_enclosure((Fraction(-1, 10**20), Fraction(9999, 10**24)), 3) == rf"[-10^{{-20}},{BREAK}10^{{-20}}]"
    assert tex_enclosure((Fraction(1, 4), Fraction(1, 4)), 3) == "0.25"
    assert tex_bound(Fraction("0.30000000000000001"), upward=True) == "0.30000000000000001"


def test_a_definition_is_kept_under_the_letter_that_the_page_gives_it():
    define = {"rule": "core.define", "witness": {"symbol": "ν", "numerator": "2", "denominator": "1", "root": False}}
    naming = {"rule": "core.set", "witness": {"label": "W", "conditions": ["v - ν = 0"]}}
    claim = {"rule": "dynamics.regular", "witness": {"set": "W"}}
    verdict = checked(Toy("1", "v nu W").section([define, naming, claim]))
    (source,) = sources_of([(Path("a.json"), b"", verdict)])
    lines = [line for line in theorems_of(source).text.splitlines() if line.startswith("Let")]
    assert [line.count("prime") for line in lines] == [1, 2]
