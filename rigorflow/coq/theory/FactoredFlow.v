(* Where the orbits of the factored loss end, in every dimension. *)
Require Import Reals Lra Lia Classical.
Require Import Definitions Vectors Smooth Solutions Existence Walls Convergence Forms Null Avoided Length Factored.
Open Scope R_scope.

Section FactoredFlow.
Variables (k : nat) (Q : nat -> point) (c : point).
Hypotheses (Symmetric : forall i j, Q i j = Q j i) (Positive : forall u, 0 < dot k u u -> 0 < form k Q u)
  (Nonzero : 0 < dot k c c).
Let L := factored k Q c.
Let G := factored_gradient k Q c.
Let SL := factored_smooth k Q c Symmetric.
Let A (x : point) := forall i, (i < k)%nat -> x k * times k Q x i = c i.
Let B (x : point) := x k = 0 /\ dot k c x = 0.

Lemma factored_reachable start : exists r, forall p, reachable (S k) L G start p -> norm (S k) p <= r.
Proof.
  edestruct (factored_bounded k Q c) as [r Bounded]; [assumption.. |]. exists r. intros p [Low Kept].
  exact (Bounded p Low (Kept _ (imbalance_conserved k Q c))).
Qed.

Lemma factored_converges_below x : solution (S k) G x -> L (x 0) < 0 -> exists a, tends (S k) x a.
Proof.
  intros X Negative. destruct (factored_reachable (x 0)) as [r Bounded].
  destruct (below_zero_needs_v k Q c Positive r _ Negative) as (e & He & Away).
  destruct (steep_away_from_zero k Q c Symmetric Positive) as (rate & least & Hrate & Steep).
  apply (gradient_convergence SL (rate * e) least X); [nra |]. intros t Ht.
  pose proof (solution_reachable SL t X Ht) as Reached. specialize (Away _ (Bounded _ Reached) (proj1 Reached)).
  destruct (Steep (x t)) as [Above Rate]. split; [exact Above |]. eapply Rle_trans; [| exact Rate].
  apply Rmult_le_compat_r; [lra | nra].
Qed.
Theorem factored_converges x : solution (S k) G x -> exists a, tends (S k) x a.
Proof.
  intros X. destruct (classic (exists T, 0 <= T /\ L (x T) < 0)) as [(T & HT & Negative) | Never].
  - destruct (factored_converges_below _ (solution_shift _ _ _ T X HT)) as [a Limit]; [now rewrite Rplus_0_r |].
    exists a. now apply (tends_shift _ _ _ T).
  - destruct (steep_above_zero k Q c Nonzero Positive) as (rate & Hrate & Steep).
    apply (gradient_convergence SL rate 0 X Hrate). intros t Ht. rewrite Rminus_0_r.
    assert (0 <= L (x t)) by (apply Rnot_lt_le; eauto). auto.
Qed.

Lemma factored_limit start : exists x a, solution (S k) G x /\ x 0 = start /\ tends (S k) x a /\ (A a \/ B a).
Proof.
  destruct (factored_reachable start) as [r Bounded], (existence SL start r Bounded) as (x & X & Start).
  destruct (factored_converges x X) as [a Limit]. exists x, a.
  pose proof (factored_critical k Q c a (limit_critical SL X Limit)). auto.
Qed.

Theorem factored_flow :
  (forall start, ends_in (S k) L (fun a => A a \/ B a) start) /\
  null (S k) (S k) (fun start => ~ ends_in (S k) L A start) /\
  (forall start, L start < 0 -> ends_in (S k) L (fun a => A a /\ a k * start k > 0) start).
Proof.
  split; [| split].
  - intros start. destruct (factored_limit start) as (x & a & X & <- & Limit & End).
    now apply (solution_ends_in SL _ X (same_refl _ _) Limit).
  - apply (null_subset _ _ _ (attracted (S k) G B)).
    + intros start Misses. destruct (factored_limit start) as (x & a & X & <- & Limit & [End | End]);
        [| now exists x, a].
      destruct Misses. now apply (solution_ends_in SL _ X (same_refl _ _) Limit).
    + apply (avoided SL 1); [lia.. |]. intros b [Zero _] _. now apply factored_saddle.
  - intros start Negative. destruct (factored_limit start) as (x & a & X & <- & Limit & End).
    apply (solution_ends_in SL _ X (same_refl _ _) Limit).
    assert (Wall : forall p, 0 > L p -> p k = 0 -> False)
      by (unfold L, factored; intros p Low Zero; rewrite Zero in Low; lra).
    destruct (wall_rule (traps_below SL 0) (lipschitz_coordinate k (Nat.lt_succ_diag_r k)) Wall) as [[_ Up] [_ Down]].
    assert (Sign : a k * x 0 k > 0).
    { destruct (Rtotal_order (x 0 k) 0) as [Sign | [Zero | Sign]]; [| now destruct (Wall (x 0)) |].
      - destruct (Down x a (conj Negative Sign) X Limit). nra.
      - destruct (Up x a (conj Negative Sign) X Limit). nra. }
    destruct End as [End | [Zero _]]; [now split | nra].
Qed.
End FactoredFlow.
