(* A symmetric matrix has gaps in its spectrum as near to 0 as one likes. *)
Require Import Reals Lra Lia Classical ClassicalChoice.
Require Import Definitions Vectors Smooth Compactness Forms.
Open Scope R_scope.

Definition shifted (m : nat) (M : nat -> point) (mu : R) (w : point) : point := add (times m M w) (scale mu w).

Lemma shifted_scale m M mu c w : same m (shifted m M mu (scale c w)) (scale c (shifted m M mu w)).
Proof. intros i _. unfold shifted, add, times. rewrite dot_scale_r. unfold scale. ring. Qed.
Lemma dot_shifted m M mu x y : symmetric_matrix m M -> dot m x (shifted m M mu y) = dot m (shifted m M mu x) y.
Proof. intros Symmetric. unfold shifted. expand_dot. now rewrite dot_times. Qed.

Lemma gap_or_eigenvector m M mu : (exists d, 0 < d /\ forall w, d * norm m w <= norm m (shifted m M mu w)) \/
  exists u, dot m u u = 1 /\ forall v, dot m (shifted m M mu u) v = 0.
Proof.
  apply NNPP. intros [NoGap NoVector]%not_or_and. apply NoGap.
  destruct (@coercive m (fun w => dot m (shifted m M mu w) (shifted m M mu w))) as (d & Hd & Large).
  - apply lipschitz_inner; intros i Hi; apply lipschitz_add; try apply lipschitz_linear;
      apply lipschitz_mul; auto using lipschitz_constant, lipschitz_coordinate.
  - intros c w. rewrite (dot_ext _ _ _ _ _ (shifted_scale m M mu c w) (shifted_scale m M mu c w)). expand_dot. ring.
  - intros w [c Unit]%unit_multiple. destruct (dot_nonneg m (shifted m M mu w)) as [P | Zero]; [exact P |].
    destruct NoVector. exists (scale c w). split; [expand_dot; lra |]. intros v.
    rewrite (dot_ext _ _ _ _ _ (shifted_scale m M mu c w) (same_refl _ _)), dot_scale_l, dot_zero_l; [ring |].
    now apply dot_zero.
  - exists (sqrt d). split; [now apply sqrt_lt_R0 |]. intros w. unfold norm. rewrite <- sqrt_mult_alt by lra.
    apply sqrt_le_1_alt, Large.
Qed.

Lemma no_orthonormal_sequence m (u : nat -> point) : (forall n, dot m (u n) (u n) = 1) ->
  ~ forall k n, (k < n)%nat -> dot m (u k) (u n) = 0.
Proof.
  intros Unit Orthogonal. destruct (bolzano_weierstrass m u 1) as [p Often];
    [intros; apply norm_le; rewrite ?Unit; lra |].
  destruct (Often (/ 2) ltac:(lra) O) as (k & _ & Near), (Often (/ 2) ltac:(lra) (S k)) as (n & Hn & Near').
  rewrite distance_comm in Near'. pose proof (distance_triangle m (u k) p (u n)).
  pose proof (distance_nonneg m (u k) (u n)). pose proof (norm_squared m (sub (u k) (u n))) as Square. expand_dot.
  rewrite (dot_comm m (u n) (u k)), !Unit, Orthogonal in Square by lia. unfold distance in *. nra.
Qed.

Theorem spectral_gap m M e : symmetric_matrix m M -> 0 < e ->
  exists mu d, 0 < mu <= e /\ 0 < d /\ forall w, d * norm m w <= norm m (shifted m M mu w).
Proof.
  intros Symmetric He. apply NNPP. intros None. set (mu := fun n => e * / (INR n + 1)).
  assert (Falling : forall k n, (k < n)%nat -> mu n < mu k).
  { intros k n Later%lt_INR. pose proof (pos_INR k). apply Rmult_lt_compat_l, Rinv_lt_contravar; nra. }
  destruct (choice (fun n u => dot m u u = 1 /\ forall v, dot m (shifted m M (mu (S n)) u) v = 0)) as [u U].
  { intros n. destruct (gap_or_eigenvector m M (mu (S n))) as [[d Gap] | Vector]; [| exact Vector].
    destruct None. exists (mu (S n)), d. split; [| exact Gap].
    split; [apply Rmult_lt_0_compat, reciprocal_positive; lra |].
    replace e with (mu O) by (unfold mu; simpl; field). apply Rlt_le, Falling. lia. }
  apply (no_orthonormal_sequence m u); [apply U |]. intros k n Later.
  pose proof (proj2 (U k) (u n)) as First. pose proof (proj2 (U n) (u k)) as Second.
  rewrite dot_comm, dot_shifted in Second by assumption. unfold shifted in First, Second. expand_dot.
  specialize (Falling (S k) (S n) ltac:(lia)). nra.
Qed.
