"""Coq accepts what is exported, the theorems mean what they should, and false ones fail."""

import json
import re

import pytest

from rigorflow.checker.present.verdict import check
from rigorflow.coq.document import coq_document
from tests.checker.support import checked
from tests.coq import support
from tests.coq.support import STANDARD_AXIOMS, axioms, failing_statement, run_coq

# Written from the mathematics, and using no definition of the exported file.
REMARK_5_4 = r"""
Definition L n U z Z v :=
  (2*n + 1)/2 * ((U*v)^2 + (Z*z)^2) + (6*n + 3)/2 * (Z*v)^2 + (3*n + 1)*(5*n + 1)/2 * (U*z)^2
  + (7*n + 2) * U*z*Z*v - U*v - Z*z.
Goal forall n U z Z v, Section0.loss n U z Z v = L n U z Z v.
Proof. intros. unfold Section0.loss, L. field. Qed.

Goal forall n (U z Z v : R -> R), 0 < n <= 1 ->
  let L := Section0.loss n in
  let solves (x dx : R -> R) := filterlim x (at_right 0) (locally (x 0)) /\ forall t, 0 < t -> is_derive x t (dx t) in
  let kappa t := v t ^ 2 + z t ^ 2 - U t ^ 2 - Z t ^ 2 in
  let loss t := L (U t) (z t) (Z t) (v t) in
  solves U (fun t => - Derive (fun s => L s (z t) (Z t) (v t)) (U t)) ->
  solves z (fun t => - Derive (fun s => L (U t) s (Z t) (v t)) (z t)) ->
  solves Z (fun t => - Derive (fun s => L (U t) (z t) s (v t)) (Z t)) ->
  solves v (fun t => - Derive (fun s => L (U t) (z t) (Z t) s) (v t)) ->
  forall s t, 0 <= s <= t ->
  kappa t = kappa 0 /\ loss t <= loss s /\
  (U t ^ 2 + z t ^ 2 + Z t ^ 2 + v t ^ 2) ^ 2 <= kappa 0 ^ 2 + 24 * loss 0 + 18.
Proof.
  intros n U z Z v [positive _] L solves kappa loss [? dU] [? dz] [? dZ] [? dv] s t ordered.
  assert (X : Section0.solution n (t + 1) U z Z v).
  { refine (conj (conj _ _) (conj (conj _ _) (conj (conj _ _) (conj _ _)))); try assumption; intros r [? _];
      [now apply dU | now apply dz | now apply dZ | now apply dv]. }
  assert (during : 0 <= t < t + 1) by lra.
  pose proof (Section0.invariant_1_is_constant n _ _ _ _ _ X t during).
  pose proof (Section0.loss_does_not_rise n _ _ _ _ _ X s t ordered (proj2 during)).
  pose proof (Section0.BOUND n positive _ _ _ _ _ X t during).
  unfold kappa, loss, L, Section0.invariant_1 in *. lra.
Qed.
"""

# 1/√(1 + 2t) solves x' = −x³ only for t > −1/2.
BLOWS_UP_BACKWARD = r"""
Goal forall T, Section0.solution T (fun t => / sqrt (1 + 2*t)).
Proof.
  intros T.
  assert (D : forall t, 0 <= t -> is_derive (fun t => / sqrt (1 + 2*t)) t (- Section0.gradient_1 (/ sqrt (1 + 2*t)))).
  { intros t H. pose proof (sqrt_lt_R0 (1 + 2*t)).
    rewrite Section0.gradient_1_formula. unfold Section0.partial_1.
    auto_derive; [repeat split; lra | field; lra]. }
  split; [| intros; apply D; lra].
  apply (filterlim_filter_le_1 (F := locally 0)); [apply filter_le_within |].
  apply (ex_derive_continuous (fun t => / sqrt (1 + 2*t))). eexists. apply D. lra.
Qed.
"""

# The hypothesis is about the one number UU0. Said of all numbers it would be false, and prove anything.
INNER_PRODUCTS = r"""
Goal 3 >= 0 -> 3 > 0 \/ 3 = 0. Proof. exact (Section0.step_2 3). Qed.
"""


@pytest.fixture(scope="module")
def remark(certificates):
    verdict = check((certificates / "remark-5.4.json").read_bytes())
    (bound,) = (index for index, step in enumerate(verdict.sections[0].steps) if step.rule.name == "bounded")
    return coq_document(verdict).text, f"step_{bound}"


def exported(*sections):
    return coq_document(checked(*sections)).text


def changed(text, after, old, new):
    """The text with the first `old` that follows `after` replaced."""
    place = text.index(old, text.index(after))
    return text[:place] + new + text[place + len(old) :]


