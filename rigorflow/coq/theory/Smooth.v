(* What the theory asks of a loss: a gradient and a Hessian that are Lipschitz on each ball. *)
Require Import Reals Lra Lia.
Require Import Definitions Vectors.
Open Scope R_scope.

(* f is Lipschitz on each ball. So it depends on the first m coordinates only. *)
Definition lipschitz (m : nat) (f : point -> R) : Prop :=
  forall r, exists C, 0 <= C /\ forall x y, norm m x <= r -> norm m y <= r -> Rabs (f x - f y) <= C * distance m x y.
Definition velocity (m : nat) (x : R -> point) (t : R) (w : point) : Prop :=
  forall i, (i < m)%nat -> derivable_pt_lim (fun s => x s i) t (w i).
(* The chain rule holds along every curve. *)
Definition gradient (m : nat) (f : point -> R) (g : point -> point) : Prop :=
  forall x t w, velocity m x t w -> derivable_pt_lim (fun s => f (x s)) t (dot m (g (x t)) w).

Record smooth (m : nat) (L : point -> R) (G : point -> point) (H : point -> nat -> point) : Prop := {
  smooth_gradient : gradient m L G;
  smooth_hessian : forall i, (i < m)%nat -> gradient m (fun x => G x i) (fun x => H x i);
  smooth_symmetric : forall x i j, (i < m)%nat -> (j < m)%nat -> H x i j = H x j i;
  lipschitz_value : lipschitz m L;
  lipschitz_gradient : forall i, (i < m)%nat -> lipschitz m (fun x => G x i);
  lipschitz_hessian : forall i j, (i < m)%nat -> (j < m)%nat -> lipschitz m (fun x => H x i j) }.
Arguments smooth_gradient {m L G H}. Arguments smooth_hessian {m L G H}. Arguments smooth_symmetric {m L G H}.
Arguments lipschitz_value {m L G H}. Arguments lipschitz_gradient {m L G H}. Arguments lipschitz_hessian {m L G H}.

Definition critical (m : nat) (G : point -> point) (x : point) : Prop := forall i, (i < m)%nat -> G x i = 0.

Lemma derivative_ext f g t d e : derivable_pt_lim f t d -> (forall s, f s = g s) -> d = e -> derivable_pt_lim g t e.
Proof. intros D E <- r Hr. destruct (D r Hr) as [delta B]. exists delta. intros. rewrite <- !E. auto. Qed.
Lemma derivative_line a b t : derivable_pt_lim (fun s => a + s * b) t b.
Proof.
  intros e He. exists (mkposreal 1 Rlt_0_1). intros h Hh _.
  replace (_ - b) with 0 by now field. now rewrite Rabs_R0.
Qed.
Lemma derivative_sum m (f : R -> point) t w : velocity m f t w -> derivable_pt_lim (fun s => sum m (f s)) t (sum m w).
Proof.
  induction m; intros V; [apply (derivable_pt_lim_const 0) |].
  apply (derivable_pt_lim_plus (fun s => sum m (f s)) (fun s => f s m)); [apply IHm; intros i Hi |]; apply V; lia.
Qed.
Lemma derivative_dot m x y t v w : velocity m x t v -> velocity m y t w ->
  derivable_pt_lim (fun s => dot m (x s) (y s)) t (dot m v (y t) + dot m (x t) w).
Proof.
  intros X Y. unfold dot. rewrite <- sum_add. apply (derivative_sum m (fun s i => x s i * y s i)).
  intros i Hi. exact (derivable_pt_lim_mult _ _ _ _ _ (X i Hi) (Y i Hi)).
Qed.
Lemma velocity_sub m x y t v w : velocity m x t v -> velocity m y t w ->
  velocity m (fun s => sub (x s) (y s)) t (sub v w).
Proof. intros X Y i Hi. exact (derivable_pt_lim_minus _ _ _ _ _ (X i Hi) (Y i Hi)). Qed.

Section Functions.
Context {m : nat}.

