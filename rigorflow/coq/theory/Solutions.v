(* Solutions of dx/dt = - G x: how they match orbits, and that each depends on its start alone. *)
Require Import Reals Lra Lia.
Require Import Definitions Vectors Smooth Calculus.
Open Scope R_scope.

Definition moves (m : nat) (G : point -> point) (x : R -> point) (t : R) : Prop :=
  velocity m x t (fun i => - G (x t) i).
(* An orbit that is continuous at all times, and so starts at x 0. *)
Definition solution (m : nat) (G : point -> point) (x : R -> point) : Prop :=
  curve m x /\ forall t, 0 < t -> moves m G x t.
Definition from (start : point) (x : R -> point) (t : R) : point := if Rle_dec t 0 then start else x t.

Lemma from_start start x : from start x 0 = start.
Proof. unfold from. destruct (Rle_dec 0 0); [reflexivity | lra]. Qed.
Lemma from_later start x t : 0 < t -> from start x t = x t.
Proof. unfold from. destruct (Rle_dec t 0); [lra | reflexivity]. Qed.

Lemma tends_ext m x y a T : (forall t, T <= t -> same m (x t) (y t)) -> tends m x a -> tends m y a.
Proof.
  intros E X i Hi e He. destruct (X i Hi e He) as [S B]. exists (Rmax T S). intros t Ht.
  pose proof (Rmax_l T S). pose proof (Rmax_r T S). rewrite <- E by (assumption || lra). apply B. lra.
Qed.
Lemma tends_from m start x a : tends m (from start x) a <-> tends m x a.
Proof. split; apply (tends_ext _ _ _ _ 1); intros t Ht; rewrite from_later by lra; apply same_refl. Qed.
Lemma tends_shift m x a k : tends m (fun t => x (k + t)) a <-> tends m x a.
Proof.
  split; intros X i Hi e He; destruct (X i Hi e He) as [T B].
  - exists (k + T). intros t Ht. replace t with (k + (t - k)) by ring. apply B. lra.
  - exists (T - k). intros. apply B. lra.
Qed.
Lemma tends_unique m x a b : tends m x a -> tends m x b -> same m a b.
Proof.
  intros A B i Hi. apply cond_eq. intros e He.
  destruct (A i Hi (e / 2)) as [T P], (B i Hi (e / 2)) as [S Q]; try lra.
  specialize (P _ (Rmax_l T S)). specialize (Q _ (Rmax_r T S)). rewrite Rabs_within in *. lra.
Qed.
Lemma tends_same m x a b : tends m x a -> same m a b -> tends m x b.
Proof. intros X E i Hi. rewrite <- E; auto. Qed.
Lemma limit_le {m f x a} c T : lipschitz m f -> tends m x a -> (forall t, T <= t -> f (x t) <= c) -> f a <= c.
Proof.
  intros F X B. apply Rnot_lt_le. intros N. destruct (lipschitz_tends F X (f a - c)) as [S P]; [lra |].
  specialize (B _ (Rmax_l T S)). specialize (P _ (Rmax_r T S)). rewrite Rabs_within in P. lra.
Qed.
Lemma limit_ge {m f x a} c T : lipschitz m f -> tends m x a -> (forall t, T <= t -> c <= f (x t)) -> c <= f a.
Proof.
  intros F X B. apply Rnot_lt_le. intros N. destruct (lipschitz_tends F X (c - f a)) as [S P]; [lra |].
  specialize (B _ (Rmax_l T S)). specialize (P _ (Rmax_r T S)). rewrite Rabs_within in P. lra.
Qed.

Lemma curve_shift m x k : curve m x -> curve m (fun t => x (k + t)).
Proof. intros X i Hi. apply (continuity_comp (fun t => k + t) (fun t => x t i)); [reg | auto]. Qed.
Lemma moves_shift m G x k t : moves m G x (k + t) -> moves m G (fun s => x (k + s)) t.
Proof.
  intros M i Hi e He. destruct (M i Hi e He) as [d B]. exists d. intros h. rewrite <- Rplus_assoc. apply B.
Qed.
Lemma solution_shift m G x k : solution m G x -> 0 <= k -> solution m G (fun t => x (k + t)).
Proof. intros [C M] Hk. split; [now apply curve_shift |]. intros. apply moves_shift, M. lra. Qed.
Lemma moves_along {m G f g x t} : gradient m f g -> moves m G x t ->
  derivable_pt_lim (fun s => f (x s)) t (- dot m (g (x t)) (G (x t))).
Proof. intros F M. rewrite <- dot_opp_r. exact (F x t _ M). Qed.

(* I is constant along the flow of G. *)
Definition conserved (m : nat) (G : point -> point) (I : point -> R) : Prop :=
  lipschitz m I /\ exists g, gradient m I g /\ forall p, dot m (g p) (G p) = 0.

Lemma conserved_between {m G I x} a b : conserved m G I -> curve m x -> (forall t, a < t < b -> moves m G x t) ->
  a <= b -> I (x b) = I (x a).
