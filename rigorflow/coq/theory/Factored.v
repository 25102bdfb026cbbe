(* The loss <W, Q W> / 2 - <c, W> with W = v U factored into a number and a vector: its derivatives and inequalities.
   The first k coordinates of a point are U, and the next one is v. *)
Require Import Reals Lra Lia.
Require Import Definitions Vectors Smooth Polynomials Solutions Compactness Forms.
Open Scope R_scope.

Lemma dot_longer k x y : dot (S k) x y = dot k x y + x k * y k.
Proof. reflexivity. Qed.
Lemma dot_with_entry k u a y : dot (S k) (with_entry u k a) y = dot k u y + a * y k.
Proof.
  rewrite dot_longer, with_entry_at. f_equal. apply dot_ext; [exact (with_entry_before u k a) | apply same_refl].
Qed.
Lemma sum_basis k u i : (i < S k)%nat -> sum k (fun l => u l * basis l i) = with_entry u k 0 i.
Proof.
  intros Hi. rewrite <- (dot_basis (S k) (with_entry u k 0) i Hi), dot_with_entry, Rmult_0_l, Rplus_0_r.
  apply sum_ext. intros. unfold basis. now rewrite Nat.eqb_sym.
Qed.
Lemma basis_last k i : basis k i = with_entry (fun _ => 0) k 1 i.
Proof. unfold basis, with_entry. destruct (Nat.eqb_spec i k), (Nat.eq_dec i k); easy. Qed.
Lemma times_operator_bound m M : exists C, 0 <= C /\ forall w, norm m (times m M w) <= C * norm m w.
Proof.
  exists (sum m (fun i => norm m (M i))). split; [apply sum_nonneg; intros; apply norm_nonneg |]. intros w.
  rewrite Rmult_comm, <- sum_scale. eapply Rle_trans; [apply norm_le_sum | apply sum_le].
  intros. rewrite Rmult_comm. apply cauchy_schwarz.
Qed.

Lemma smooth_linear k a : smooth (S k) (dot k a) (fun _ => with_entry a k 0) (fun _ _ _ => 0).
Proof.
  apply (smooth_ext _ _ _ (smooth_sum k _ _ _ (fun l Hl =>
    smooth_mul (smooth_constant (a l)) (smooth_coordinate l (Nat.lt_lt_succ_r _ _ Hl))))); [reflexivity | |].
  - intros x i Hi. rewrite <- sum_basis by exact Hi. apply sum_ext. intros. ring.
  - intros x i _ j _. apply sum_zero. intros. ring.
Qed.
Lemma smooth_quadratic k Q : (forall i j, Q i j = Q j i) -> smooth (S k) (form k Q)
  (fun x i => 2 * with_entry (times k Q x) k 0 i) (fun _ i j => 2 * with_entry (fun l => with_entry (Q l) k 0 j) k 0 i).
Proof.
  intros Symmetric. apply (smooth_ext _ _ _ (smooth_sum k _ _ _ (fun l Hl =>
    smooth_mul (smooth_coordinate l (Nat.lt_lt_succ_r _ _ Hl)) (smooth_linear k (Q l))))); [reflexivity | |].
  - intros x i Hi. rewrite sum_add, sum_basis by exact Hi. unfold with_entry, times. destruct (Nat.eq_dec i k).
    + rewrite sum_zero; intros; ring.
    + rewrite (sum_ext k _ (fun l => Q i l * x l)); [unfold dot; ring |]. intros l _. rewrite (Symmetric l). ring.
  - intros x i Hi j Hj.
    rewrite (sum_ext k _ (fun l => with_entry (Q l) k 0 j * basis l i + with_entry (Q l) k 0 i * basis l j))
      by (intros; ring).
    rewrite sum_add, !sum_basis by assumption. unfold with_entry. rewrite (Symmetric j i).
    destruct (Nat.eq_dec i k), (Nat.eq_dec j k); ring.
Qed.

Section Factored.
Variables (k : nat) (Q : nat -> point) (c : point).