def assert_proved(text, folder):
    run = run_coq(text, folder)
    assert (run.returncode, run.stderr) == (0, "")
    assert set() < axioms(run.stdout) <= STANDARD_AXIOMS


def test_remark_5_4_is_proved_for_every_n_from_the_standard_axioms(remark, tmp_path):
    text, bound = remark
    assert not re.search(r"\b(Admitted|admit|Axiom|Parameter|Conjecture|Abort|Unset)\b", text)
    assert re.findall(r"^Hypothesis .*", text, re.MULTILINE) == [
        "Hypothesis domain_1 : n_ > 0.",
        "Hypothesis domain_2 : 1 >= n_.",
    ]
    assert_proved(text + REMARK_5_4.replace("BOUND", bound), tmp_path)


def test_remark_5_4_fails_with_one_coefficient_of_the_loss_changed(remark, tmp_path):
    twin = changed(remark[0], "Definition loss ", "15/2*", "17/2*")
    assert re.fullmatch(r"step_\d+", failing_statement(twin, tmp_path))


def test_remark_5_4_fails_with_one_coefficient_of_the_bound_changed(remark, tmp_path):
    text, bound = remark
    assert failing_statement(changed(text, f"Theorem {bound} :", " 18", " 17"), tmp_path) == bound


def test_an_orbit_that_blows_up_backward_is_a_solution(tmp_path):
    assert_proved(exported(support.quartic()) + BLOWS_UP_BACKWARD, tmp_path)


def test_every_kind_of_step_is_proved(tmp_path):
    assert_proved(exported(support.logic(), support.definitions(), support.rates()), tmp_path)


def test_no_name_is_special(tmp_path):
    sections = (
        support.named(["E", "I", "S", "O", "R"], "fun", "in", "_", "lambda"),
        support.named(["_", "__", "_x", "λ", "Π", "t"], "Σ", "sqrt", "forall", "κ"),
        support.named(["T", "s", "loss", "a", "e1", "d1"], "x_", "x", "x_spec", "Qed"),
    )
    # Were S or O read as Coq's own, or two names merged, the loss would not be this function.
    meaning = """
    Goal forall a b c d e, Section0.loss a b c d e = a^2 + b^2 + c^2 + d^2.
    Proof. intros. unfold Section0.loss. lra. Qed.
    Goal forall a b c d e f, Section1.invariant_1 a b c d e f = f. Proof. reflexivity. Qed.
    Goal forall a, Section2.x_ a = sqrt a. Proof. reflexivity. Qed.
    """
    assert_proved(exported(*sections) + meaning, tmp_path)


def test_inner_products_are_fixed_numbers_under_hypotheses(certificates, tmp_path):
    sections = json.loads((certificates / "remark-4.3.json").read_bytes())["sections"]
    general = next(section for section in sections if "cov" not in section["system"]["model"])
    steps = [
        support.step("vectors.operator", vector={"U0": "1"}, bound="norm"),
        support.refute("UU0 >= 0, UU0 != 0", "UU0 > 0", [1, 1], support.square("1", "1", 0, 2)),
        support.cut("", "UU0 > 0, UU0 = 0", 0, 1),
    ]
    text = exported(general | {"steps": steps, "claims": [0, 2]})
    assert "Claim 1 (ASSUMED, as step_0)" in text
    assert "Claim 2 (proved from the hypotheses, as step_2)" in text
    assert_proved(text + INNER_PRODUCTS, tmp_path)


@pytest.mark.parametrize(
    ("section", "after", "old", "new", "fails_in"),
    [
        (support.logic, "Theorem step_5 ", "x_^3 > 0", "x_^3 > 1", "step_5"),
        (support.logic, "Theorem step_6 ", "x_ >= 0", "x_ > 0", "step_6"),
        (support.definitions, "Definition two_ ", "(2)", "(3)", "two_positive"),
        (support.quartic, "Definition partial_1 ", "x_^3", "2*x_^3", "loss_chain"),
        (support.rates, "Theorem step_4 :", "2*a_", "3*a_", "step_4"),
    ],
)
def test_a_changed_statement_fails(section, after, old, new, fails_in, tmp_path):
    assert failing_statement(changed(exported(section()), after, old, new), tmp_path) == fails_in


def test_the_last_command_reports_a_proof_that_is_left_out(tmp_path):
    text = exported(support.definitions())
    run = run_coq(changed(text, "Theorem step_5 ", "Qed.", "Admitted."), tmp_path)
    assert axioms(run.stdout) - STANDARD_AXIOMS == {"Section0.step_5"}
