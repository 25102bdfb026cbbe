(* Quadratic forms that are negative definite on a subspace. *)
Require Import Reals Lra Lia Classical.
Require Import Definitions Vectors Smooth Compactness.
Open Scope R_scope.

Definition form (m : nat) (M : nat -> point) (w : point) : R := dot m w (times m M w).
Definition combination (j : nat) (a : nat -> point) (t : point) : point := fun i => sum j (fun l => t l * a l i).
Definition independent (m j : nat) (a : nat -> point) : Prop :=
  forall t, (forall i, (i < m)%nat -> combination j a t i = 0) -> forall l, (l < j)%nat -> t l = 0.
(* The form of M is negative definite on the span of j vectors, which are therefore independent. *)
Definition negative_on (m : nat) (M : nat -> point) (j : nat) : Prop :=
  exists a, forall t, 0 <= form m M (combination j a t) -> forall l, (l < j)%nat -> t l = 0.
Definition positive_on (m : nat) (M : nat -> point) (j : nat) : Prop :=
  exists a, forall t, form m M (combination j a t) <= 0 -> forall l, (l < j)%nat -> t l = 0.
Definition symmetric_matrix (m : nat) (M : nat -> point) : Prop :=
  forall i j, (i < m)%nat -> (j < m)%nat -> M i j = M j i.

Lemma dot_zero_l m x y : (forall i, (i < m)%nat -> x i = 0) -> dot m x y = 0.
Proof. intros Zero. apply sum_zero. intros. rewrite Zero by assumption. ring. Qed.
Lemma dot_combination m j a t w : dot m (combination j a t) w = dot j t (times m a w).
Proof.
  induction j; [now apply dot_zero_l |].
  change (dot m (add (combination j a t) (scale (t j) (a j))) w = dot j t (times m a w) + t j * dot m (a j) w).
  expand_dot. now rewrite IHj.
Qed.
Lemma times_ext m k M x y : same m x y -> same k (times m M x) (times m M y).
Proof. intros E i _. apply dot_ext; [apply same_refl | exact E]. Qed.
Lemma times_scale m k M c w : same k (times m M (scale c w)) (scale c (times m M w)).
Proof. intros i _. apply dot_scale_r. Qed.
Lemma times_sub m k M x y : same k (times m M (sub x y)) (sub (times m M x) (times m M y)).
Proof. intros i _. apply dot_sub_r. Qed.
Lemma form_ext m M x y : same m x y -> form m M x = form m M y.
Proof. intros E. apply dot_ext; [| apply times_ext]; exact E. Qed.
Lemma form_scale m M c w : form m M (scale c w) = c * c * form m M w.
Proof. unfold form. rewrite (dot_ext _ _ _ _ _ (same_refl _ _) (times_scale m m M c w)). expand_dot. ring. Qed.
Lemma lipschitz_linear m a : lipschitz m (dot m a).
Proof. apply (lipschitz_inner m (fun _ => a) (fun x => x)); auto using lipschitz_constant, lipschitz_coordinate. Qed.
Lemma lipschitz_form m M : lipschitz m (form m M).
Proof. apply lipschitz_inner; [exact lipschitz_coordinate | intros; apply lipschitz_linear]. Qed.

Lemma negative_on_line m M a : form m M a < 0 -> negative_on m M 1.
Proof.
  intros Negative. exists (fun _ => a). intros t P l Hl. replace l with O by lia.
  rewrite (form_ext m M _ (scale (t O) a)), form_scale in P by (intros i _; unfold combination, scale; simpl; ring).
  assert (t O * t O <= 0) by nra. nra.
Qed.
Lemma negative_on_plane m M a b : (forall s t, 0 <= form m M (fun i => s * a i + t * b i) -> s = 0 /\ t = 0) ->
  negative_on m M 2.
Proof.
  intros Negative. exists (fun l => match l with O => a | _ => b end). intros t P.
  destruct (Negative (t 0%nat) (t 1%nat)); [| intros [| [| l]] Hl; assumption || lia].
  erewrite form_ext; [exact P |]. intros i _. unfold combination. simpl. ring.
Qed.

Definition with_entry (t : point) (j : nat) (c : R) : point := fun l => if Nat.eq_dec l j then c else t l.

Lemma with_entry_at t j c : with_entry t j c j = c.
Proof. unfold with_entry. now destruct (Nat.eq_dec j j). Qed.
Lemma with_entry_before t j c l : (l < j)%nat -> with_entry t j c l = t l.
Proof. unfold with_entry. destruct (Nat.eq_dec l j); [lia | reflexivity]. Qed.
Lemma combination_longer j a t c i : combination (S j) a (with_entry t j c) i = combination j a t i + c * a j i.
Proof.
  unfold combination. simpl. rewrite with_entry_at. f_equal. apply sum_ext. intros. now rewrite with_entry_before.
Qed.

