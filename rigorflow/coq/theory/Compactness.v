(* The theorem of Bolzano and Weierstrass in R^m, and what it gives for functions of degree two. *)
Require Import Reals Lra Lia Classical ClassicalChoice.
Require Import Definitions Vectors Smooth.
Open Scope R_scope.

Definition accumulates (m : nat) (u : nat -> point) (p : point) : Prop :=
  forall e, 0 < e -> forall N, exists n, (N <= n)%nat /\ distance m (u n) p < e.

Lemma natural_above r : exists n, r < INR n.
Proof.
  exists (Z.to_nat (up r)). rewrite INR_IZR_INZ. apply (Rlt_le_trans _ _ _ (proj1 (archimed r))), IZR_le. lia.
Qed.
Lemma reciprocal_positive n : 0 < / (INR n + 1).
Proof. apply Rinv_0_lt_compat. pose proof (pos_INR n). lra. Qed.
Lemma reciprocal_small e : 0 < e -> exists N, forall n, (N <= n)%nat -> / (INR n + 1) < e.
Proof.
  intros He. destruct (natural_above (/ e)) as [N HN]. exists N. intros n Hn%le_INR.
  pose proof (Rinv_0_lt_compat e He). rewrite <- (Rinv_inv e). apply Rinv_lt_contravar; nra.
Qed.

Lemma coordinates_accumulate m (u : nat -> point) r : (forall n i, (i < m)%nat -> Rabs (u n i) <= r) ->
  exists p : point, forall e, 0 < e -> forall N, exists n, (N <= n)%nat /\
    forall i, (i < m)%nat -> Rabs (u n i - p i) < e.
Proof.
  induction m; intros Bounded; [exists (u O); intros e _ N; exists N; split; lia |].
  destruct IHm as [p Often]; [auto |].
  destruct (choice _ (fun N => Often _ (reciprocal_positive N) N)) as [index Index].
  destruct (Bolzano_Weierstrass (fun N => u (index N) m) _ (compact_P3 (- r) r)) as [l Last].
  { intros N. apply Rabs_between. auto. }
  exists (fun i => if Nat.eq_dec i m then l else p i). intros e He N. destruct (reciprocal_small e He) as [K Small].
  destruct (Last (disc l (mkposreal e He)) (N + K)%nat) as (n & Hn & Close); [now exists (mkposreal e He) |].
  destruct (Index n) as [Late Near]. exists (index n). split; [lia |]. intros i Hi.
  destruct (Nat.eq_dec i m) as [-> | Other]; [exact Close |].
  eapply Rlt_trans; [apply Near | apply (Small n)]; lia.
Qed.
Theorem bolzano_weierstrass m (u : nat -> point) r : (forall n, norm m (u n) <= r) -> exists p, accumulates m u p.
Proof.
  intros Bounded. destruct (coordinates_accumulate m u r) as [p Often].
  { intros n i Hi. exact (Rle_trans _ _ _ (norm_coordinate m _ i Hi) (Bounded n)). }
  exists p. intros e He N. destruct (small_factor (INR m) e (pos_INR m) He) as (d & Hd & Small).
  destruct (Often d Hd N) as (n & Hn & Near). exists n. split; [exact Hn |].
  eapply Rle_lt_trans; [apply norm_le_cube | exact Small]. intros. left. now apply Near.
Qed.
Lemma accumulates_le {m f u p} c : lipschitz m f -> accumulates m u p ->
  (forall e, 0 < e -> exists N, forall n, (N <= n)%nat -> f (u n) <= c + e) -> f p <= c.
Proof.
  intros F Often Late. apply Rnot_lt_le. intros Above. assert (He : 0 < (f p - c) / 2) by lra.
  destruct (lipschitz_continuous F p _ He) as (d & Hd & Near), (Late _ He) as [N B].
  destruct (Often d Hd N) as (n & Hn%B & Close%Near%Rabs_within). lra.
Qed.

Section Functions.
Context {m : nat}.

Lemma lipschitz_opp f : lipschitz m f -> lipschitz m (fun x => - f x).
Proof. intros F. apply (lipschitz_ext _ _ (lipschitz_mul _ _ (lipschitz_constant (-1)) F)). intros. ring. Qed.
Lemma lipschitz_abs f : lipschitz m f -> lipschitz m (fun x => Rabs (f x)).
Proof.
  intros F r. destruct (F r) as (C & HC & B). exists C. split; [exact HC |]. intros x y Hx Hy.
  exact (Rle_trans _ _ _ (Rabs_triang_inv2 _ _) (B x y Hx Hy)).
Qed.
Lemma lipschitz_sum k (f : point -> point) : (forall i, (i < k)%nat -> lipschitz m (fun x => f x i)) ->
  lipschitz m (fun x => sum k (f x)).
Proof.
  induction k; intros F; [exact (lipschitz_constant 0) |].
  apply (lipschitz_add (fun x => sum k (f x)) (fun x => f x k)); auto.
Qed.
Lemma lipschitz_inner k (f g : point -> point) : (forall i, (i < k)%nat -> lipschitz m (fun x => f x i)) ->
  (forall i, (i < k)%nat -> lipschitz m (fun x => g x i)) -> lipschitz m (fun x => dot k (f x) (g x)).
Proof. intros F G. apply (lipschitz_sum k (fun x i => f x i * g x i)). intros. apply lipschitz_mul; auto. Qed.
Lemma lipschitz_square : lipschitz m (fun x => dot m x x).
Proof. apply lipschitz_inner; exact lipschitz_coordinate. Qed.

Lemma unit_multiple x : 0 < dot m x x -> exists c, c * c * dot m x x = 1.
Proof. rewrite <- norm_squared. intros P. exists (/ norm m x). field. nra. Qed.

(* A function of degree two that is positive away from 0 is at least a multiple of |x|^2. *)
Theorem coercive f : lipschitz m f -> (forall c x, f (scale c x) = c * c * f x) ->
  (forall x, 0 < dot m x x -> 0 < f x) -> exists d, 0 < d /\ forall x, d * dot m x x <= f x.
Proof.
  intros F Degree Positive. apply NNPP. intros None.
  destruct (choice (fun n x => dot m x x = 1 /\ f x <= / (INR n + 1))) as [u U].
  { intros n. apply NNPP. intros N. apply None. exists (/ (INR n + 1)). split; [apply reciprocal_positive |].
    intros x. destruct (dot_nonneg m x) as [P | Z].
    - destruct (unit_multiple x P) as [c Unit]. apply Rnot_lt_le. intros Low. apply N. exists (scale c x).
      expand_dot. rewrite Degree. split; [lra |].
      apply Rlt_le, (Rmult_le_compat_l _ _ _ (Rle_0_sqr c)) in Low. apply (Rmult_eq_compat_l (/ (INR n + 1))) in Unit.
      unfold Rsqr in Low. lra.
    - rewrite <- Z, (lipschitz_same F x (scale 0 x)), Degree; [lra |].
      intros i Hi. unfold scale. rewrite (proj1 (dot_zero m x)) by auto. ring. }
  destruct (bolzano_weierstrass m u 1) as [p Often]; [intros n; apply norm_le; destruct (U n); lra |].
  assert (- dot m p p <= -1).
  { apply (accumulates_le _ (lipschitz_opp _ lipschitz_square) Often). exists O. intros n _. destruct (U n). lra. }
  enough (f p <= 0) by (specialize (Positive p); lra). apply (accumulates_le _ F Often). intros e He.
  destruct (reciprocal_small e He) as [N Small]. exists N. intros n Hn%Small. destruct (U n). lra.
Qed.
End Functions.