Lemma lipschitz_same {f} : lipschitz m f -> forall x y, same m x y -> f x = f y.
Proof.
  intros F x y E. destruct (F (norm m x)) as (C & _ & B).
  specialize (B x y (Rle_refl _) (Req_le _ _ (eq_sym (norm_ext _ _ _ E)))).
  rewrite (proj2 (distance_zero _ _ _) E) in B. apply Rabs_between in B. lra.
Qed.
Lemma lipschitz_bounded {f} : lipschitz m f -> forall r, exists M, 0 <= M /\ forall x, norm m x <= r -> Rabs (f x) <= M.
Proof.
  intros F r. destruct (F r) as (C & HC & B). set (o := fun _ : nat => 0).
  exists (Rabs (f o) + C * Rabs r). split; [pose proof (Rabs_pos (f o)); pose proof (Rabs_pos r); nra |].
  intros x Hx. assert (O : norm m o <= INR m * 0) by (apply norm_le_cube; intros; unfold o; rewrite Rabs_R0; lra).
  assert (D : distance m x o = norm m x) by (apply norm_ext; intros i _; unfold sub, o; ring).
  pose proof (norm_nonneg m x). specialize (B x o Hx ltac:(lra)). rewrite D in B.
  pose proof (Rabs_triang_inv (f x) (f o)). pose proof (Rle_abs r). nra.
Qed.
Lemma lipschitz_continuous {f} : lipschitz m f ->
  forall a e, 0 < e -> exists d, 0 < d /\ forall x, distance m x a < d -> Rabs (f x - f a) < e.
Proof.
  intros F a e He. destruct (F (norm m a + 1)) as (C & HC & B). destruct (small_factor C e HC He) as (d & Hd & S).
  exists (Rmin d 1). split; [apply Rmin_pos; lra |]. intros x Hx.
  pose proof (Rmin_l d 1). pose proof (Rmin_r d 1). pose proof (norm_near m x a).
  specialize (B x a ltac:(lra) ltac:(lra)). nra.
Qed.
Lemma lipschitz_tends {f x a} : lipschitz m f -> tends m x a ->
  forall e, 0 < e -> exists T, forall t, T <= t -> Rabs (f (x t) - f a) < e.
Proof.
  intros F X e He. destruct (lipschitz_continuous F a e He) as (d & Hd & B).
  destruct (proj1 (tends_distance _ _ _) X d Hd) as [T N]. exists T. auto.
Qed.
Lemma lipschitz_field {g : point -> point} : (forall i, (i < m)%nat -> lipschitz m (fun x => g x i)) ->
  forall r, exists C, 0 <= C /\
    forall x y, norm m x <= r -> norm m y <= r -> distance m (g x) (g y) <= C * distance m x y.
Proof.
  intros F r.
  destruct (all_large m (fun i C => forall x y, norm m x <= r -> norm m y <= r ->
    Rabs (g x i - g y i) <= C * distance m x y)) as (C & HC & B).
  { intros i Hi. destruct (F i Hi r) as (C & _ & B). exists C. intros D HD x y Hx Hy.
    specialize (B x y Hx Hy). pose proof (distance_nonneg m x y). nra. }
  exists (INR m * C). split; [pose proof (pos_INR m); nra |]. intros x y Hx Hy.
  rewrite Rmult_assoc. apply norm_le_cube. intros i Hi. now apply (B C (Rle_refl C)).
Qed.

Lemma lipschitz_ext f g : lipschitz m f -> (forall x, f x = g x) -> lipschitz m g.
Proof. intros F E r. destruct (F r) as (C & HC & B). exists C. split; [exact HC |]. intros. rewrite <- !E. auto. Qed.
Lemma lipschitz_constant c : lipschitz m (fun _ => c).
Proof. intros r. exists 0. split; [lra |]. intros. apply Rabs_between. lra. Qed.
Lemma lipschitz_coordinate i : (i < m)%nat -> lipschitz m (fun x => x i).
Proof. intros Hi r. exists 1. split; [lra |]. intros. rewrite Rmult_1_l. now apply distance_coordinate. Qed.
Lemma lipschitz_add f g : lipschitz m f -> lipschitz m g -> lipschitz m (fun x => f x + g x).
Proof.
  intros F G r. destruct (F r) as (C & HC & A), (G r) as (D & HD & B). exists (C + D). split; [lra |].
  intros x y Hx Hy. specialize (A x y Hx Hy). specialize (B x y Hx Hy). rewrite Rabs_between in *. lra.
