(* Functions of time: monotony, Gronwall's inequality, and first passages. *)
Require Import Reals Lra Lia Classical.
Require Import Definitions Vectors Smooth.
Open Scope R_scope.

Lemma continuity_at f t : continuity_pt f t <->
  forall e, 0 < e -> exists d, 0 < d /\ forall s, Rabs (s - t) < d -> Rabs (f s - f t) < e.
Proof.
  split; intros C e He; destruct (C e He) as (d & Hd & B); exists d; (split; [exact Hd |]); intros s Hs.
  - destruct (Req_dec t s) as [-> | N]; [apply Rabs_within; lra |]. apply B. repeat split; assumption.
  - apply B, Hs.
Qed.
Lemma derivative_continuous f t d : derivable_pt_lim f t d -> continuity_pt f t.
Proof. intros D. apply derivable_continuous_pt. now exists d. Qed.
Lemma derivative_local f g t d r : 0 < r -> (forall s, Rabs (s - t) < r -> f s = g s) ->
  derivable_pt_lim f t d -> derivable_pt_lim g t d.
Proof.
  intros Hr E D e He. destruct (D e He) as [delta B]. exists (mkposreal _ (Rmin_pos _ _ (cond_pos delta) Hr)).
  simpl. intros h Hh Small. pose proof (Rmin_l delta r). pose proof (Rmin_r delta r).
  rewrite <- !E; [apply B; lra | |]; rewrite Rabs_within in *; lra.
Qed.
Lemma derivative_exp k t : derivable_pt_lim (fun s => exp (k * s)) t (k * exp (k * t)).
Proof.
  apply (derivative_ext _ _ _ _ _ (derivable_pt_lim_comp _ exp _ _ _ (derivative_line 0 k t) (derivable_pt_lim_exp _))).
  - intros. unfold comp. f_equal. ring.
  - cbv beta. rewrite Rmult_comm. do 2 f_equal. ring.
Qed.
Lemma exp_le a b : a <= b -> exp a <= exp b.
Proof. intros [H | ->]; [left; now apply exp_increasing | lra]. Qed.

Section Interval.
Variables (f df : R -> R) (a b : R).
Hypotheses (C : continuity f) (D : forall t, a < t < b -> derivable_pt_lim f t (df t)).

Lemma mean_value : a < b -> exists t, a < t < b /\ f b - f a = df t * (b - a).
Proof.
  intros Hab.
  destruct (MVT f id a b (fun t Ht => exist _ (df t) (D t Ht)) (fun t _ => derivable_pt_id t) Hab) as (t & Ht & E).
  - intros. apply C.
  - intros. apply derivable_continuous, derivable_id.
  - exists t. split; [exact Ht |]. rewrite derive_pt_id in E. unfold id in E. simpl in E. lra.
Qed.
Lemma speed_limit k : a <= b -> (forall t, a < t < b -> df t <= k) -> f b <= f a + k * (b - a).
Proof. intros [Hab | ->] N; [| lra]. destruct (mean_value Hab) as (t & Ht & E). specialize (N t Ht). nra. Qed.
Lemma falls : a <= b -> (forall t, a < t < b -> df t <= 0) -> f b <= f a.
Proof. intros Hab N. pose proof (speed_limit 0 Hab N). lra. Qed.
Lemma moves_little k : a <= b -> (forall t, a < t < b -> Rabs (df t) <= k) -> Rabs (f b - f a) <= k * (b - a).
Proof.
  intros [Hab | ->] N; apply Rabs_between; [| lra].
  destruct (mean_value Hab) as (t & Ht & E). specialize (N t Ht). apply Rabs_between in N. nra.
Qed.
End Interval.

Theorem gronwall f df k a b : continuity f -> (forall t, a < t < b -> derivable_pt_lim f t (df t)) -> a <= b ->
  (forall t, a < t < b -> df t <= k * f t) -> f b <= f a * exp (k * (b - a)).
Proof.
  intros C D Hab N. apply (Rmult_le_reg_r (exp (- k * b))); [apply exp_pos |].
  rewrite Rmult_assoc, <- exp_plus. replace (k * (b - a) + - k * b) with (- k * a) by ring.
  apply (falls (fun t => f t * exp (- k * t)) (fun t => df t * exp (- k * t) + f t * (- k * exp (- k * t)))).
  - apply (continuity_mult f _ C). intros t. eapply derivative_continuous, derivative_exp.
  - intros t Ht. exact (derivable_pt_lim_mult _ _ _ _ _ (D t Ht) (derivative_exp (- k) t)).
  - exact Hab.
  - intros t Ht. specialize (N t Ht). pose proof (exp_pos (- k * t)). nra.
Qed.
Theorem gronwall_backward f df k a b : continuity f -> (forall t, a < t < b -> derivable_pt_lim f t (df t)) -> a <= b ->
  (forall t, a < t < b -> - k * f t <= df t) -> f a <= f b * exp (k * (b - a)).
Proof.
  intros C D Hab N. assert (B : - f b <= - f a * exp (- k * (b - a))).
  { apply (gronwall (fun t => - f t) (fun t => - df t)); [exact (continuity_opp f C) | | exact Hab |]; intros t Ht.
    - exact (derivable_pt_lim_opp _ _ _ (D t Ht)).
    - specialize (N t Ht). lra. }
  apply (Rmult_le_reg_r (exp (- k * (b - a)))); [apply exp_pos |].
  rewrite Rmult_assoc, <- exp_plus. replace (k * (b - a) + - k * (b - a)) with 0 by ring. rewrite exp_0. lra.
Qed.

(* A continuous function that starts below c and reaches it does so for a first time. *)
Lemma first_passage f c a b : continuity f -> a <= b -> f a < c -> c <= f b ->
  exists t, a < t <= b /\ f t = c /\ forall s, a <= s < t -> f s < c.
Proof.
  intros C Hab Start End. set (E := fun t => a <= t /\ forall s, a <= s <= t -> f s < c).
  assert (Ea : E a) by (split; [lra | intros s Hs; now replace s with a by lra]).
  assert (Eb : is_upper_bound E b).
  { intros t [Ht B]. apply Rnot_lt_le. intros Hb. specialize (B b). lra. }
  destruct (completeness E (ex_intro _ b Eb) (ex_intro _ a Ea)) as (t & Upper & Least).
  pose proof (Upper a Ea) as Hat. pose proof (Least b Eb) as Htb.
  assert (Before : forall s, a <= s < t -> f s < c).
  { intros s Hs. apply NNPP. intros N. enough (t <= s) by lra. apply Least. intros u [_ B].
    apply Rnot_lt_le. intros Hu. apply N, B. lra. }
  assert (At : f t = c).
  { destruct (Rtotal_order (f t) c) as [Low | [Equal | High]]; [| exact Equal |]; exfalso.
    - destruct (proj1 (continuity_at f t) (C t) (c - f t)) as (d & Hd & B); [lra |].
      enough (t + d / 2 <= t) by lra. apply Upper. split; [lra |]. intros s Hs.
      destruct (Rlt_dec s t); [apply Before; lra |]. specialize (B s). rewrite !Rabs_within in B. lra.
    - destruct (proj1 (continuity_at f t) (C t) (f t - c)) as (d & Hd & B); [lra |].
      destruct Hat as [Hat | ->]; [| lra]. set (s := Rmax a (t - d / 2)).
      assert (a <= s < t /\ t - d < s) by (unfold s, Rmax; destruct (Rle_dec _ _); lra).
      specialize (B s). specialize (Before s). rewrite !Rabs_within in B. lra. }
  exists t. destruct Hat as [Hat | ->]; [auto | lra].
Qed.
Lemma stays_below f c a b : continuity f -> a <= b -> f a < c -> (forall t, a < t <= b -> f t <> c) -> f b < c.
Proof.
  intros C Hab Start N. apply Rnot_le_lt. intros End.
  destruct (first_passage f c a b C Hab Start End) as (t & Ht & E & _). exact (N t Ht E).
Qed.

Definition curve (m : nat) (x : R -> point) : Prop := forall i, (i < m)%nat -> continuity (fun t => x t i).

Section Curves.
Context {m : nat}.

Lemma curve_constant a : curve m (fun _ => a).
Proof. intros i _. now apply continuity_const. Qed.
Lemma curve_sub {x y} : curve m x -> curve m y -> curve m (fun t => sub (x t) (y t)).
Proof. intros X Y i Hi. exact (continuity_minus _ _ (X i Hi) (Y i Hi)). Qed.
Lemma curve_dot {x y} : curve m x -> curve m y -> continuity (fun t => dot m (x t) (y t)).
Proof.
  unfold curve, dot. induction m as [| k IH]; intros X Y; [now apply continuity_const |].
  apply (continuity_plus (fun t => sum k _) (fun t => x t k * y t k)); [auto |].
  apply (continuity_mult (fun t => x t k) (fun t => y t k)); auto.
Qed.
Lemma curve_norm {x} : curve m x -> continuity (fun t => norm m (x t)).
Proof. intros X t. apply (continuity_pt_comp _ sqrt t (curve_dot X X t)), continuity_pt_sqrt, dot_nonneg. Qed.
Lemma curve_distance {x y} : curve m x -> curve m y -> continuity (fun t => distance m (x t) (y t)).
Proof. intros X Y. exact (curve_norm (curve_sub X Y)). Qed.
Lemma curve_along {f x} : lipschitz m f -> curve m x -> continuity (fun t => f (x t)).
Proof.
  intros F X t. apply continuity_at. intros e He. destruct (lipschitz_continuous F (x t) e He) as (d & Hd & B).
  destruct (proj1 (continuity_at _ _) (curve_distance X (curve_constant (x t)) t) d Hd) as (r & Hr & N).
  exists r. split; [exact Hr |]. intros s Hs. apply B. specialize (N s Hs).
  rewrite distance_self, Rabs_within in N. lra.
Qed.
Lemma curve_bounded {x} a b : curve m x -> exists r, forall t, a <= t <= b -> norm m (x t) <= r.
Proof.
  intros X. destruct (Rle_dec a b) as [Hab | N]; [| exists 0; intros; lra].
  destruct (continuity_ab_maj _ a b Hab (fun t _ => curve_norm X t)) as (t & B & _). now exists (norm m (x t)).
Qed.
End Curves.
