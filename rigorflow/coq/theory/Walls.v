(* Conditions that an orbit keeps, up to and including its limit. *)
Require Import Reals Lra Lia.
Require Import Definitions Vectors Smooth Calculus Solutions.
Open Scope R_scope.

(* The flow carries p to q in a finite time. It need not go on from there. *)
Definition flows_to (m : nat) (G : point -> point) (p q : point) : Prop :=
  exists x T, 0 <= T /\ curve m x /\ (forall t, 0 < t < T -> moves m G x t) /\ x 0 = p /\ x T = q.
Definition traps (m : nat) (G : point -> point) (P : point -> Prop) : Prop :=
  (forall p q, P p -> flows_to m G p q -> P q) /\ (forall x a, P (x 0) -> solution m G x -> tends m x a -> P a).
(* Where P holds, g keeps a sign that is not zero. *)
Definition wall (m : nat) (G : point -> point) (P : point -> Prop) (g : point -> R) : Prop :=
  traps m G (fun p => P p /\ g p > 0) /\ traps m G (fun p => P p /\ 0 > g p).

Section Traps.
Context {m : nat} {G : point -> point}.

Lemma solution_flows {x} t : solution m G x -> 0 <= t -> flows_to m G (x 0) (x t).
Proof. intros [C M] Ht. exists x, t. repeat split; auto. intros s Hs. now apply M. Qed.
Lemma traps_solution {P x} t : traps m G P -> solution m G x -> P (x 0) -> 0 <= t -> P (x t).
Proof. intros [Kept _] X Start Ht. exact (Kept _ _ Start (solution_flows t X Ht)). Qed.
Lemma traps_all : traps m G (fun _ => True).
Proof. now split. Qed.
Lemma traps_and {P Q} : traps m G P -> traps m G Q -> traps m G (fun p => P p /\ Q p).
Proof. intros [P1 P2] [Q1 Q2]. split; intros ? ? []; eauto. Qed.
Lemma traps_ext P Q : (forall p, P p <-> Q p) -> traps m G P -> traps m G Q.
Proof. intros E [P1 P2]. split; intros ? ? Start%E; intros; apply E; eauto. Qed.
Lemma conserved_flows {I} : conserved m G I -> forall p q, flows_to m G p q -> I q = I p.
Proof. intros K p q (x & T & HT & C & M & <- & <-). exact (conserved_between 0 T K C M HT). Qed.
Lemma traps_level {I} k : conserved m G I -> traps m G (fun p => I p = k).
Proof. intros K. split; intros ? ? <-; [apply (conserved_flows K) | apply (conserved_limit K)]. Qed.

Theorem traps_positive {P g} : traps m G P -> lipschitz m g -> (forall p, P p -> g p = 0 -> False) ->
  traps m G (fun p => P p /\ g p > 0).
Proof.
  intros [Kept Limit] F Apart.
  assert (Sign : forall p q, P p /\ g p > 0 -> flows_to m G p q -> P q /\ g q > 0).
  { intros p q [Start Positive] Flows. split; [eauto |]. destruct Flows as (x & T & HT & C & M & <- & <-).
    enough (- g (x T) < 0) by lra.
    apply (stays_below (fun t => - g (x t)) 0 0 T (continuity_opp _ (curve_along F C)) HT); [lra |].
    intros t Ht Zero. apply (Apart (x t)); [| lra]. apply (Kept _ _ Start).
    exists x, t. repeat split; auto; [lra |]. intros. apply M. lra. }
  split; [exact Sign |]. intros x a Start X A. pose proof (Limit x a (proj1 Start) X A) as End. split; [exact End |].
  destruct (limit_ge 0 0 F A) as [| Zero]; [| assumption | now destruct (Apart a)].
  intros t Ht. left. apply (Sign _ _ Start (solution_flows t X Ht)).
Qed.
Theorem wall_rule {P g} : traps m G P -> lipschitz m g -> (forall p, P p -> g p = 0 -> False) -> wall m G P g.
Proof.
  intros T F Apart. split; [now apply traps_positive |].
  apply (traps_ext (fun p => P p /\ -1 * g p > 0)); [intros; intuition lra |].
  apply (traps_positive T (lipschitz_mul _ _ (lipschitz_constant (-1)) F)). intros p Pp Zero. apply (Apart p Pp). lra.
Qed.

(* The rate of change of g is a multiple of g. *)
Theorem traps_zero {g dg h} : lipschitz m g -> gradient m g dg -> lipschitz m h ->
  (forall p, - dot m (dg p) (G p) = h p * g p) -> traps m G (fun p => g p = 0).
Proof.
  intros F D Fh Rate. assert (Kept : forall p q, g p = 0 -> flows_to m G p q -> g q = 0).
  { intros p q Zero (x & T & HT & C & M & <- & <-). destruct (curve_bounded 0 T C) as [r Inside].
    destruct (lipschitz_bounded Fh r) as (K & _ & B).
    enough (N : g (x T) * g (x T) <= g (x 0) * g (x 0) * exp (2 * K * (T - 0))) by (rewrite Zero in N; nra).
    apply (gronwall (fun t => g (x t) * g (x t)) (fun t => 2 * h (x t) * (g (x t) * g (x t)))); [| | exact HT |].
    - exact (curve_along (lipschitz_mul _ _ F F) C).
    - intros t Ht. pose proof (moves_along D (M t Ht)) as V. rewrite Rate in V.
      apply (derivative_ext _ _ _ _ _ (derivable_pt_lim_mult _ _ _ _ _ V V)); [reflexivity | ring].
    - intros t Ht. apply Rmult_le_compat_r; [nra |]. specialize (B _ (Inside t ltac:(lra))).
      apply Rabs_between in B. lra. }
  split; [exact Kept |]. intros x a Zero X A.
  apply Rle_antisym; [apply (limit_le _ 0 F A) | apply (limit_ge _ 0 F A)];
    intros t Ht; rewrite (Kept _ _ Zero (solution_flows t X Ht)); lra.
Qed.

Context {L H} (S : smooth m L G H).

Lemma orbit_flows {start x t} : orbit m L start x -> 0 < t -> flows_to m G start (x t).
Proof.
  intros O Ht. pose proof (solution_flows t (orbit_solution S O) (Rlt_le _ _ Ht)) as F.
  now rewrite from_start, from_later in F.
Qed.
Lemma loss_flows p q : flows_to m G p q -> L q <= L p.
Proof. intros (x & T & HT & C & M & <- & <-). exact (loss_between S 0 T C M HT). Qed.
Lemma traps_below c : traps m G (fun p => c > L p).
Proof.
  split; [intros p q B F%loss_flows; lra |]. intros x a B X A. pose proof (loss_limit S 0 X A). lra.
Qed.
End Traps.
