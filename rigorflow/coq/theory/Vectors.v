(* Finite sums, and the Euclidean norm of R^m. *)
Require Import Reals Lra Lia.
Require Import Definitions.
Open Scope R_scope.

Lemma sum_ext m f g : (forall i, (i < m)%nat -> f i = g i) -> sum m f = sum m g.
Proof. induction m; intros E; simpl; [reflexivity |]. rewrite IHm, E; auto. Qed.
Lemma sum_le m f g : (forall i, (i < m)%nat -> f i <= g i) -> sum m f <= sum m g.
Proof. induction m; intros E; simpl; [lra |]. apply Rplus_le_compat; auto. Qed.
Lemma sum_constant m c : sum m (fun _ => c) = INR m * c.
Proof. induction m; [simpl; ring |]. rewrite S_INR. simpl. rewrite IHm. ring. Qed.
Lemma sum_zero m f : (forall i, (i < m)%nat -> f i = 0) -> sum m f = 0.
Proof. intros E. rewrite (sum_ext _ _ _ E), sum_constant. ring. Qed.
Lemma sum_nonneg m f : (forall i, (i < m)%nat -> 0 <= f i) -> 0 <= sum m f.
Proof. intros P. rewrite <- (sum_zero m (fun _ => 0)) by reflexivity. now apply sum_le. Qed.
Lemma sum_add m f g : sum m (fun i => f i + g i) = sum m f + sum m g.
Proof. induction m; simpl; lra. Qed.
Lemma sum_sub m f g : sum m (fun i => f i - g i) = sum m f - sum m g.
Proof. induction m; simpl; lra. Qed.
Lemma sum_scale m c f : sum m (fun i => c * f i) = c * sum m f.
Proof. induction m; simpl; [| rewrite IHm]; ring. Qed.
Lemma sum_swap m k (f : nat -> nat -> R) : sum m (fun i => sum k (f i)) = sum k (fun j => sum m (fun i => f i j)).
Proof. induction m; simpl; [now rewrite sum_zero | now rewrite sum_add, IHm]. Qed.
Lemma sum_term m f i : (forall j, (j < m)%nat -> 0 <= f j) -> (i < m)%nat -> f i <= sum m f.
Proof.
  induction m; intros P Hi; [lia |]. simpl. destruct (Nat.eq_dec i m) as [-> | N].
  - assert (0 <= sum m f) by (apply sum_nonneg; auto). lra.
  - assert (f i <= sum m f) by (apply IHm; [auto | lia]). assert (0 <= f m) by auto. lra.
Qed.
Lemma sum_abs m f : Rabs (sum m f) <= sum m (fun i => Rabs (f i)).
Proof. induction m; simpl; [rewrite Rabs_R0; lra |]. pose proof (Rabs_triang (sum m f) (f m)). lra. Qed.

Definition add (x y : point) : point := fun i => x i + y i.
Definition sub (x y : point) : point := fun i => x i - y i.
Definition scale (c : R) (x : point) : point := fun i => c * x i.
Definition basis (i : nat) : point := fun j => if Nat.eqb j i then 1 else 0.
Definition times (m : nat) (M : nat -> point) (w : point) : point := fun i => dot m (M i) w.
Definition same (m : nat) (x y : point) : Prop := forall i, (i < m)%nat -> x i = y i.
Definition norm (m : nat) (x : point) : R := sqrt (dot m x x).
Definition distance (m : nat) (x y : point) : R := norm m (sub x y).

Lemma same_refl m x : same m x x. Proof. now intros i _. Qed.
Lemma same_sym m x y : same m x y -> same m y x. Proof. intros E i Hi. symmetry. auto. Qed.
Lemma same_trans m x y z : same m x y -> same m y z -> same m x z.
Proof. intros E F i Hi. rewrite E; auto. Qed.

Lemma dot_ext m x x' y y' : same m x x' -> same m y y' -> dot m x y = dot m x' y'.
Proof. intros X Y. apply sum_ext. intros. now rewrite X, Y. Qed.
Lemma dot_comm m x y : dot m x y = dot m y x.
Proof. apply sum_ext. intros. ring. Qed.
Lemma dot_add_l m x y z : dot m (add x y) z = dot m x z + dot m y z.
Proof. unfold dot, add. rewrite <- sum_add. apply sum_ext. intros. ring. Qed.
Lemma dot_sub_l m x y z : dot m (sub x y) z = dot m x z - dot m y z.
Proof. unfold dot, sub. rewrite <- sum_sub. apply sum_ext. intros. ring. Qed.
Lemma dot_scale_l m c x y : dot m (scale c x) y = c * dot m x y.
Proof. unfold dot, scale. rewrite <- sum_scale. apply sum_ext. intros. ring. Qed.
Lemma dot_add_r m x y z : dot m z (add x y) = dot m z x + dot m z y.
Proof. rewrite !(dot_comm m z). apply dot_add_l. Qed.
Lemma dot_sub_r m x y z : dot m z (sub x y) = dot m z x - dot m z y.
Proof. rewrite !(dot_comm m z). apply dot_sub_l. Qed.
Lemma dot_scale_r m c x y : dot m y (scale c x) = c * dot m y x.
Proof. rewrite !(dot_comm m y). apply dot_scale_l. Qed.
Lemma dot_opp_r m x y : dot m x (fun i => - y i) = - dot m x y.
Proof. unfold dot. induction m; simpl; lra. Qed.
Ltac expand_dot := repeat rewrite ?dot_add_l, ?dot_add_r, ?dot_sub_l, ?dot_sub_r, ?dot_scale_l, ?dot_scale_r in *.

