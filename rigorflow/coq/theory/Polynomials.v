(* Every polynomial is smooth. *)
Require Import Reals Lra Lia.
Require Import Definitions Vectors Smooth.
Open Scope R_scope.

Section Closure.
Context {m : nat}.

Lemma smooth_ext {L G H} L' G' H' : smooth m L G H -> (forall x, L x = L' x) -> (forall x, same m (G x) (G' x)) ->
  (forall x i, (i < m)%nat -> same m (H x i) (H' x i)) -> smooth m L' G' H'.
Proof.
  intros S EL EG EH. split; intros.
  - exact (gradient_ext _ _ _ _ (smooth_gradient S) EL EG).
  - eapply gradient_ext; [apply (smooth_hessian S i) | intros; apply EG | intros; apply EH]; assumption.
  - rewrite <- !EH by assumption. now apply (smooth_symmetric S).
  - exact (lipschitz_ext _ _ (lipschitz_value S) EL).
  - eapply lipschitz_ext; [apply (lipschitz_gradient S i) | intros; apply EG]; assumption.
  - eapply lipschitz_ext; [apply (lipschitz_hessian S i j) | intros; apply EH]; assumption.
Qed.
Lemma smooth_constant c : smooth m (fun _ => c) (fun _ _ => 0) (fun _ _ _ => 0).
Proof. split; auto using gradient_constant, lipschitz_constant. Qed.
Lemma smooth_coordinate i : (i < m)%nat -> smooth m (fun x => x i) (fun _ => basis i) (fun _ _ _ => 0).
Proof. split; auto using gradient_constant, lipschitz_constant, gradient_coordinate, lipschitz_coordinate. Qed.
Lemma smooth_add {f df hf g dg hg} : smooth m f df hf -> smooth m g dg hg ->
  smooth m (fun x => f x + g x) (fun x i => df x i + dg x i) (fun x i j => hf x i j + hg x i j).
Proof.
  intros [F1 F2 F3 F4 F5 F6] [G1 G2 G3 G4 G5 G6]. split; intros; auto using lipschitz_add.
  - exact (gradient_add F1 G1).
  - apply (gradient_add (df := fun x => hf x i) (dg := fun x => hg x i)); auto.
  - now rewrite F3, G3.
Qed.
Lemma smooth_mul {f df hf g dg hg} : smooth m f df hf -> smooth m g dg hg ->
  smooth m (fun x => f x * g x) (fun x i => g x * df x i + f x * dg x i)
    (fun x i j => (df x i * dg x j + g x * hf x i j) + (dg x i * df x j + f x * hg x i j)).
Proof.
  intros [F1 F2 F3 F4 F5 F6] [G1 G2 G3 G4 G5 G6]. split; [| intros i Hi | intros x i j Hi Hj | | |].
  - exact (gradient_mul F1 G1).
  - exact (gradient_add (gradient_mul G1 (F2 i Hi)) (gradient_mul F1 (G2 i Hi))).
  - rewrite (F3 x i j), (G3 x i j) by assumption. ring.
  - now apply lipschitz_mul.
  - intros. apply lipschitz_add; apply lipschitz_mul; auto.
  - intros. apply lipschitz_add; apply lipschitz_add; apply lipschitz_mul; auto.
Qed.
Lemma smooth_sum k (f : nat -> point -> R) df hf : (forall l, (l < k)%nat -> smooth m (f l) (df l) (hf l)) ->
  smooth m (fun x => sum k (fun l => f l x)) (fun x i => sum k (fun l => df l x i))
    (fun x i j => sum k (fun l => hf l x i j)).
Proof.
  induction k; intros S; [exact (smooth_constant 0) |].
  exact (smooth_add (IHk (fun l Hl => S l (Nat.lt_lt_succ_r _ _ Hl))) (S k (Nat.lt_succ_diag_r k))).
Qed.
End Closure.

(* A polynomial as a term, so that Coq computes its derivatives. *)
Inductive term := Number (c : R) | Coordinate (i : nat) | Plus (p q : term) | Times (p q : term).

Fixpoint evaluate (p : term) (x : point) : R :=
  match p with
  | Number c => c
  | Coordinate i => x i
  | Plus p q => evaluate p x + evaluate q x
  | Times p q => evaluate p x * evaluate q x
  end.
Fixpoint partial (i : nat) (p : term) : term :=
  match p with
  | Number _ => Number 0
  | Coordinate j => Number (basis j i)
  | Plus p q => Plus (partial i p) (partial i q)
  | Times p q => Plus (Times q (partial i p)) (Times p (partial i q))
  end.
Fixpoint within (m : nat) (p : term) : bool :=
  match p with
  | Number _ => true
  | Coordinate i => Nat.ltb i m
  | Plus p q | Times p q => within m p && within m q
  end.

(* The derivative again, without the terms that are plainly zero. With many coordinates, those are most. *)
Fixpoint occurs (i : nat) (p : term) : bool :=
  match p with
  | Number _ => false
  | Coordinate j => Nat.eqb i j
  | Plus p q | Times p q => if occurs i p then true else occurs i q
  end.
Fixpoint pruned (i : nat) (p : term) : term :=
  match p with
  | Number _ | Coordinate _ => partial i p
  | Plus p q => if occurs i p then Plus (pruned i p) (pruned i q) else pruned i q
  | Times p q =>
    if occurs i p then Plus (Times q (pruned i p)) (Times p (pruned i q))
    else if occurs i q then Times p (pruned i q) else Number 0
  end.

Lemma partial_absent i j p x : occurs i p = false ->
  evaluate (partial i p) x = 0 /\ evaluate (partial j (partial i p)) x = 0.
Proof.
  induction p; simpl; [easy | unfold basis; now intros -> | |].
  all: destruct (occurs i p1); [easy |]; intros Q; destruct (IHp1 eq_refl) as [-> ->], (IHp2 Q) as [-> ->]; split; ring.
Qed.
Lemma pruned_partial i j p x : evaluate (pruned i p) x = evaluate (partial i p) x /\
  evaluate (partial j (pruned i p)) x = evaluate (partial j (partial i p)) x.
Proof.
  induction p as [| | p [P P'] q [Q Q'] | p [P P'] q [Q Q']]; [easy | easy | |]; simpl.
  all: pose proof (partial_absent i j p x) as Zp; pose proof (partial_absent i j q x) as Zq.
  all: destruct (occurs i p); [| destruct (Zp eq_refl) as [-> ->]].
  4: destruct (occurs i q); [| destruct (Zq eq_refl) as [-> ->]].
  all: simpl; rewrite ?P, ?P', ?Q, ?Q'; split; ring.
Qed.

Theorem smooth_term m p : within m p = true ->
  smooth m (evaluate p) (fun x i => evaluate (partial i p) x) (fun x i j => evaluate (partial j (partial i p)) x).
Proof.
  induction p; simpl; intros W; try apply andb_prop in W as [P Q].
  - exact (smooth_constant c).
  - exact (smooth_coordinate i (proj1 (Nat.ltb_lt i m) W)).
  - exact (smooth_add (IHp1 P) (IHp2 Q)).
  - exact (smooth_mul (IHp1 P) (IHp2 Q)).
Qed.
