"""The report's prose cannot say what its certificate does not."""

import pytest

from rigorflow.checker.present.verdict import check
from rigorflow.reporting.evidence import Unsupported
from rigorflow.reporting.prose import Prose
from rigorflow.reporting.sources import sources_of

ONE, EVERY = "%% from remark-5.4-convergence\n", "%% from remark-4.3\n"
LEVEL = '%%%% proved: Level {"region": "B(++++)", "value": "%s"}'
ATTRACTS = '%%%% proved: Attracts {"on_leaf": true, "region": "%s"}'


@pytest.fixture(scope="module")
def prose(certificates):
    paths = [certificates / "remark-5.4-convergence.json", certificates / "remark-4.3.json"]
    return Prose(sources_of((path, path.read_bytes(), check(path.read_bytes())) for path in paths))


@pytest.mark.parametrize(
    ("opening", "true", "false"),
    [
        (ONE, LEVEL % "-ρ", LEVEL % "0"),
        (ONE, ATTRACTS % "A(+00+)|A(-00-)", ATTRACTS % "A(+00+)|B(++++)"),
        (ONE, '%% proved: Bounded {"slope": "24"}', '%% proved: Bounded {"slope": "23"}'),
        (ONE, "%% proved: Converges", "%% proved: Joins"),
        (ONE, '%% proved: Leaf {"values": {"kappa": "kappa"}}', '%% proved: Leaf {"values": {"other": "kappa"}}'),
        (EVERY, '%% proved: Wall {"if": ["kappa > 0"], "level": null}', '%% proved: Wall {"level": null}'),
        (ONE, "⟦δ = 1 + 8n + 15n²⟧", "⟦δ = 1 + 8n + 15n⟧"),
        (ONE, "%% check: 3α = β = 3 + 6n", "%% check: 3α = β = 3 + 7n"),
        (ONE, r"⟦σ = \sqrt{βδ}⟧", r"⟦−σ = \sqrt{βδ}⟧"),
        (ONE, r"⟦ρ = \frac{1}{α + γ + σ}⟧", r"⟦ρ = \frac{1}{α + γ − σ}⟧"),
        (ONE, "⟦α/α = 1⟧", "⟦α/(β − 3α) = α/(β − 3α)⟧"),
        (ONE, "⟦v = v⟧", "⟦v/v = 1⟧"),
        (ONE, "⟦p := vU⟧ ⟦p = Uv⟧", "⟦p := vU⟧ ⟦p⟧"),
        (ONE, "⟦α = α⟧", "⟦ω = ω⟧"),
        (ONE + "%% where: B(++++)\n", "⟦L = −ρ⟧", "%% where:\n⟦L = −ρ⟧"),
        (ONE, "%% where: v = 0, z = 0\n⟦L = 0⟧", "%% where: 2v = 0, z = 0\n⟦L = 0⟧"),
        (ONE + "%% where: O\n⟦y := (1, 0, 0, 1)⟧", "⟦⟨y, Hy⟩ = 2⟧", "⟦⟨y, Hy⟩ = −2⟧"),
        (EVERY + "⟦R := vU − W⟧", "⟦L − L_A = ½⟨R, QR⟩⟧", "⟦L − L_A = ½|R|²⟧"),
    ],
)
def test_a_tie_that_does_not_hold_stops_the_report(prose, opening, true, false):
    prose.render(f"{opening}{true}\n", {})
    with pytest.raises(Unsupported, match="out of step with the checker"):
        prose.render(f"{opening}{false}\n", {})


def test_what_is_printed_is_what_was_checked(prose):
    assert prose.render(ONE + "$⟦p := vU⟧$, $⟦α &= 1 + 2n⟧$ ⟪k⟫", {"k": "κ"}) == r"$p = vU$, $\alpha &= 1 + 2n$ κ"


def test_branches_follow_the_certificates(prose):
    text = "a\n%% if model\nb\n%% from model\n%% else\nc\n%% if model | remark-4.3\nd\n%% end\n%% end\ne"
    assert prose.render(text, {}) == "a\nc\nd\ne"