Lemma dot_basis m x i : (i < m)%nat -> dot m x (basis i) = x i.
Proof.
  unfold dot, basis. induction m; intros Hi; [lia |]. simpl. destruct (Nat.eqb_spec m i) as [-> | N].
  - rewrite sum_zero; [ring |]. intros j Hj. destruct (Nat.eqb_spec j i); [lia | ring].
  - rewrite IHm by lia. ring.
Qed.
Lemma dot_times m M x y : (forall i j, (i < m)%nat -> (j < m)%nat -> M i j = M j i) ->
  dot m x (times m M y) = dot m (times m M x) y.
Proof.
  intros S. unfold times, dot.
  rewrite (sum_ext m _ (fun i => sum m (fun j => x i * (M i j * y j)))) by (intros; now rewrite sum_scale).
  rewrite sum_swap. apply sum_ext. intros j Hj. rewrite Rmult_comm, <- sum_scale.
  apply sum_ext. intros i Hi. rewrite (S i j) by assumption. ring.
Qed.
Lemma dot_nonneg m x : 0 <= dot m x x.
Proof. apply sum_nonneg. intros. nra. Qed.
Lemma dot_coordinate m x i : (i < m)%nat -> x i * x i <= dot m x x.
Proof. apply (sum_term m (fun i => x i * x i)). intros. nra. Qed.
Lemma dot_zero m x : dot m x x = 0 <-> forall i, (i < m)%nat -> x i = 0.
Proof.
  split; intros E; [intros i Hi; pose proof (dot_coordinate m x i Hi); nra |].
  apply sum_zero. intros. rewrite E by assumption. ring.
Qed.
Lemma dot_squared m x y : dot m x y ^ 2 <= dot m x x * dot m y y.
Proof.
  destruct (dot_nonneg m y) as [P | Z].
  - pose proof (dot_nonneg m (sub (scale (dot m y y) x) (scale (dot m x y) y))) as N.
    expand_dot. rewrite (dot_comm m y x) in N. apply (Rmult_le_reg_l (dot m y y)); lra.
  - rewrite <- Z. replace (dot m x y) with 0; [lra |]. symmetry. apply sum_zero. intros.
    rewrite (proj1 (dot_zero m y)) by auto. ring.
Qed.

Lemma Rabs_between a b : Rabs a <= b <-> - b <= a <= b.
Proof. unfold Rabs. destruct (Rcase_abs a); lra. Qed.
Lemma Rabs_within a b : Rabs a < b <-> - b < a < b.
Proof. unfold Rabs. destruct (Rcase_abs a); lra. Qed.

Lemma norm_nonneg m x : 0 <= norm m x. Proof. apply sqrt_pos. Qed.
Lemma norm_squared m x : norm m x * norm m x = dot m x x. Proof. apply sqrt_sqrt, dot_nonneg. Qed.
Lemma norm_ext m x y : same m x y -> norm m x = norm m y.
Proof. intros E. unfold norm. now rewrite (dot_ext _ _ _ _ _ E E). Qed.
Lemma norm_le m x r : 0 <= r -> dot m x x <= r * r -> norm m x <= r.
Proof. rewrite <- norm_squared. pose proof (norm_nonneg m x). nra. Qed.
Theorem cauchy_schwarz m x y : Rabs (dot m x y) <= norm m x * norm m y.
Proof.
  pose proof (dot_squared m x y) as S. rewrite <- !norm_squared in S.
  pose proof (Rmult_le_pos _ _ (norm_nonneg m x) (norm_nonneg m y)).
  apply Rsqr_incr_0_var; [| assumption]. rewrite <- Rsqr_abs. unfold Rsqr. lra.
Qed.
Lemma norm_add m x y : norm m (add x y) <= norm m x + norm m y.
Proof.
  apply norm_le; [pose proof (norm_nonneg m x); pose proof (norm_nonneg m y); lra |].
  expand_dot. rewrite (dot_comm m y x), <- !norm_squared.
  pose proof (proj1 (Rabs_between _ _) (cauchy_schwarz m x y)). lra.
Qed.
Lemma norm_scale m c x : norm m (scale c x) = Rabs c * norm m x.
Proof. unfold norm. expand_dot. rewrite <- Rmult_assoc, sqrt_mult_alt, <- sqrt_Rsqr_abs by nra. reflexivity. Qed.
Lemma norm_coordinate m x i : (i < m)%nat -> Rabs (x i) <= norm m x.
Proof. intros Hi. rewrite <- sqrt_Rsqr_abs. now apply sqrt_le_1_alt, dot_coordinate. Qed.
Lemma norm_le_sum m x : norm m x <= sum m (fun i => Rabs (x i)).
Proof.
  assert (P : forall k, 0 <= sum k (fun i => Rabs (x i))) by (intros; apply sum_nonneg; intros; apply Rabs_pos).
  apply norm_le; [apply P |]. unfold dot. induction m; simpl; [lra |].
  pose proof (Rmult_le_pos _ _ (P m) (Rabs_pos (x m))). pose proof (Rsqr_abs (x m)). unfold Rsqr in *. lra.
