(* The loss of Remark 5.4 with any constants, at a point b where both products v U and z Z are rho: two orbits leave it,
   one into v U > z Z and one into v U < z Z. The coordinates are U, z, Z and v. *)
Require Import Reals Lra Lia.
Require Import Definitions Vectors Smooth Polynomials Solutions Compactness Forms Avoided Departures Escape Connections.
Open Scope R_scope.

Section TwoProducts.
Variables alpha beta gamma delta : R.
Local Notation U x := (x 0%nat).
Local Notation z x := (x 1%nat).
Local Notation Z x := (x 2%nat).
Local Notation v x := (x 3%nat).

Definition two_products (x : point) : R :=
  (alpha * (v x * U x) ^ 2 + alpha * (z x * Z x) ^ 2 + beta * (v x * Z x) ^ 2 + delta * (z x * U x) ^ 2) / 2
  + gamma * (v x * U x) * (z x * Z x) - v x * U x - z x * Z x.

Let product i j := Times (Coordinate i) (Coordinate j).
Let half_square c p := Times (Number (c / 2)) (Times p p).
Let minus p q := Plus p (Times (Number (-1)) q).
Let loss := Plus
  (Plus (Plus (half_square alpha (product 3 0)) (half_square alpha (product 1 2)))
    (Plus (half_square beta (product 3 2)) (half_square delta (product 1 0))))
  (minus (Times (Number gamma) (Times (product 3 0) (product 1 2))) (Plus (product 3 0) (product 1 2))).
Let kappa := minus (Plus (product 3 3) (product 1 1)) (Plus (product 0 0) (product 2 2)).
Let lead := minus (product 3 0) (product 1 2).
Let slopes p (x : point) : point := fun i => evaluate (partial i p) x.
Let H (x : point) i j := evaluate (partial j (partial i loss)) x.
Local Ltac in_coordinates := cbv - [Rplus Rmult Rminus Ropp Rdiv Rinv IZR Rlt Rle Rgt pow].

Definition two_products_gradient : point -> point := slopes loss.
Local Notation G := two_products_gradient.

Lemma two_products_smooth : smooth 4 two_products G H.
Proof. apply (smooth_ext _ _ _ (smooth_term 4 loss eq_refl)); try easy. intros x. in_coordinates. field. Qed.
Lemma kappa_is_kept x : dot 4 (slopes kappa x) (G x) = 0.
Proof. in_coordinates. field. Qed.
Lemma two_products_form x w : let d i j := x i * w j + x j * w i in form 4 (H x) w =
  alpha * (d 3 0)%nat ^ 2 + alpha * (d 1 2)%nat ^ 2 + beta * (d 3 2)%nat ^ 2 + delta * (d 1 0)%nat ^ 2
  + 2 * (gamma * (d 3 0)%nat * (d 1 2)%nat + beta * v x * Z x * v w * Z w + delta * z x * U x * z w * U w
    + (alpha * v x * U x + gamma * z x * Z x - 1) * v w * U w + (alpha * z x * Z x + gamma * v x * U x - 1)
        * z w * Z w).
Proof. in_coordinates. lra. Qed.

Variables (sigma rho : R) (b : point).
Hypotheses (Order : 0 < alpha < gamma) (Sigma : 0 < sigma) (Rho : rho * (alpha + gamma + sigma) = 1)
  (First : v b * U b = rho) (Second : z b * Z b = rho)
  (Third : beta * (v b * Z b) ^ 2 = sigma * rho ^ 2) (Fourth : delta * (z b * U b) ^ 2 = sigma * rho ^ 2).

Lemma saddle_solved : 0 < rho /\ v b <> 0 /\ z b <> 0 /\ U b = rho / v b /\ Z b = rho / z b /\
  alpha = / rho - gamma - sigma /\ beta = sigma * (z b / v b) ^ 2 /\ delta = sigma * (v b / z b) ^ 2.
Proof.
  assert (P : 0 < rho) by (clear - Order Sigma Rho; nra).
  assert (Nv : v b <> 0) by (intros E; rewrite E in First; lra).
  assert (Nz : z b <> 0) by (intros E; rewrite E in Second; lra).
  assert (EU : U b = rho / v b) by (rewrite <- First; now field).
  assert (EZ : Z b = rho / z b) by (rewrite <- Second; now field).
  repeat split; try assumption.
  - apply (Rmult_eq_reg_l rho); [field_simplify |]; lra.
  - transitivity (beta * (v b * Z b) ^ 2 * (z b / v b / rho) ^ 2); [rewrite EZ | rewrite Third]; field; lra.
  - transitivity (delta * (z b * U b) ^ 2 * (v b / z b / rho) ^ 2); [rewrite EU | rewrite Fourth]; field; lra.
Qed.
Local Ltac at_saddle :=
  destruct saddle_solved as (? & ? & ? & EU & EZ & Ea & Eb & Ed); in_coordinates; rewrite ?EU, ?EZ, ?Ea, ?Eb, ?Ed;
    field; lra.

Lemma saddle_level : two_products b = - rho.
Proof. at_saddle. Qed.
Lemma saddle_critical : critical 4 G b.
Proof. intros [| [| [| [| i]]]] Hi; [at_saddle.. | lia]. Qed.

