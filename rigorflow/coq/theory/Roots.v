(* A set is sparse if each of its coordinates is a root of a monic polynomial. *)
Require Import Reals Lra List Classical.
Require Import Definitions Convergence Facts Lists.
Import ListNotations.
Open Scope R_scope.

(* The coefficients rise from the constant one, and leave out the leading 1. *)
Fixpoint monic (coefficients : list R) (x : R) : R :=
  match coefficients with [] => 1 | c :: higher => c + x * monic higher x end.

Lemma monic_quotient higher : forall c r, exists q, length q = length higher /\
  forall x, monic (c :: higher) x = (x - r) * monic q x + monic (c :: higher) r.
Proof.
  induction higher as [| d higher IH]; intros c r; [exists []; split; [| intros; simpl; ring]; reflexivity |].
  destruct (IH d r) as (q & Length & E). exists (monic (d :: higher) r :: q). split; [simpl; now rewrite Length |].
  intros x. change (monic (c :: d :: higher) x) with (c + x * monic (d :: higher) x). rewrite (E x). simpl. ring.
Qed.
Lemma monic_gap n : forall cs a b, length cs = n -> a < b ->
  exists c d, a <= c < d /\ d <= b /\ forall x, c < x < d -> monic cs x <> 0.
Proof.
  induction n; intros [| c higher] a b Length Hab; try discriminate; [exists a, b; simpl; repeat split; intros; lra |].
  destruct (classic (exists r, a < r < b /\ monic (c :: higher) r = 0)) as [(r & Hr & Root) | Free].
  - destruct (monic_quotient higher c r) as (q & Shorter & E). injection Length as <-.
    destruct (IHn q a r Shorter (proj1 Hr)) as (u & w & ? & ? & N). exists u, w. repeat split; try lra.
    intros x Hx. rewrite E, Root, Rplus_0_r. apply Rmult_integral_contrapositive_currified; [lra | auto].
  - exists a, b. repeat split; try lra. eauto.
Qed.
Theorem roots_sparse m (A : region) : each m (fun i => exists cs, forall p, A p -> monic cs (p i) = 0) -> sparse m A.
Proof.
  rewrite each_spec. intros Roots i [cs Root]%Roots a b Hab.
  destruct (monic_gap _ cs a b eq_refl Hab) as (c & d & ? & ? & N). exists c, d. repeat split; try lra.
  intros p Ap Between. exact (N _ Between (Root p Ap)).
Qed.