Proof.
  intros (F & g & D & O) C M Hab.
  assert (B : Rabs (I (x b) - I (x a)) <= 0 * (b - a)); [| apply Rabs_between in B; lra].
  apply (moves_little _ _ a b (curve_along F C) (fun t Ht => moves_along D (M t Ht)) 0 Hab).
  intros. rewrite O. apply Rabs_between. lra.
Qed.
Theorem conserved_stays {m G I x} t : conserved m G I -> solution m G x -> 0 <= t -> I (x t) = I (x 0).
Proof. intros K [C M]. apply (conserved_between 0 t K C). intros. now apply M. Qed.
Lemma conserved_limit {m G I x a} : conserved m G I -> solution m G x -> tends m x a -> I a = I (x 0).
Proof.
  intros K X A. apply Rle_antisym; [apply (limit_le _ 0 (proj1 K) A) | apply (limit_ge _ 0 (proj1 K) A)];
    intros t Ht; rewrite (conserved_stays t K X Ht); lra.
Qed.

Section Flow.
Context {m L G H} (S : smooth m L G H).

Theorem orbit_solution {start x} : orbit m L start x -> solution m G (from start x).
Proof.
  intros O. assert (M : forall t, 0 < t -> moves m G (from start x) t).
  { intros t Ht i Hi. destruct (proj2 (O i Hi) t Ht) as (g & Slope & D).
    apply (smooth_slope S _ _ _ Hi) in Slope. rewrite from_later, <- Slope by assumption.
    apply (derivative_local (fun s => x s i) _ t _ t Ht); [| exact D].
    intros s Hs. apply Rabs_within in Hs. now rewrite from_later by lra. }
  split; [| exact M]. intros i Hi t. destruct (Rlt_dec 0 t) as [Ht | Ht]; [exact (derivative_continuous _ _ _ (M t Ht i Hi)) |].
  apply continuity_at. intros e He. destruct (proj1 (O i Hi) e He) as (T & HT & B).
  exists T. split; [exact HT |]. intros s Hs. apply Rabs_within in Hs. unfold from.
  destruct (Rle_dec t 0), (Rle_dec s 0); try lra; [apply Rabs_within | apply B]; lra.
Qed.
Theorem solution_orbit {start x} : solution m G x -> same m (x 0) start -> orbit m L start x.
Proof.
  intros [C M] E i Hi. split.
  - intros e He. destruct (proj1 (continuity_at _ _) (C i Hi 0) e He) as (T & HT & B).
    exists T. split; [exact HT |]. intros t Ht. rewrite <- E by assumption. apply B, Rabs_within. lra.
  - intros t Ht. exists (G (x t) i). split; [now apply (smooth_slope S) | now apply M].
Qed.

Lemma loss_between {x} a b : curve m x -> (forall t, a < t < b -> moves m G x t) -> a <= b -> L (x b) <= L (x a).
Proof.
  intros C M Hab.
  apply (falls _ _ a b (curve_along (lipschitz_value S) C) (fun t Ht => moves_along (smooth_gradient S) (M t Ht)) Hab).
  intros t _. pose proof (dot_nonneg m (G (x t))). lra.
Qed.
Theorem loss_falls {x} s t : solution m G x -> 0 <= s <= t -> L (x t) <= L (x s).
Proof. intros [C M] Hs. apply (loss_between s t C); [intros; apply M |]; lra. Qed.
Lemma loss_limit {x a} t : solution m G x -> tends m x a -> 0 <= t -> L a <= L (x t).
Proof. intros X A Ht. apply (limit_le _ t (lipschitz_value S) A). intros. apply loss_falls; [exact X | lra]. Qed.

(* Two solutions in one ball part, and meet, at most exponentially. *)
Theorem dependence r : exists K, 0 <= K /\ forall x y a b, curve m x -> curve m y -> a <= b ->
  (forall t, a < t < b -> moves m G x t /\ moves m G y t /\ norm m (x t) <= r /\ norm m (y t) <= r) ->
  distance m (x b) (y b) <= exp (K * (b - a)) * distance m (x a) (y a) /\
  distance m (x a) (y a) <= exp (K * (b - a)) * distance m (x b) (y b).
