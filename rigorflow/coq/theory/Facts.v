(* What each kind of fact in a certificate says. L is the loss on R^m, G its gradient and H its Hessian. *)
Require Import Reals List.
Require Import Definitions Vectors Smooth Solutions Walls Forms.
Import ListNotations.
Open Scope R_scope.

Fixpoint all (l : list Prop) : Prop := match l with [] => True | [A] => A | A :: rest => A /\ all rest end.
Fixpoint any (l : list Prop) : Prop := match l with [] => False | A :: rest => A \/ any rest end.
Definition each (m : nat) (P : nat -> Prop) : Prop := all (map P (seq 0 m)).
Definition vector (entries : list R) : point := fun i => nth i entries 0.
Definition rows (vectors : list point) : nat -> point := fun l => nth l vectors (fun _ => 0).

Definition region := point -> Prop.
Definition union (sets : list region) : region := fun p => any (map (fun A : region => A p) sets).
Fixpoint disjoint (sets : list region) : Prop :=
  match sets with
  | [] => True
  | A :: rest => all (map (fun B : region => forall p, A p -> B p -> False) rest) /\ disjoint rest
  end.

(* A space is given by equations I = k, each with the gradient of its I. The whole space has none. *)
Record equation := Equation { left_side : point -> R; normal : point -> point; right_side : R }.
Definition space := list equation.
Definition whole_space : space := [].
Definition inside (X : space) : region := fun p => all (map (fun e => left_side e p = right_side e) X).
Definition normals (X : space) (p : point) : nat -> point := rows (map (fun e => normal e p) X).

Section Facts.
Variables (m : nat) (L : point -> R) (G : point -> point) (H : point -> nat -> point).

Definition constant_on_orbits (I : point -> R) : Prop := forall p q, flows_to m G p q -> I q = I p.
Definition loss_never_rises : Prop := forall p q, flows_to m G p q -> L q <= L p.
Definition bounded_orbits (k : nat) (bound : point -> R) : Prop := forall start,
  (exists x, orbit m L start x) /\ forall x t, orbit m L start x -> 0 < t -> dot m (x t) (x t) ^ k <= bound start.
Definition decays (X : space) (P : region) (floor speed : R) : Prop := forall start x t,
  inside X start -> P start -> orbit m L start x -> 0 < t -> L (x t) - floor <= (L start - floor) * exp (- speed * t).
Definition converges (X : space) : Prop := forall start, inside X start -> ends_in m L (critical m G) start.
(* Lojasiewicz's theorem, which is not proved here. *)
Definition bounded_orbits_converge : Prop :=
  forall x r, solution m G x -> (forall t, 0 <= t -> norm m (x t) <= r) -> exists a, tends m x a.

Definition all_critical (A : region) : Prop := forall p, A p -> critical m G p.
Definition regular (X : space) (A : region) : Prop :=
  forall p, A p -> inside X p /\ independent m (length X) (normals X p).
Definition level (A : region) (c : R) : Prop := forall p, A p -> L p = c.
Definition the_point (A : region) (o : point) : Prop := forall p, A p <-> same m p o.
Definition one_point (A : region) : Prop := exists o, the_point A o.
Definition critical_list (X : space) (sets : list region) : Prop :=
  (forall p, inside X p -> (critical m G p <-> union sets p)) /\ disjoint sets.
Definition global_minima (X : space) (sets : list region) (c : R) : Prop :=
  forall p, inside X p -> L p >= c /\ (L p = c <-> union sets p).
(* The Hessian is positive definite on a subspace of dimension j, and negative definite on one of dimension k. *)
Definition curvature (A : region) (j k : nat) : Prop := forall p, A p -> positive_on m (H p) j /\ negative_on m (H p) k.

Definition keeps_sign (P : region) (g : point -> R) : Prop := (forall p, P p -> g p = 0 -> False) /\ wall m G P g.
Definition ends (X : space) (P A : region) : Prop :=
  forall start p, inside X start -> flows_to m G start p -> P p -> ends_in m L A start.
Definition no_orbit (A B : region) : Prop := forall x a b, (forall t, moves m G x t) ->
  tends m (fun t => x (- t)) a -> A a -> tends m x b -> B b -> forall s t, same m (x s) (x t).

Definition partitioned (X : space) (sets : list region) : Prop :=
  (forall start, inside X start -> ends_in m L (union sets) start) /\ disjoint sets.
Definition negligible (X : space) (A : region) : Prop :=
  null m (m - length X) (fun start => inside X start /\ ends_in m L A start).
Definition almost_all (X : space) (sets : list region) : Prop :=
  null m (m - length X) (fun start => inside X start /\ ~ ends_in m L (union sets) start).
End Facts.