Definition factored (x : point) : R := x k ^ 2 * form k Q x / 2 - x k * dot k c x.
(* Q W - c, the gradient in W. *)
Definition residual (x : point) : point := sub (scale (x k) (times k Q x)) c.
Definition factored_gradient (x : point) : point := with_entry (scale (x k) (residual x)) k (dot k x (residual x)).
Definition factored_hessian (x : point) (i : nat) : point :=
  let mixed := sub (scale (2 * x k) (times k Q x)) c in
  if Nat.eq_dec i k then with_entry mixed k (form k Q x) else with_entry (scale (x k ^ 2) (Q i)) k (mixed i).
Definition imbalance (x : point) : R := x k * x k - dot k x x.

Lemma dot_residual x y : dot k y (residual x) = x k * dot k y (times k Q x) - dot k c y.
Proof. unfold residual. expand_dot. now rewrite (dot_comm k c). Qed.
Lemma gradient_squared x : dot (S k) (factored_gradient x) (factored_gradient x) =
  x k ^ 2 * dot k (residual x) (residual x) + dot k x (residual x) ^ 2.
Proof.
  unfold factored_gradient. rewrite dot_with_entry, with_entry_at.
  rewrite (dot_ext k _ _ _ _ (same_refl _ _) (with_entry_before _ k _)). expand_dot. ring.
Qed.

Lemma imbalance_conserved : conserved (S k) factored_gradient imbalance.
Proof.
  pose proof (smooth_coordinate k (Nat.lt_succ_diag_r k)) as V.
  pose proof (smooth_sum k _ _ _ (fun l Hl => let U := smooth_coordinate l (Nat.lt_lt_succ_r _ _ Hl) in smooth_mul U U))
    as U.
  pose proof (smooth_add (smooth_mul V V) (smooth_mul (smooth_constant (-1)) U)) as K.
  split; [apply (lipschitz_ext _ _ (lipschitz_value K)); intros; unfold imbalance, dot; ring |].
  exists (fun x => with_entry (scale (-2) x) k (2 * x k)). split.
  - apply (gradient_ext _ _ _ _ (smooth_gradient K)); [intros; unfold imbalance, dot; ring |]. intros x i Hi.
    rewrite sum_add, sum_basis, basis_last by exact Hi. unfold with_entry, scale. destruct (Nat.eq_dec i k); ring.
  - intros x. unfold factored_gradient. rewrite dot_with_entry, with_entry_at.
    rewrite (dot_ext k _ _ _ _ (same_refl _ _) (with_entry_before _ k _)). expand_dot. ring.
Qed.

Lemma factored_critical x : critical (S k) factored_gradient x ->
  (forall i, (i < k)%nat -> x k * times k Q x i = c i) \/ x k = 0 /\ dot k c x = 0.
Proof.
  intros Critical. pose proof (Critical k (Nat.lt_succ_diag_r k)) as Last. unfold factored_gradient in *.
  rewrite with_entry_at, dot_residual in Last. destruct (Req_dec (x k) 0) as [Zero | Nonzero]; [right; nra | left].
  intros i Hi. specialize (Critical i (Nat.lt_lt_succ_r _ _ Hi)). cbv beta in Critical.
  rewrite with_entry_before in Critical by exact Hi. unfold residual, sub, scale in Critical. nra.
Qed.

Hypothesis (Symmetric : forall i j, Q i j = Q j i).

Theorem factored_smooth : smooth (S k) factored factored_gradient factored_hessian.
Proof.
  pose proof (smooth_coordinate k (Nat.lt_succ_diag_r k)) as V.
  apply (smooth_ext _ _ _ (smooth_mul V (smooth_add
    (smooth_mul (smooth_constant (/ 2)) (smooth_mul V (smooth_quadratic k Q Symmetric)))
    (smooth_mul (smooth_constant (-1)) (smooth_linear k c))))).
  - intros. unfold factored. field.
  - intros x i _. unfold factored_gradient. rewrite basis_last, dot_residual.
    unfold with_entry, residual, sub, scale, form. destruct (Nat.eq_dec i k); field.
  - intros x i _ j _. unfold factored_hessian. rewrite !basis_last. unfold with_entry, sub, scale.
    destruct (Nat.eq_dec i k), (Nat.eq_dec j k); field.
Qed.

Hypothesis (Nonzero : 0 < dot k c c).

