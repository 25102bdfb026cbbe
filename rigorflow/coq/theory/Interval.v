(* `null` is not vacuous: the unit interval is not null in dimension 1. *)
Require Import Reals Lra Lia Classical.
Require Import Definitions Vectors Null.
Open Scope R_scope.

(* The length of the part of the interval from c - r to c + r that lies below t. *)
Definition length_below (c r t : R) : R := Rmax 0 (Rmin (2 * r) (t - c + r)).
Local Ltac by_cases := unfold length_below, Rmax, Rmin; repeat destruct (Rle_dec _ _); lra.

(* Borel's argument: take the last t below which the intervals have a length of t at least. It cannot be covered. *)
Lemma open_cover_is_long (c r : nat -> R) total : (forall k, 0 <= r k) -> (forall n, sum n r <= total) ->
  (forall t, 0 <= t <= 1 -> exists k, Rabs (t - c k) < r k) -> 1 < 2 * total.
Proof.
  intros Hr Small Covers. set (below := fun t k => length_below (c k) (r k) t).
  set (Paid := fun t => exists n, t <= sum n (below t)). assert (Start : Paid 0) by (exists O; simpl; lra).
  assert (Bound : is_upper_bound Paid (2 * total)).
  { intros t [n Ht]. specialize (Small n). enough (sum n (below t) <= 2 * sum n r) by lra.
    rewrite <- sum_scale. apply sum_le. intros k _. specialize (Hr k). unfold below. by_cases. }
  destruct (completeness Paid (ex_intro _ _ Bound) (ex_intro _ _ Start)) as (last & Upper & Least).
  apply Rnot_le_lt. intros Short. pose proof (Upper 0 Start). pose proof (Least _ Bound).
  destruct (Covers last) as [k Inside%Rabs_within]; [lra |].
  assert (exists t, c k - r k < t /\ Paid t) as (t & Ht & In).
  { apply NNPP. intros None. enough (last <= c k - r k) by lra. apply Least. intros t In. apply Rnot_lt_le. eauto. }
  pose proof (Upper t In). destruct In as [n Enough]. enough (c k + r k <= last) by lra. apply Upper.
  exists (n + S k)%nat.
  assert (sum n (below t) <= sum (n + S k) (below t)) by (apply sum_longer; [intros; apply Rmax_l | lia]).
  assert (Gain : below (c k + r k) k - below t k <= sum (n + S k) (fun l => below (c k + r k) l - below t l)).
  { apply (sum_term _ (fun l => below (c k + r k) l - below t l)); [| lia]. intros l _. unfold below. by_cases. }
  rewrite sum_sub in Gain. enough (below (c k + r k) k - below t k = c k + r k - t) by lra. unfold below. by_cases.
Qed.

Example interval_not_null : ~ null 1 1 (fun p => 0 <= p 0%nat <= 1).
Proof.
  intros N. destruct (N (/ 4)) as (centre & r & Small & Covers); [lra |].
  assert (Half : forall k, 0 < (/ 2) ^ k) by (intros; apply pow_lt; lra).
  enough (1 < 2 * / 2) by lra. apply (open_cover_is_long (fun k => centre k O) (fun k => Rabs (r k) ^ 1 + / 4 * (/ 2)
    ^ S k)).
  - intros k. pose proof (size_nonneg (r k) 1). specialize (Half (S k)). lra.
  - intros n. rewrite sum_add, sum_scale, sum_halves. specialize (Small n). specialize (Half n). lra.
  - intros t Ht. destruct (Covers (fun _ => t) Ht) as [k Near]. exists k.
    specialize (Near O Nat.lt_0_1). specialize (Half (S k)). pose proof (Rle_abs (r k)). lra.
Qed.