Qed.
Lemma norm_le_cube m x r : (forall i, (i < m)%nat -> Rabs (x i) <= r) -> norm m x <= INR m * r.
Proof. intros B. rewrite <- sum_constant. eapply Rle_trans; [apply norm_le_sum | now apply sum_le]. Qed.

Lemma distance_nonneg m x y : 0 <= distance m x y. Proof. apply norm_nonneg. Qed.
Lemma distance_comm m x y : distance m x y = distance m y x.
Proof. unfold distance, norm. f_equal. apply sum_ext. intros. unfold sub. ring. Qed.
Lemma distance_ext m x x' y y' : same m x x' -> same m y y' -> distance m x y = distance m x' y'.
Proof. intros X Y. apply norm_ext. intros i Hi. unfold sub. now rewrite X, Y. Qed.
Lemma distance_triangle m x y z : distance m x z <= distance m x y + distance m y z.
Proof. eapply Rle_trans; [| apply norm_add]. right. apply norm_ext. intros i _. unfold add, sub. ring. Qed.
Lemma distance_coordinate m x y i : (i < m)%nat -> Rabs (x i - y i) <= distance m x y.
Proof. apply (norm_coordinate m (sub x y)). Qed.
Lemma distance_zero m x y : distance m x y = 0 <-> same m x y.
Proof.
  split; intros E.
  - intros i Hi. pose proof (proj1 (Rabs_between _ _) (distance_coordinate m x y i Hi)). lra.
  - unfold distance, norm. rewrite (proj2 (dot_zero _ _)); [apply sqrt_0 |]. intros. unfold sub. rewrite E; auto; ring.
Qed.
Lemma distance_self m x : distance m x x = 0. Proof. apply distance_zero, same_refl. Qed.
Lemma norm_near m x y : norm m x <= norm m y + distance m x y.
Proof. eapply Rle_trans; [| apply norm_add]. right. apply norm_ext. intros i _. unfold add, sub. ring. Qed.

(* What holds of each coordinate for all large numbers holds of all coordinates at once. Likewise for small ones. *)
Lemma all_large m (P : nat -> R -> Prop) : (forall i, (i < m)%nat -> exists T, forall t, T <= t -> P i t) ->
  exists T, 0 < T /\ forall t, T <= t -> forall i, (i < m)%nat -> P i t.
Proof.
  induction m; intros A; [exists 1; split; [lra | lia] |].
  destruct IHm as (T & HT & B); [auto |]. destruct (A m) as [S C]; [lia |].
  pose proof (Rmax_l T S). pose proof (Rmax_r T S). exists (Rmax T S). split; [lra |].
  intros t Ht i Hi. destruct (Nat.eq_dec i m) as [-> | N]; [apply C; lra | apply B; [lra | lia]].
Qed.
Lemma all_small m (P : nat -> R -> Prop) : (forall i, (i < m)%nat -> exists d, 0 < d /\ forall r, r < d -> P i r) ->
  exists d, 0 < d /\ forall r, r < d -> forall i, (i < m)%nat -> P i r.
Proof.
  induction m; intros A; [exists 1; split; [lra | lia] |].
  destruct IHm as (d & Hd & B); [auto |]. destruct (A m) as (e & He & C); [lia |].
  pose proof (Rmin_l d e). pose proof (Rmin_r d e). exists (Rmin d e). split; [now apply Rmin_pos |].
  intros r Hr i Hi. destruct (Nat.eq_dec i m) as [-> | N]; [apply C; lra | apply B; [lra | lia]].
Qed.
Lemma small_factor C e : 0 <= C -> 0 < e -> exists d, 0 < d /\ C * d < e.
Proof.
  intros HC He. assert (0 < e / (C + 1)) by (apply Rdiv_lt_0_compat; lra). exists (e / (C + 1)).
  assert ((C + 1) * (e / (C + 1)) = e) by (field; lra). lra.
Qed.

Lemma tends_distance m x a : tends m x a <-> forall e, 0 < e -> exists T, forall t, T <= t -> distance m (x t) a < e.
Proof.
  split.
  - intros X e He. destruct (small_factor (INR m) e (pos_INR m) He) as (d & Hd & S).
    destruct (all_large m _ (fun i Hi => X i Hi d Hd)) as (T & _ & B). exists T. intros t Ht.
    eapply Rle_lt_trans; [apply norm_le_cube | exact S]. intros. left. now apply B.
  - intros X i Hi e He. destruct (X e He) as [T B]. exists T. intros.
    eapply Rle_lt_trans; [apply distance_coordinate, Hi | auto].
Qed.
