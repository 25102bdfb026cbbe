(* An orbit on which |grad L|^2 >= k (L - c) >= 0 has a finite length, and so converges. *)
Require Import Reals Lra Lia Classical ClassicalChoice.
Require Import Definitions Vectors Smooth Calculus Solutions.
Open Scope R_scope.

Lemma falling_converges f c : (forall s t, 0 <= s <= t -> f t <= f s) -> (forall t, 0 <= t -> c <= f t) ->
  exists l, forall e, 0 < e -> exists T, forall t, T <= t -> l <= f t < l + e.
Proof.
  intros Falls Bounded. destruct (completeness (fun l => forall t, 0 <= t -> l <= f t)) as (l & Upper & Least).
  - exists (f 0). intros l Low. apply Low, Rle_refl.
  - now exists c.
  - exists l. intros e He. assert (exists T, 0 <= T /\ f T < l + e) as (T & HT & Close).
    { apply NNPP. intros None. enough (l + e <= l) by lra. apply Upper. intros t Ht. apply Rnot_lt_le. eauto. }
    exists T. intros t Ht. specialize (Falls T t). split; [apply Least; intros b Low; apply Low |]; lra.
Qed.

(* f moves no faster than a budget falls, and the budget is never negative. *)
Lemma budget_converges f df budget rate : continuity f -> continuity budget -> (forall t, 0 <= t -> 0 <= budget t) ->
  (forall t, 0 < t -> derivable_pt_lim f t (df t) /\ derivable_pt_lim budget t (rate t) /\ Rabs (df t) <= - rate t) ->
  exists l, forall e, 0 < e -> exists T, forall t, T <= t -> Rabs (f t - l) < e.
Proof.
  intros Cf Cb Positive Rates.
  assert (Falls : forall c s t, -1 <= c <= 1 -> 0 <= s <= t -> budget t + c * f t <= budget s + c * f s).
  { intros c s t Hc Hs. apply (falls (fun t => budget t + c * f t) (fun t => rate t + c * df t)); [| | apply Hs |].
    - exact (continuity_plus _ _ Cb (continuity_scal _ c Cf)).
    - intros u Hu. destruct (Rates u) as (Df & Db & _); [lra |].
      exact (derivable_pt_lim_plus _ _ _ _ _ Db (derivable_pt_lim_scal _ c _ _ Df)).
    - intros u Hu. destruct (Rates u) as (_ & _ & Slow%Rabs_between); nra. }
  destruct (falling_converges budget 0) as [a A]; [intros s t Hs; specialize (Falls 0 s t); lra | exact Positive |].
  destruct (falling_converges (fun t => budget t + 1 * f t) (f 0 - budget 0)) as [b B].
  { intros. apply Falls; lra. }
  { intros t Ht. specialize (Falls (-1) 0 t). specialize (Positive t). lra. }
  exists (b - a). intros e He. destruct (A e He) as [T P], (B e He) as [U Q]. exists (Rmax T U). intros t Ht.
  specialize (P t (Rle_trans _ _ _ (Rmax_l T U) Ht)). specialize (Q t (Rle_trans _ _ _ (Rmax_r T U) Ht)).
  apply Rabs_within. lra.
Qed.

Theorem gradient_convergence {m L G H} (S : smooth m L G H) {x} k c : solution m G x -> 0 < k ->
  (forall t, 0 <= t -> c <= L (x t) /\ k * (L (x t) - c) <= dot m (G (x t)) (G (x t))) -> exists a, tends m x a.
Proof.
  intros [C M] Hk Steep. set (up := fun t => exp (k / 2 * t)). set (down := fun t => exp (- (k / 2) * t)).
  assert (Limits : forall i, exists l, (i < m)%nat ->
    forall e, 0 < e -> exists T, forall t, T <= t -> Rabs (x t i - l) < e); [| exact (choice _ Limits)].
  intros i. destruct (lt_dec i m) as [Hi | Hi]; [| now exists 0].
  destruct (budget_converges (fun t => x t i) (fun t => - G (x t) i) (fun t => (L (x t) - c) * up t + / k * down t)
    (fun t => (k / 2 * (L (x t) - c) - dot m (G (x t)) (G (x t))) * up t - down t / 2)) as [l B];
      [auto | | | | now exists l].
  - apply (continuity_plus (fun t => _ * up t));
      [apply (continuity_mult (fun t => L (x t) - c)) | apply continuity_scal].
    + exact (curve_along (lipschitz_add _ _ (lipschitz_value S) (lipschitz_constant (- c))) C).
    + intros t. eapply derivative_continuous, derivative_exp.
    + intros t. eapply derivative_continuous, derivative_exp.
  - intros t [Above _]%Steep. apply Rplus_le_le_0_compat; apply Rmult_le_pos; try apply Rlt_le, exp_pos; [lra |].
    now apply Rlt_le, Rinv_0_lt_compat.
  - intros t Ht. split; [now apply M |]. split.
    + pose proof (derivable_pt_lim_minus _ _ _ _ _ (moves_along (smooth_gradient S) (M t Ht))
        (derivable_pt_lim_const c t)) as D.
      apply (derivative_ext _ _ _ _ _ (derivable_pt_lim_plus _ _ _ _ _
        (derivable_pt_lim_mult _ _ _ _ _ D (derivative_exp (k / 2) t))
        (derivable_pt_lim_scal _ (/ k) _ _ (derivative_exp (- (k / 2)) t)))); [reflexivity |].
      unfold up, down, minus_fct, fct_cte. field. lra.
    + destruct (Steep t (Rlt_le _ _ Ht)) as [_ Rate]. pose proof (dot_coordinate m (G (x t)) i Hi) as Part.
      assert (Up : 0 < up t) by apply exp_pos. rewrite Rabs_Ropp.
      replace (down t) with (/ up t) by (unfold up, down; rewrite <- exp_Ropp; f_equal; ring).
      pose proof (Rsqr_abs (G (x t) i)) as Square. unfold Rsqr in Square. set (g := Rabs _) in *.
      assert (Mean : 0 <= (g * up t - 1) ^ 2 * / up t) by (apply Rle_mult_inv_pos; [apply pow2_ge_0 | exact Up]).
      replace (_ ^ 2 * _) with (g * g * up t - 2 * g + / up t) in Mean by (field; lra). nra.
Qed.