Qed.
Lemma lipschitz_mul f g : lipschitz m f -> lipschitz m g -> lipschitz m (fun x => f x * g x).
Proof.
  intros F G r. destruct (F r) as (C & HC & A), (G r) as (D & HD & B).
  destruct (lipschitz_bounded F r) as (M & HM & A'), (lipschitz_bounded G r) as (N & HN & B').
  exists (M * D + N * C). split; [nra |]. intros x y Hx Hy.
  replace (f x * g x - f y * g y) with (f x * (g x - g y) + g y * (f x - f y)) by ring.
  eapply Rle_trans; [apply Rabs_triang |]. rewrite !Rabs_mult, Rmult_plus_distr_r, !Rmult_assoc.
  apply Rplus_le_compat; apply Rmult_le_compat; auto using Rabs_pos.
Qed.

Lemma gradient_ext f f' g g' : gradient m f g -> (forall x, f x = f' x) -> (forall x, same m (g x) (g' x)) ->
  gradient m f' g'.
Proof. intros D E E' x t w V. apply (derivative_ext _ _ _ _ _ (D x t w V)); auto using dot_ext, same_refl. Qed.
Lemma gradient_constant c : gradient m (fun _ => c) (fun _ _ => 0).
Proof. intros x t w _. unfold dot. rewrite sum_zero by (intros; ring). apply (derivable_pt_lim_const c). Qed.
Lemma gradient_coordinate i : (i < m)%nat -> gradient m (fun x => x i) (fun _ => basis i).
Proof. intros Hi x t w V. rewrite dot_comm, dot_basis; auto. Qed.
Lemma gradient_add {f g df dg} : gradient m f df -> gradient m g dg ->
  gradient m (fun x => f x + g x) (fun x => add (df x) (dg x)).
Proof. intros F G x t w V. rewrite dot_add_l. exact (derivable_pt_lim_plus _ _ _ _ _ (F x t w V) (G x t w V)). Qed.
Lemma gradient_mul {f g df dg} : gradient m f df -> gradient m g dg ->
  gradient m (fun x => f x * g x) (fun x => add (scale (g x) (df x)) (scale (f x) (dg x))).
Proof.
  intros F G x t w V. expand_dot. rewrite (Rmult_comm (g _)).
  exact (derivable_pt_lim_mult _ _ _ _ _ (F x t w V) (G x t w V)).
Qed.

(* The mean value theorem, on the segment from y to x. *)
Lemma gradient_mean {f g} : gradient m f g -> lipschitz m f -> forall x y,
  exists s, 0 <= s <= 1 /\ f x - f y = dot m (g (add y (scale s (sub x y)))) (sub x y).
Proof.
  intros D F x y. set (p := fun s => add y (scale s (sub x y))).
  destruct (MVT_cor2 (fun s => f (p s)) (fun s => dot m (g (p s)) (sub x y)) 0 1 Rlt_0_1) as (s & E & Hs).
  { intros s _. apply D. intros i _. apply derivative_line. }
  exists s. split; [lra |].
  rewrite (lipschitz_same F (p 1) x), (lipschitz_same F (p 0) y) in E by (intros i _; unfold p, add, scale, sub; ring).
  fold (p s). lra.
Qed.
(* Near b, f differs from its linear part at b by a function with a small Lipschitz constant. *)
Lemma gradient_near {f g} : gradient m f g -> lipschitz m f -> (forall i, (i < m)%nat -> lipschitz m (fun x => g x i)) ->
  forall b e, 0 < e -> exists r, 0 < r /\ forall x y, distance m x b <= r -> distance m y b <= r ->
    Rabs (f x - f y - dot m (g b) (sub x y)) <= e * distance m x y.