(* The Hessian's form is a sum of three squares, of which only that of the lead's derivative has a negative weight. *)
Let both (w : point) := v b * U w + U b * v w + z b * Z w + Z b * z w.
Let twist (w : point) := rho * (v w / v b + Z w / Z b - z w / z b - U w / U b).

Lemma saddle_form w : form 4 (H b) w =
  (alpha + gamma + sigma) / 2 * both w ^ 2 + sigma * twist w ^ 2 - (gamma + sigma - alpha) / 2 * dot 4 (slopes lead b)
    w ^ 2.
Proof. rewrite two_products_form. at_saddle. Qed.

Let stretch (signs : point) : point := fun i => signs i * b i.
Let four (p q r s : R) : point := fun i => match i with 0 => p | 1 => q | 2 => r | _ => s end%nat.

Lemma saddle_negative : negative_on 4 (H b) 1.
Proof.
  apply (negative_on_line _ _ (stretch (four 1 (-1) (-1) 1))).
  replace (form _ _ _) with (- 8 * (gamma + sigma - alpha) * rho ^ 2) by (rewrite saddle_form; at_saddle).
  pose proof (pow_lt rho 2 (proj1 saddle_solved)). nra.
Qed.
Lemma saddle_positive : positive_on 4 (H b) 2.
Proof.
  apply positive_opposite, (negative_on_plane _ _ (stretch (four 1 1 1 1)) (stretch (four (-1) (-1) 1 1))). intros s t.
  rewrite form_opposite.
  replace (form _ _ _) with (8 * rho * s ^ 2 + 16 * (sigma * rho ^ 2) * t ^ 2) by (rewrite saddle_form; at_saddle).
  pose proof (proj1 saddle_solved) as P. pose proof (Rmult_lt_0_compat _ _ Sigma (pow_lt rho 2 P)) as Q.
  pose proof (pow2_ge_0 s) as Ps. pose proof (pow2_ge_0 t) as Pt. clear - P Q Ps Pt. set (c := sigma * _) in *.
  intros Low.
  assert (s ^ 2 <= 0 /\ t ^ 2 <= 0) as [Zs Zt] by (split; nra). clear - Zs Zt. split; nra.
Qed.
Lemma saddle_regular : 0 < dot 4 (slopes kappa b) (slopes kappa b).
Proof.
  eapply Rlt_le_trans; [| apply (dot_coordinate _ _ 3); lia]. destruct saddle_solved as (_ & Nv & _).
  in_coordinates. clear - Nv. nra.
Qed.

Lemma early_sign {x} i : departs 4 G b x -> (i < 4)%nat -> b i <> 0 -> exists T, forall t, t <= T -> x t i * b i > 0.
Proof.
  intros X Hi Nonzero. destruct (departs_near _ X (lipschitz_coordinate i Hi) (Rabs_pos_lt _ Nonzero)) as [T Near].
  exists T. intros t Ht%Near. clear - Ht. split_Rabs; nra.
Qed.

(* Each of the two orbits comes below the level of b, on its own side, with the sign that b has. *)
Theorem two_products_departures : complete 4 G -> exists x y s t, only_departures 4 G b x y /\
  (two_products (x s) < - rho /\ v (x s) * U (x s) > z (x s) * Z (x s) /\ v (x s) * v b > 0) /\
  (two_products (y t) < - rho /\ z (y t) * Z (y t) > v (y t) * U (y t) /\ z (y t) * z b > 0).
Proof.
  intros Complete. pose proof (smooth_term 4 lead eq_refl) as Lead. destruct saddle_solved as (_ & Nv & Nz & _).
  destruct (crossing two_products_smooth 1 2 _ _ _ b (fun _ _ => smooth_term 4 kappa eq_refl)
    (fun _ x _ => kappa_is_kept x)
    saddle_critical (independent_one _ _ saddle_regular)
      saddle_positive eq_refl Complete saddle_negative (slopes lead b))
    as (x & y & Two & Up & Down).
  { intros w Zero. rewrite saddle_form, Zero. pose proof (pow2_ge_0 (both w)) as P.
    pose proof (pow2_ge_0 (twist w)) as Q.
    clear - Order Sigma P Q. nra. }
  pose proof Two as (X & Y & _).
  destruct (leans_above Lead X Up) as [S1 Above], (leans_above (smooth_reverse Lead) Y Down) as [T1 Below].
  destruct (early_sign 3 X ltac:(lia) Nv) as [S2 Sv], (early_sign 1 Y ltac:(lia) Nz) as [T2 Sz].
  specialize (Above _ (Rmin_l S1 S2)). specialize (Below _ (Rmin_l T1 T2)). simpl in Above, Below.
  exists x, y, (Rmin S1 S2), (Rmin T1 T2). split; [exact Two |]. rewrite <- saddle_level.
  repeat split; auto using Rmin_r, (departs_below two_products_smooth); lra.
Qed.
Lemma two_products_leaf {x a} : departs 4 G b x -> tends 4 x a ->
  v a ^ 2 + z a ^ 2 - U a ^ 2 - Z a ^ 2 = v b ^ 2 + z b ^ 2 - U b ^ 2 - Z b ^ 2.
Proof.
  intros X Limit. pose proof (smooth_conserved (smooth_term 4 kappa eq_refl) kappa_is_kept) as K.
  pose proof (conserved_limit K (entire_solution (proj1 X)) Limit) as E. rewrite (departs_conserved 0 X K) in E.
  simpl in E. lra.
Qed.
End TwoProducts.
