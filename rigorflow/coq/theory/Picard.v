(* Picard's theorem: a bounded, Lipschitz field has a solution through each point, for all times. *)
Require Import Reals Lra Lia.
Require Import Definitions Vectors Smooth Calculus.
Open Scope R_scope.

Lemma antiderivative f : continuity f -> {g | g 0 = 0 /\ forall t, derivable_pt_lim g t (f t)}.
Proof.
  intros C. assert (P : forall a b, Riemann_integrable f a b).
  { intros a b. destruct (Rle_dec a b); [| apply RiemannInt_P1]; apply continuity_implies_RiemannInt; auto; lra. }
  exists (fun t => RiemannInt (P 0 t)). split; [apply RiemannInt_P9 |]. intros t.
  assert (Near : t - 1 <= t + 1) by lra.
  pose proof (@RiemannInt_P28 f _ _ t Near (fun s _ => C s) ltac:(lra)) as D.
  apply (derivable_pt_lim_plus _ _ _ _ _ (derivable_pt_lim_const (RiemannInt (P 0 (t - 1))) t)) in D.
  rewrite Rplus_0_l in D. revert D. apply (derivative_local _ _ _ _ 1 Rlt_0_1).
  intros s Hs. apply Rabs_within in Hs. unfold plus_fct, fct_cte, primitive.
  destruct (Rle_dec (t - 1) s); [| lra]. destruct (Rle_dec s (t + 1)); [apply RiemannInt_P26 | lra].
Qed.

Lemma exponential_growth g dg k A : 0 <= A -> g 0 = 0 -> (forall t, derivable_pt_lim g t (dg t)) ->
  (forall t, Rabs (dg t) <= A * k * exp (k * Rabs t)) -> forall t, Rabs (g t) <= A * exp (k * Rabs t).
Proof.
  intros HA Zero D B.
  assert (Side : forall u v t, Rabs u = 1 -> Rabs v = 1 -> 0 <= t -> u * g (0 + t * v) <= A * exp (k * t)).
  { intros u v t Hu Hv Ht. set (f := fun s => u * g (0 + s * v) - A * exp (k * s)).
    assert (F : forall s, derivable_pt_lim f s (u * (dg (0 + s * v) * v) - A * (k * exp (k * s)))).
    { intros s. exact (derivable_pt_lim_minus _ _ _ _ _
        (derivable_pt_lim_scal _ u _ _ (derivable_pt_lim_comp _ g _ _ _ (derivative_line 0 v s) (D _)))
        (derivable_pt_lim_scal _ A _ _ (derivative_exp k s))). }
    enough (N : f t <= f 0) by (unfold f in N; rewrite Rmult_0_l, Rplus_0_r, Zero, !Rmult_0_r, exp_0 in N; lra).
    apply (falls f _ 0 t (fun s => derivative_continuous _ _ _ (F s)) (fun s _ => F s) Ht). intros s Hs.
    pose proof (Rle_abs (u * (dg (0 + s * v) * v))) as N. specialize (B (0 + s * v)).
    rewrite Rplus_0_l, !Rabs_mult, ?Hu, Hv, ?(Rabs_pos_eq s), !Rmult_1_r in * by lra. lra. }
  intros t. assert (exists v, Rabs v = 1 /\ 0 + Rabs t * v = t) as (v & Hv & E).
  { destruct (Rle_dec 0 t); [exists 1 | exists (-1)]; split_Rabs; lra. }
  pose proof (Side 1 v _ Rabs_R1 Hv (Rabs_pos t)) as Up.
  pose proof (Side (-1) v _ ltac:(split_Rabs; lra) Hv (Rabs_pos t)) as Down.
  rewrite E in *. apply Rabs_between. lra.
Qed.

Lemma halves_vanish C e : 0 < e -> exists n, C * (/ 2) ^ n < e.
Proof.
  intros He. destruct (small_factor (Rabs C) e (Rabs_pos C) He) as (d & Hd & Small).
  destruct (pow_lt_1_zero (/ 2) ltac:(apply Rabs_within; lra) d Hd) as [n B]. exists n. specialize (B n (le_n n)).
  eapply Rle_lt_trans; [apply Rle_abs |]. rewrite Rabs_mult. pose proof (Rabs_pos C). nra.
Qed.
Lemma below_all_halves a b C : (forall n, a <= b + C * (/ 2) ^ n) -> a <= b.
Proof. intros B. apply Rnot_lt_le. intros N. destruct (halves_vanish C (a - b)) as [n P]; [| specialize (B n)]; lra. Qed.
Lemma halving_limit (u : nat -> R) C : (forall n k, Rabs (u (n + k)%nat - u n) <= C * (/ 2) ^ n) ->
  {l | forall n, Rabs (l - u n) <= C * (/ 2) ^ n}.
Proof.
  intros B. assert (Later : forall n k, (n <= k)%nat -> Rabs (u k - u n) <= C * (/ 2) ^ n).
  { intros n k Hk. replace k with (n + (k - n))%nat by lia. apply B. }
  destruct (R_complete u) as [l Limit].
  - intros e He. destruct (halves_vanish C (e / 2)) as [n P]; [lra |]. exists n. intros j k Hj Hk.
    apply Later, Rabs_between in Hj, Hk. apply Rabs_within. lra.
  - exists l. intros n. apply le_epsilon. intros e He. destruct (Limit e He) as [k P].
    specialize (P (n + k)%nat ltac:(lia)). specialize (B n k).
    apply Rabs_within in P. rewrite Rabs_between in *. lra.
Qed.

Section Iteration.
Variables (m : nat) (F : point -> point) (M K : R) (start : point).
Hypotheses (HK : 0 <= K) (F_bounded : forall p i, Rabs (F p i) <= M).
Hypothesis F_lipschitz : forall p q i, Rabs (F p i - F q i) <= K * distance m p q.

Let slow (x : R -> point) := forall s t i, Rabs (x t i - x s i) <= M * Rabs (t - s).
Let follows (y x : R -> point) := forall i, y 0 i = start i /\ forall t, derivable_pt_lim (fun s => y s i) t (F (x t) i).
(* In this weight, each iteration halves distances. *)
Let rate := 2 * K * INR m + 1.
Let close (x y : R -> point) C := forall t i, Rabs (x t i - y t i) <= C * exp (rate * Rabs t).

Lemma speed_nonneg : 0 <= M.
Proof. exact (Rle_trans _ _ _ (Rabs_pos _) (F_bounded start 0%nat)). Qed.
Lemma follower_slow y x : follows y x -> slow y.
Proof.
  intros Y s t i. destruct (Y i) as [_ D].
  pose proof (fun a b Hab => moves_little _ _ a b (fun t => derivative_continuous _ _ _ (D t)) (fun t _ => D t) M Hab
    (fun t _ => F_bounded _ _)) as B.
  destruct (Rle_dec s t).
  - rewrite (Rabs_pos_eq (t - s)) by lra. now apply B.
  - rewrite Rabs_minus_sym, (Rabs_minus_sym t), (Rabs_pos_eq (s - t)) by lra. apply B. lra.
Qed.
Lemma follower x : slow x -> {y | follows y x}.
Proof.
  intros X. assert (C : forall i, continuity (fun t => F (x t) i)).
  { intros i t. apply continuity_at. intros e He. pose proof speed_nonneg. pose proof (pos_INR m).
    destruct (small_factor (K * (INR m * M)) e) as (d & Hd & Small); [repeat apply Rmult_le_pos; auto | exact He |].
    exists d. split; [exact Hd |]. intros s Hs. eapply Rle_lt_trans; [apply F_lipschitz |].
    enough (distance m (x s) (x t) <= INR m * (M * d)) by nra.
    apply norm_le_cube. intros j _. specialize (X t s j). unfold sub. nra. }
  exists (fun t i => start i + proj1_sig (antiderivative _ (C i)) t). intros i.
  destruct (antiderivative _ (C i)) as (g & Zero & D). simpl. split; [lra |]. intros t.
  rewrite <- Rplus_0_l. exact (derivable_pt_lim_plus _ _ _ _ _ (derivable_pt_lim_const _ t) (D t)).
Qed.
Lemma followers_closer x x' y y' C : 0 <= C -> follows y x -> follows y' x' -> close x x' C -> close y y' (C / 2).
Proof.
  intros HC Y Y' X t i. destruct (Y i) as [Start D], (Y' i) as [Start' D'].
  apply (exponential_growth (fun t => y t i - y' t i) (fun t => F (x t) i - F (x' t) i)); [lra | lra | |]; intros s.
  - exact (derivable_pt_lim_minus _ _ _ _ _ (D s) (D' s)).
  - eapply Rle_trans; [apply F_lipschitz |].
    pose proof (Rmult_le_compat_l K _ _ HK (norm_le_cube m (sub (x s) (x' s)) _ (fun j _ => X s j))).
    pose proof (Rmult_le_pos _ _ HC (Rlt_le _ _ (exp_pos (rate * Rabs s)))). unfold distance, rate in *. lra.
Qed.
Lemma iterates : exists x : nat -> R -> point,
  forall n, slow (x n) /\ (forall i, x n 0 i = start i) /\ x O = (fun _ => start) /\ follows (x (S n)) (x n).
Proof.
  assert (First : slow (fun _ => start)).
  { intros s t i. pose proof (Rmult_le_pos _ _ speed_nonneg (Rabs_pos (t - s))). apply Rabs_between. lra. }
  set (next := fun x : sig slow => let y := follower _ (proj2_sig x) in exist slow _ (follower_slow _ _ (proj2_sig y))).
  set (x := fun n => Nat.iter n next (exist _ _ First)).
  assert (Follows : forall n, follows (proj1_sig (x (S n))) (proj1_sig (x n))).
  { intros n. exact (proj2_sig (follower _ (proj2_sig (x n)))). }
  exists (fun n => proj1_sig (x n)). intros n. split; [exact (proj2_sig (x n)) |]. split; [| now split].
  intros i. destruct n; [reflexivity | apply Follows].
Qed.

Theorem picard : exists y : R -> point, (forall i, y 0 i = start i) /\ forall t, velocity m y t (F (y t)).
Proof.
  destruct iterates as [x X]. pose proof speed_nonneg as HM.
  assert (Half : forall n, 0 <= M * (/ 2) ^ n) by (intros; apply Rmult_le_pos, pow_le; lra).
  assert (Cauchy : forall n k, close (x (n + k)%nat) (x n) (M * (/ 2) ^ n)).
  { induction n; intros k.
    - intros t i. destruct (X k) as (Slow & Start & -> & _). specialize (Slow 0 t i). rewrite Start, Rminus_0_r in Slow.
      assert (Rabs t <= exp (rate * Rabs t)); [| simpl; nra]. pose proof (exp_ineq1_le (rate * Rabs t)).
      pose proof (Rmult_le_pos _ _ (Rmult_le_pos _ _ HK (pos_INR m)) (Rabs_pos t)). unfold rate in *. lra.
    - replace (M * (/ 2) ^ S n) with (M * (/ 2) ^ n / 2) by (simpl; lra).
      apply (followers_closer (x (n + k)%nat) (x n)); [apply Half | apply X | apply X | apply IHn]. }
  assert (Limit : forall t i, {l | forall n, Rabs (l - x n t i) <= M * exp (rate * Rabs t) * (/ 2) ^ n}).
  { intros t i. apply (halving_limit (fun n => x n t i)). intros n k. specialize (Cauchy n k t i). lra. }
  set (z := fun t i => proj1_sig (Limit t i)).
  assert (Z : forall n, close z (x n) (M * (/ 2) ^ n)).
  { intros n t i. pose proof (proj2_sig (Limit t i) n). unfold z. lra. }
  destruct (follower z) as [y Y].
  { intros s t i. apply (below_all_halves _ _ (M * exp (rate * Rabs t) + M * exp (rate * Rabs s))). intros n.
    pose proof (Z n t i). pose proof (Z n s i). pose proof (proj1 (X n) s t i). rewrite Rabs_between in *. lra. }
  assert (Fixed : forall t, same m (y t) (z t)).
  { intros t i _. assert (B : Rabs (y t i - z t i) <= 0); [| apply Rabs_between in B; lra].
    apply (below_all_halves _ _ (M * exp (rate * Rabs t))). intros n. pose proof (Z (S n) t i).
    pose proof (followers_closer _ _ _ (x (S n)) _ (Half n) Y ltac:(apply X) (Z n) t i).
    simpl pow in *. rewrite Rabs_between in *. lra. }
  exists y. split; [apply Y |]. intros t i _. replace (F (y t) i) with (F (z t) i); [apply Y |].
  pose proof (F_lipschitz (y t) (z t) i) as B. rewrite (proj2 (distance_zero _ _ _) (Fixed t)), Rabs_between in B. lra.
Qed.
End Iteration.