(* Where v = 0 the Hessian's form at (s c, 1) is <U, Q U> - 2 s |c|^2. *)
Theorem factored_saddle x : x k = 0 -> negative_on (S k) (factored_hessian x) 1.
Proof.
  intros Zero. set (s := (form k Q x + 1) / (2 * dot k c c)). set (w := with_entry (scale s c) k 1).
  apply (negative_on_line _ _ w). unfold form, w at 1. rewrite dot_with_entry.
  rewrite (dot_ext k _ _ _ (scale (-1) c) (same_refl _ _)).
  - unfold times, factored_hessian. destruct (Nat.eq_dec k k); [| easy]. cbv zeta. unfold w.
    rewrite dot_with_entry, with_entry_at, (dot_ext k _ _ _ _ (same_refl _ _) (with_entry_before _ k _)), Zero.
    expand_dot.
    assert (2 * s * dot k c c = form k Q x + 1) by (unfold s; field; lra). lra.
  - intros i Hi. unfold times, factored_hessian. destruct (Nat.eq_dec i k); [lia |]. cbv zeta. unfold w.
    rewrite dot_with_entry, with_entry_at, dot_scale_l, Zero. unfold sub, scale. ring.
Qed.

Hypothesis (Positive : forall u, 0 < dot k u u -> 0 < form k Q u).

Lemma least_eigenvalue : exists d, 0 < d /\ forall u, d * dot k u u <= form k Q u.
Proof. exact (coercive _ (lipschitz_form k Q) (form_scale k Q) Positive). Qed.

(* The loss bounds |v U|, and |x|^4 is the square of the imbalance plus 4 |v U|^2. *)
Theorem factored_bounded level kappa : exists r, forall x, factored x <= level -> imbalance x = kappa ->
  norm (S k) x <= r.
Proof.
  destruct least_eigenvalue as (d & Hd & Least). set (B := (4 * d * level + 4 * dot k c c) / (d * d)).
  exists (sqrt (sqrt (kappa * kappa + 4 * B))). intros x Low <-. apply sqrt_le_1_alt.
  rewrite <- (sqrt_square (dot (S k) x x)) by apply dot_nonneg. apply sqrt_le_1_alt. rewrite dot_longer.
  enough (x k * x k * dot k x x <= B) by (unfold imbalance; lra).
  apply (Rmult_le_reg_l (d * d)); [nra |].
  replace (d * d * B) with (4 * d * level + 4 * dot k c c) by (unfold B; field; lra).
  pose proof (dot_nonneg k (sub (scale (d * x k) x) (scale 2 c))) as Square. specialize (Least (scale (x k) x)).
  rewrite form_scale in Least. expand_dot. rewrite (dot_comm k x c) in Square. unfold factored in Low.
  apply (Rmult_le_compat_l d) in Least, Low; lra.
Qed.

(* Where L >= 0, the residual is not small, and L <= v dL/dv. *)
Theorem steep_above_zero : exists rate, 0 < rate /\ forall x, 0 <= factored x ->
  rate * factored x <= dot (S k) (factored_gradient x) (factored_gradient x).
Proof.
  destruct least_eigenvalue as (d & Hd & Least), (times_operator_bound k Q) as (C & HC & Greatest).
  assert (Hc : 0 < d * norm k c) by (apply Rmult_lt_0_compat, sqrt_lt_R0; assumption).
  destruct (small_factor (d + 2 * C) (d * norm k c)) as (e & He & Small); [lra | exact Hc |].
  exists (2 * e). split; [lra |]. intros x Above. set (W := scale (x k) x). specialize (Least W).
  specialize (Greatest W).
  assert (Work : dot k W (residual x) = factored x + form k Q W / 2).
  { unfold W, factored. rewrite form_scale, dot_scale_l, dot_residual. unfold form. field. }
  pose proof (norm_nonneg k W). pose proof (norm_nonneg k (residual x)). rewrite <- norm_squared in Least.
  assert (Short : d * norm k W <= 2 * norm k (residual x)).
  { pose proof (proj1 (Rabs_between _ _) (cauchy_schwarz k W (residual x))). nra. }
  assert (Sum : norm k c <= norm k (times k Q W) + norm k (residual x)).
  { eapply Rle_trans; [apply (norm_near k c (times k Q W)) |]. rewrite distance_comm.
    apply Rplus_le_compat_l, Req_le, norm_ext.
    intros i Hi. unfold sub, W. now rewrite (times_scale k k Q _ _ i Hi). }
  assert (Large : e <= norm k (residual x)).
  { apply (Rmult_le_reg_l (d + 2 * C)); [lra |]. apply (Rmult_le_compat_l d) in Sum, Greatest; [| lra..].
    apply (Rmult_le_compat_l C) in Short; lra. }
  assert (Pushed : factored x <= x k * dot k x (residual x)) by (rewrite <- dot_scale_l; fold W; rewrite Work; nra).
  rewrite gradient_squared, <- norm_squared. pose proof (pow2_ge_0 (e * x k - dot k x (residual x))).
  pose proof (Rmult_le_compat _ _ _ _ (Rlt_le _ _ He) (Rlt_le _ _ He) Large Large) as Squares.
  apply (Rmult_le_compat_l _ _ _ (pow2_ge_0 (x k))) in Squares. apply (Rmult_le_compat_l e) in Pushed; lra.
Qed.

(* The loss is strongly convex in W, so the residual bounds its excess over its infimum. *)
Theorem steep_away_from_zero : exists rate least, 0 < rate /\ forall x, least <= factored x /\
  rate * x k ^ 2 * (factored x - least) <= dot (S k) (factored_gradient x) (factored_gradient x).
Proof.
  destruct least_eigenvalue as (d & Hd & Least).
  set (floor := fun x => factored x - dot k (residual x) (residual x) / (2 * d)).
  assert (Floor : forall x, 2 * d * floor x = 2 * d * factored x - dot k (residual x) (residual x))
    by (intros; unfold floor; field; lra).
  assert (Convex : forall x y, floor x <= factored y).
  { intros x y. set (step := sub (scale (y k) y) (scale (x k) x)). specialize (Least step).
    assert (Taylor : factored y = factored x + dot k step (residual x) + form k Q step / 2).
    { unfold factored, form, step. rewrite dot_residual, (dot_ext k _ _ _ _ (same_refl _ _) (times_sub k k Q _ _)),
        !dot_sub_r.
      rewrite !(dot_ext k _ _ _ _ (same_refl _ _) (times_scale k k Q _ _)). expand_dot.
      rewrite (dot_times k Q x y), (dot_comm k (times k Q x)) by auto. field. }
    pose proof (dot_nonneg k (add (scale d step) (residual x))) as Square. clearbody step. expand_dot.
    rewrite (dot_comm k (residual x) step) in Square. apply (Rmult_le_reg_l (2 * d)); [lra |]. rewrite Floor, Taylor.
    apply (Rmult_le_compat_l d) in Least; lra. }
  destruct (completeness (fun l => exists x, floor x = l)) as (least & Upper & Lowest).
  { exists (factored c). now intros l [x <-]. }
  { now exists (floor c), c. }
  exists (2 * d), least. split; [lra |]. intros x. split; [apply Lowest; now intros l [y <-] |].
  assert (Excess : 2 * d * floor x <= 2 * d * least) by (apply Rmult_le_compat_l, Upper; [lra | now exists x]).
  rewrite Floor in Excess. apply (Rmult_le_compat_l _ _ _ (pow2_ge_0 (x k))) in Excess.
  rewrite gradient_squared. pose proof (pow2_ge_0 (dot k x (residual x))). lra.
Qed.

Lemma below_zero_needs_v r level : level < 0 ->
  exists e, 0 < e /\ forall x, norm (S k) x <= r -> factored x <= level -> e <= x k ^ 2.
Proof.
  intros Negative. destruct least_eigenvalue as (d & Hd & Least).
  destruct (lipschitz_bounded (lipschitz_value (smooth_linear k c)) r) as (M & HM & Bounded).
  destruct (small_factor M (- level) HM) as (e & He & Small); [lra |]. exists (e * e). split; [nra |].
  intros x Inside%Bounded Low. assert (0 <= form k Q x) by (specialize (Least x); pose proof (dot_nonneg k x); nra).
  assert (Gain : - level <= x k * dot k c x) by (unfold factored in Low; pose proof (pow2_ge_0 (x k)); nra).
  pose proof (Rle_abs (x k * dot k c x)) as Size. rewrite Rabs_mult in Size. pose proof (Rabs_pos (x k)).
  rewrite <- (pow2_abs (x k)). assert (e <= Rabs (x k)); nra.
Qed.
End Factored.
