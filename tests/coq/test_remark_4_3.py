"""The exported file proves Remark 4.3 in every dimension, about the loss that the certificate has."""

import re

import pytest

from rigorflow.checker.present.verdict import check
from rigorflow.coq.document import coq_document
from tests.coq.support import assert_proved, changed, failing_statement

# The hypotheses can be met: with d = 1 and N = 1 the loss is 3/2·(vU)² − vU, whose minima are 3vU = 1.
ONE_DIMENSION = r"""
Goal null 2 2 (fun start => ~ ends_in 2 (fun p => 3/2 * (p 1%nat * p 0%nat)^2 - p 1%nat * p 0%nat)
  (fun a => 3 * a 1%nat * a 0%nat = 1) start).
Proof.
  destruct (remark_4_3 1%nat (fun _ _ => 3) (fun _ => 1)) as (_ & almost & _);
    try (intros; unfold Simplified.apply, dot in *; simpl in *; lra).
  refine (Null.null_subset _ _ _ _ _ almost). intros start fails ends. apply fails.
  replace (fun p : point => 3/2 * _ - _) with (Simplified.loss 1 (fun _ _ => 3) (fun _ => 1)).
  - revert ends. apply Solutions.ends_in_weaken. intros a minimum. specialize (minimum O (le_n 1)).
    unfold Simplified.apply in minimum. simpl in minimum. lra.
  - apply FunctionalExtensionality.functional_extensionality. intros p.
    unfold Simplified.loss, Simplified.apply, dot. simpl. lra.
Qed.
"""


@pytest.fixture(scope="module")
def text(certificates):
    return coq_document(check((certificates / "remark-4.3.json").read_bytes())).text


def test_the_file_alone_proves_the_remark_from_the_standard_axioms(text, tmp_path):
    assert not re.search(r"\b(Admitted|admit|Axiom|Parameter|Conjecture|Abort|Unset)\b", text)
    assert re.findall(r"^Theorem .*", text, re.MULTILINE)[-1] == "Theorem remark_4_3 : Simplified.statement."
    assert "let _ := @remark_4_3 in" in " ".join(text.split())
    assert_proved(text + ONE_DIMENSION, tmp_path, alone=True)


def test_the_statement_comes_before_any_proof(text):
    opening = text.partition("End Simplified.")[0]
    assert "Definition statement : Prop" in opening
    assert not re.search(r"\b(Proof|Notation|Coercion)\b", opening)


def test_a_changed_coefficient_of_the_certificates_loss_fails(text, tmp_path):
    twin = changed(text, "Definition loss (UU0_", "1/2*", "1/3*")
    assert failing_statement(twin, tmp_path) == "loss_of_the_certificate"