Proof.
  intros D F G b e He. destruct (lipschitz_field G (norm m b + 1)) as (C & HC & B).
  destruct (small_factor C e HC He) as (d & Hd & S). exists (Rmin d 1). split; [apply Rmin_pos; lra |].
  pose proof (Rmin_l d 1). pose proof (Rmin_r d 1). intros x y Hx Hy.
  destruct (gradient_mean D F x y) as (s & Hs & ->). set (p := add _ _).
  assert (P : distance m p b <= Rmin d 1).
  { unfold distance. rewrite (norm_ext m _ (add (scale s (sub x b)) (scale (1 - s) (sub y b))))
      by (intros i _; unfold p, add, scale, sub; ring).
    eapply Rle_trans; [apply norm_add |]. rewrite !norm_scale, !Rabs_pos_eq by lra. unfold distance in Hx, Hy. nra. }
  rewrite <- dot_sub_l. eapply Rle_trans; [apply cauchy_schwarz |]. apply Rmult_le_compat_r; [apply norm_nonneg |].
  pose proof (norm_near m p b). eapply Rle_trans; [apply (B p b); lra | nra].
Qed.
End Functions.

Section Loss.
Context {m L G H} (S : smooth m L G H).

Lemma smooth_same x y : same m x y -> same m (G x) (G y).
Proof. intros E i Hi. exact (lipschitz_same (lipschitz_gradient S i Hi) x y E). Qed.
Lemma smooth_slope x i g : (i < m)%nat -> slope L x i g <-> g = G x i.
Proof.
  intros Hi. assert (D : slope L x i (G x i)).
  { set (y := fun s j => if Nat.eqb j i then x j + s else x j).
    rewrite (smooth_same x (y 0)), <- (dot_basis m (G (y 0)) i Hi);
      [| intros j _; unfold y; destruct (Nat.eqb j i); ring | exact Hi].
    apply (smooth_gradient S y). intros j _.
    apply (derivative_ext _ _ _ _ _ (derivative_line (x j) (basis i j) 0)); [| reflexivity].
    intros. unfold y, basis. destruct (Nat.eqb j i); ring. }
  split; [intros E; exact (uniqueness_limite _ _ _ _ E D) | now intros ->].
Qed.
Lemma value_near b e : 0 < e -> exists r, 0 < r /\ forall x y, distance m x b <= r -> distance m y b <= r ->
  Rabs (L x - L y - dot m (G b) (sub x y)) <= e * distance m x y.
Proof. exact (gradient_near (smooth_gradient S) (lipschitz_value S) (lipschitz_gradient S) b e). Qed.
Lemma field_near b e : 0 < e -> exists r, 0 < r /\ forall x y, distance m x b <= r -> distance m y b <= r ->
  distance m (sub (G x) (G y)) (times m (H b) (sub x y)) <= e * distance m x y.
Proof.
  intros He. destruct (small_factor (INR m) e (pos_INR m) He) as (d & Hd & Small).
  destruct (all_small m (fun i r => forall x y, distance m x b <= r -> distance m y b <= r ->
    Rabs (G x i - G y i - dot m (H b i) (sub x y)) <= d * distance m x y)) as (r & Hr & B).
  { intros i Hi. destruct (gradient_near (smooth_hessian S i Hi) (lipschitz_gradient S i Hi)
      (fun j => lipschitz_hessian S i j Hi) b d Hd) as (r & Hr & B).
    exists r. split; [exact Hr |]. intros. apply B; lra. }
  exists (r / 2). split; [lra |]. intros x y Hx Hy. pose proof (distance_nonneg m x y).
  apply Rle_trans with (INR m * (d * distance m x y)); [| nra].
  apply norm_le_cube. intros i Hi. apply (B (r / 2)); auto. lra.
Qed.
End Loss.