Proof.
  destruct (lipschitz_field (lipschitz_gradient S) r) as (K & HK & B). exists K. split; [exact HK |].
  intros x y a b X Y Hab M. set (w := fun t => sub (x t) (y t)). set (f := fun t => dot m (w t) (w t)).
  set (df := fun t => - 2 * dot m (w t) (sub (G (x t)) (G (y t)))).
  assert (C : continuity f) by exact (curve_dot (curve_sub X Y) (curve_sub X Y)).
  assert (D : forall t, a < t < b -> derivable_pt_lim f t (df t)).
  { intros t Ht. destruct (M t Ht) as (Mx & My & _). pose proof (velocity_sub _ _ _ _ _ _ Mx My) as V.
    apply (derivative_ext _ _ _ _ _ (derivative_dot _ _ _ _ _ _ V V)); [reflexivity |].
    unfold df, dot. rewrite <- sum_add, <- sum_scale. apply sum_ext. intros. unfold w, sub. ring. }
  assert (N : forall t, a < t < b -> - (2 * K) * f t <= df t <= 2 * K * f t).
  { intros t Ht. destruct (M t Ht) as (_ & _ & Bx & By). specialize (B _ _ Bx By). unfold df, f.
    pose proof (proj1 (Rabs_between _ _) (cauchy_schwarz m (w t) (sub (G (x t)) (G (y t))))).
    rewrite <- norm_squared. pose proof (Rmult_le_compat_l _ _ _ (norm_nonneg m (w t)) B) as P.
    unfold distance in P. fold (w t) in P. lra. }
  assert (Root : forall s t, f t <= f s * exp (2 * K * (b - a)) -> norm m (w t) <= exp (K * (b - a)) * norm m (w s)).
  { intros s t. unfold f. rewrite <- (norm_squared m (w s)).
    replace (2 * K * (b - a)) with (K * (b - a) + K * (b - a)) by ring. rewrite exp_plus. intros P.
    apply norm_le; [apply Rmult_le_pos; [left; apply exp_pos | apply norm_nonneg] | lra]. }
  split; apply Root; [apply (gronwall f df) | apply (gronwall_backward f df)]; auto; apply N.
Qed.
Lemma unique_between {x y} a b : curve m x -> curve m y -> a <= b ->
  (forall t, a < t < b -> moves m G x t /\ moves m G y t) -> same m (x a) (y a) <-> same m (x b) (y b).
Proof.
  intros X Y Hab M. destruct (curve_bounded a b X) as [r Bx], (curve_bounded a b Y) as [s By].
  destruct (dependence (Rmax r s)) as (K & _ & D). destruct (D x y a b X Y Hab) as [Forward Backward].
  { intros t Ht. destruct (M t Ht). specialize (Bx t). specialize (By t).
    pose proof (Rmax_l r s). pose proof (Rmax_r r s). repeat split; assumption || lra. }
  rewrite <- !distance_zero. pose proof (distance_nonneg m (x a) (y a)). pose proof (distance_nonneg m (x b) (y b)).
  split; intros Z; rewrite Z in *; lra.
Qed.
Theorem uniqueness {x y} t : solution m G x -> solution m G y -> same m (x 0) (y 0) -> 0 <= t -> same m (x t) (y t).
Proof. intros [X Mx] [Y My] E Ht. apply (unique_between 0 t X Y Ht); [intros s [Hs _]; auto | exact E]. Qed.

Theorem solution_ends_in {start x a} (P : point -> Prop) :
  solution m G x -> same m (x 0) start -> tends m x a -> P a -> ends_in m L P start.
Proof.
  intros X E A Pa. split; [exists x; now apply solution_orbit |]. intros y O. exists a. split; [| exact Pa].
  apply (tends_from m start), (tends_ext m x _ a 0); [| exact A].
  intros t. apply (uniqueness t X (orbit_solution O)). now rewrite from_start.
Qed.
Theorem ends_in_solution {start P} : ends_in m L P start ->
  exists x a, solution m G x /\ x 0 = start /\ tends m x a /\ P a.
Proof.
  intros [[x O] E]. destruct (E x O) as (a & A & Pa). exists (from start x), a.
  repeat apply conj; try apply (orbit_solution O); [apply from_start | now apply tends_from | exact Pa].
Qed.
End Flow.

Lemma ends_in_weaken m L (P Q : point -> Prop) start : (forall a, P a -> Q a) -> ends_in m L P start -> ends_in m L Q start.
Proof. intros I [X E]. split; [exact X |]. intros x O. destruct (E x O) as (a & A & Pa). exists a. auto. Qed.

(* `orbit` is not vacuous: exp (- t) is an orbit of x^2 / 2. *)
Example orbit_of_a_parabola : orbit 1 (fun x => x 0%nat ^ 2 / 2) (fun _ => 1) (fun t _ => exp (- t)).
Proof.
  intros i Hi. replace i with 0%nat by lia.
  assert (D : forall t, derivable_pt_lim (fun s => exp (- s)) t (- exp (- t))).
  { intros t. apply (derivative_ext _ _ _ _ _ (derivative_exp (-1) t)); intros;
      [| replace (-1 * t) with (- t) by ring; ring]. f_equal. ring. }
  split.
  - intros e He. destruct (proj1 (continuity_at _ _) (derivative_continuous _ _ _ (D 0)) e He) as (T & HT & B).
    rewrite Ropp_0, exp_0 in B. exists T. split; [exact HT |]. intros. apply B, Rabs_within. lra.
  - intros t _. exists (exp (- t)). split; [| apply D].
    pose proof (derivative_line (exp (- t)) 1 0) as U. pose proof (derivative_line (exp (- t) / 2) (/ 2) 0) as V.
    apply (derivative_ext _ _ _ _ _ (derivable_pt_lim_mult _ _ _ _ _ U V)); intros; unfold mult_fct; simpl; lra.
Qed.