Lemma negative_on_fewer m M j k : (j <= k)%nat -> negative_on m M k -> negative_on m M j.
Proof.
  induction 1 as [| k _ IH]; [trivial |]. intros [a Negative]. apply IH. exists a. intros t P l Hl.
  rewrite <- (with_entry_before t k 0 l Hl). apply Negative; [| lia].
  erewrite form_ext; [exact P |]. intros i _. rewrite combination_longer. ring.
Qed.

(* Gauss's elimination: m - j linear equations cut the span of j independent vectors out of R^m. *)
Theorem equations_of_span m j a : independent m j a -> exists d (f : nat -> point), (d + j = m)%nat /\
  forall w, (forall l, (l < d)%nat -> dot m (f l) w = 0) -> exists t, same m w (combination j a t).
Proof.
  induction j; intros Free.
  { exists m, basis. split; [lia |]. intros w Zero. exists w. intros i Hi.
    rewrite <- (dot_basis m w i Hi), dot_comm. now apply Zero. }
  destruct IHj as (d & f & Count & Spans).
  { intros t Zero l Hl. rewrite <- (with_entry_before t j 0 l Hl). apply Free; [| lia].
    intros i Hi. rewrite combination_longer, Zero by assumption. ring. }
  assert (exists k, (k < d)%nat /\ dot m (f k) (a j) <> 0) as (k & Hk & Pivot).
  { apply NNPP. intros None. destruct (Spans (a j)) as [t E]; [intros; apply NNPP; eauto |].
    enough (Zero : with_entry t j (-1) j = 0) by (rewrite with_entry_at in Zero; lra).
    apply Free; [| lia]. intros i Hi. rewrite combination_longer, E by assumption. ring. }
  set (reduced := fun l => sub (f l) (scale (dot m (f l) (a j) / dot m (f k) (a j)) (f k))).
  exists (pred d), (fun l => reduced (if Nat.eq_dec l k then pred d else l)). split; [lia |]. intros w Zero.
  set (c := dot m (f k) w / dot m (f k) (a j)). destruct (Spans (sub w (scale c (a j)))) as [t E].
  - intros l Hl. destruct (Nat.eq_dec l k) as [-> | Other]; [expand_dot; unfold c; now field |].
    transitivity (dot m (reduced l) w); [unfold reduced; expand_dot; unfold c; now field |].
    destruct (Nat.eq_dec l (pred d)) as [-> | Early]; [specialize (Zero k) | specialize (Zero l)];
      destruct (Nat.eq_dec _ k) in Zero; try apply Zero; lia.
  - exists (with_entry t j c). intros i Hi. rewrite combination_longer, <- E by assumption. unfold sub, scale. ring.
Qed.

(* Where the form is hardly negative, m - j linear functions control the whole vector. *)
Theorem negative_control m M j : negative_on m M j -> exists d (f : nat -> point) e C, (d + j = m)%nat /\ 0 < e /\
  0 <= C /\
  forall w, - e * dot m w w <= form m M w -> norm m w <= C * norm d (times m f w).
Proof.
  intros [a Negative]. destruct (equations_of_span m j a) as (d & f & Count & Spans).
  { intros t Zero. apply Negative. right. symmetry. now apply dot_zero_l. }
  destruct (@coercive m (fun w => Rabs (form m M w) + - form m M w + dot d (times m f w) (times m f w)))
    as (e & He & Large).
  - apply lipschitz_add; [apply lipschitz_add; auto using lipschitz_abs, lipschitz_opp, lipschitz_form |].
    apply lipschitz_inner; intros; apply lipschitz_linear.
  - intros c w. rewrite form_scale, Rabs_mult, (Rabs_pos_eq (c * c)) by nra.
    rewrite (dot_ext _ _ _ _ _ (times_scale m d f c w) (times_scale m d f c w)). expand_dot. ring.
  - intros w Nonzero. apply Rnot_le_lt. intros Small. pose proof (dot_nonneg d (times m f w)).
    destruct (Spans w) as [t E]; [apply (dot_zero d (times m f w)); split_Rabs; lra |].
    rewrite (dot_ext _ _ _ _ _ E (same_refl _ _)), dot_combination, dot_zero_l in Nonzero; [lra |].
    apply Negative. rewrite <- (form_ext _ _ _ _ E). split_Rabs; lra.
  - exists d, f, (e / 4), (sqrt (2 / e)). repeat split; [exact Count | lra | apply sqrt_pos |]. intros w Hardly.
    unfold norm. rewrite <- sqrt_mult_alt by (apply Rlt_le, Rdiv_lt_0_compat; lra). apply sqrt_le_1_alt.
    apply (Rmult_le_reg_l e _ _ He).
    replace (e * (2 / e * _)) with (2 * dot d (times m f w) (times m f w)) by (field; lra).
    specialize (Large w). pose proof (Rmult_le_pos _ _ (Rlt_le _ _ He) (dot_nonneg m w)). split_Rabs; lra.
Qed.

(* M less the squares of r linear functions, which will be the normals of a leaf. *)
Definition less_squares (M : nat -> point) (r : nat) (n : nat -> point) : nat -> point :=
  fun i => sub (M i) (combination r n (fun l => n l i)).

Lemma form_less_squares m M r n w : form m (less_squares M r n) w = form m M w - dot r (times m n w) (times m n w).
Proof.
  rewrite <- (dot_combination m r n), (dot_comm m _ w). unfold form. rewrite <- dot_sub_r.
  apply dot_ext; [apply same_refl |]. intros i _. unfold times at 1, less_squares.
  rewrite dot_sub_l, dot_combination, (dot_comm r). reflexivity.
Qed.
Lemma sum_split j r f : sum (j + r) f = sum j f + sum r (fun l => f (j + l)%nat).
Proof. induction r; [rewrite Nat.add_0_r | rewrite Nat.add_succ_r]; simpl; lra. Qed.
Lemma form_kernel m M w u : symmetric_matrix m M -> (forall v, dot m u (times m M v) = 0) ->
  form m M (add w u) = form m M w.
Proof.
  intros Symmetric Kernel. unfold form. rewrite dot_add_l, Kernel, dot_times, dot_add_r by exact Symmetric.
  rewrite !(dot_comm m (times m M w)), Kernel. ring.
Qed.

Section Normals.
Variables (m j r : nat) (M a n : nat -> point).
Hypotheses (Symmetric : symmetric_matrix m M) (Kernel : forall l v, (l < r)%nat -> dot m (n l) (times m M v) = 0)
  (Free : independent m r n) (Negative : forall t, 0 <= form m M (combination j a t)
    -> forall l, (l < j)%nat -> t l = 0).

Definition joined : nat -> point := fun l => if lt_dec l j then a l else n (l - j)%nat.

Lemma combination_joined t :
  same m (combination (j + r) joined t) (add (combination j a t) (combination r n (fun l => t (j + l)%nat))).
Proof.
  intros i _. unfold add, combination, joined. rewrite sum_split.
  f_equal; apply sum_ext; intros l Hl; destruct (lt_dec _ j); try lia; [| replace (j + l - j)%nat with l by lia];
    reflexivity.
Qed.
Lemma form_joined t : form m M (combination (j + r) joined t) = form m M (combination j a t).
Proof.
  rewrite (form_ext _ _ _ _ (combination_joined t)). apply (form_kernel _ _ _ _ Symmetric).
  intros v. rewrite dot_combination, dot_comm. apply dot_zero_l. intros. now apply Kernel.
Qed.
Lemma joined_negative t : 0 <= form m (less_squares M r n) (combination (j + r) joined t) ->
  forall l, (l < j + r)%nat -> t l = 0.
Proof.
  rewrite form_less_squares, form_joined. set (s := fun l => t (j + l)%nat). set (w := combination (j + r) joined t).
  intros P. pose proof (dot_nonneg r (times m n w)). pose proof (Negative t ltac:(lra)) as First.
  assert (Flat : forall v, dot m (combination j a t) v = 0) by (intros; rewrite dot_combination; now apply dot_zero_l).
  unfold form in P. rewrite Flat in P.
  assert (Rest : forall l, (l < r)%nat -> s l = 0).
  { apply Free, dot_zero. transitivity (dot m (combination r n s) w); unfold w at 1.
    - rewrite (dot_ext _ _ _ _ _ (same_refl _ _) (combination_joined t)), dot_add_r, (dot_comm m _ (combination j a t)),
        Flat.
      symmetry. apply Rplus_0_l.
    - rewrite dot_combination, dot_comm. apply dot_zero_l, dot_zero. fold w. lra. }
  intros l Hl. destruct (lt_dec l j); [auto |]. replace l with (j + (l - j))%nat by lia. apply Rest. lia.
Qed.
End Normals.

(* Each independent normal in the kernel of M adds one negative direction. *)
Theorem negative_with_normals m M j r n : symmetric_matrix m M -> negative_on m M j -> independent m r n ->
  (forall l v, (l < r)%nat -> dot m (n l) (times m M v) = 0) -> negative_on m (less_squares M r n) (j + r).
Proof. intros Symmetric [a Negative] Free Kernel. exists (joined j a n). now apply joined_negative. Qed.

(* If only one direction is left over, the form is nowhere positive on some hyperplane. *)
Theorem nonpositive_hyperplane m M j r n : symmetric_matrix m M -> negative_on m M j -> independent m r n ->
  (forall l v, (l < r)%nat -> dot m (n l) (times m M v) = 0) -> m = S (j + r) ->
  exists f, forall w, dot m f w = 0 -> form m M w <= 0.
Proof.
  intros Symmetric [a Negative] Free Kernel Count.
  destruct (equations_of_span m (j + r) (joined j a n)) as (d & f & Hd & Spans).
  { intros t Zero. apply (joined_negative m j r M a n); auto. right. symmetry. now apply dot_zero_l. }
  exists (f O). intros w Zero. destruct (Spans w) as [t E]; [intros l Hl; now replace l with O by lia |].
  rewrite (form_ext _ _ _ _ E), form_joined by assumption. apply Rnot_lt_le. intros P.
  pose proof (Negative t (Rlt_le _ _ P)). unfold form in P.
  rewrite dot_combination, dot_zero_l in P; [lra | assumption].
Qed.
