(* An orbit exists for all t >= 0 if the loss and the invariants keep it in a ball. *)
Require Import Reals Lra Lia.
Require Import Definitions Vectors Smooth Calculus Solutions Picard.
Open Scope R_scope.

(* All that is known of a later point p without solving the equation. *)
Definition reachable (m : nat) (L : point -> R) (G : point -> point) (start p : point) : Prop :=
  L p <= L start /\ forall I, conserved m G I -> I p = I start.

Definition clamp (r : R) (p : point) : point := fun i => Rmax (- r) (Rmin r (p i)).

Lemma clamp_inside m r p : norm m p <= r -> same m (clamp r p) p.
Proof.
  intros B i Hi. pose proof (proj1 (Rabs_between _ _) (Rle_trans _ _ _ (norm_coordinate m p i Hi) B)).
  unfold clamp. rewrite Rmin_right, Rmax_right; lra.
Qed.
Lemma clamp_bounded m r p : norm m (clamp r p) <= INR m * Rabs r.
Proof. apply norm_le_cube. intros i _. unfold clamp, Rmax, Rmin. repeat destruct (Rle_dec _ _); split_Rabs; lra. Qed.
Lemma clamp_contracts m r p q : distance m (clamp r p) (clamp r q) <= distance m p q.
Proof.
  apply sqrt_le_1_alt, sum_le. intros i _. apply Rsqr_le_abs_1. unfold sub, clamp, Rmax, Rmin.
  destruct (Rle_dec r (p i)), (Rle_dec r (q i)); repeat destruct (Rle_dec _ _); split_Rabs; lra.
Qed.

Section Flow.
Context {m L G H} (S : smooth m L G H).

Lemma field_bounded r : exists M, 0 < M /\ forall p i, norm m p <= r -> (i < m)%nat -> Rabs (G p i) <= M.
Proof.
  destruct (all_large m (fun i M => forall p, norm m p <= r -> Rabs (G p i) <= M)) as (M & HM & B).
  - intros i Hi. destruct (lipschitz_bounded (lipschitz_gradient S i Hi) r) as (M & _ & B).
    exists M. intros N HN p Hp. specialize (B p Hp). lra.
  - exists M. split; [exact HM |]. intros. now apply (B M (Rle_refl M)).
Qed.

(* Through each point runs a curve that obeys the equation whenever it is in a given ball. *)
Theorem local_existence start r : exists x, curve m x /\ same m (x 0) start /\
  forall t, norm m (x t) <= r -> moves m G x t.
Proof.
  destruct (field_bounded (INR m * Rabs r)) as (M & HM & Bounded).
  destruct (lipschitz_field (lipschitz_gradient S) (INR m * Rabs r)) as (K & HK & Lipschitz).
  destruct (picard m (fun p i => if lt_dec i m then - G (clamp r p) i else 0) M K start HK) as (x & Start & V).
  - intros p i. destruct (lt_dec i m); [rewrite Rabs_Ropp; auto using clamp_bounded | apply Rabs_between; lra].
  - intros p q i. pose proof (Rmult_le_pos _ _ HK (distance_nonneg m p q)).
    destruct (lt_dec i m) as [Hi | _]; [| apply Rabs_between; lra].
    pose proof (Lipschitz _ _ (clamp_bounded m r p) (clamp_bounded m r q)).
    pose proof (Rmult_le_compat_l _ _ _ HK (clamp_contracts m r p q)).
    pose proof (distance_coordinate m (G (clamp r p)) (G (clamp r q)) i Hi). rewrite Rabs_between in *. lra.
  - exists x. split; [intros i Hi t; exact (derivative_continuous _ _ _ (V t i Hi)) |]. split; [now intros i _ |].
    intros t B i Hi. specialize (V t i Hi). cbv beta in V. destruct (lt_dec i m); [| lia].
    now rewrite <- (smooth_same S _ _ (clamp_inside m r _ B) i Hi).
Qed.

Lemma reachable_between {x} a b : curve m x -> (forall t, a < t < b -> moves m G x t) -> a <= b ->
  reachable m L G (x a) (x b).
Proof. intros C M Hab. split; [now apply (loss_between S) | intros I K; now apply (conserved_between a b K)]. Qed.
Lemma solution_reachable {x} t : solution m G x -> 0 <= t -> reachable m L G (x 0) (x t).
Proof. intros [C M]. apply (reachable_between 0 t C). intros. now apply M. Qed.

Theorem existence start r : (forall p, reachable m L G start p -> norm m p <= r) ->
  exists x, solution m G x /\ x 0 = start.
Proof.
  intros B. destruct (local_existence start (r + 1)) as (x & C & Start & M).
  assert (Inside : forall T, 0 <= T -> norm m (x T) < r + 1).
  { intros T HT. apply Rnot_le_lt. intros Out.
    destruct (first_passage _ (r + 1) 0 T (curve_norm C) HT) as (t & Ht & At & Before); [| exact Out |].
    { rewrite (norm_ext _ _ _ Start). enough (norm m start <= r) by lra. apply B. split; [lra | reflexivity]. }
    enough (norm m (x t) <= r) by lra. apply B.
    destruct (reachable_between 0 t C) as [Loss Kept]; [intros; apply M, Rlt_le, Before; lra | lra |]. split.
    - now rewrite <- (lipschitz_same (lipschitz_value S) _ _ Start).
    - intros I K. rewrite <- (lipschitz_same (proj1 K) _ _ Start). auto. }
  exists (from start x). split; [| apply from_start]. apply (orbit_solution S), (solution_orbit S); [| exact Start].
  split; [exact C |]. intros. apply M, Rlt_le, Inside. lra.
Qed.
End Flow.
