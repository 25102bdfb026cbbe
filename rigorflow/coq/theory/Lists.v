(* Lists of conditions and of sets, and the spaces that the flow keeps. *)
Require Import Reals Lra Lia List.
Require Import Definitions Vectors Smooth Polynomials Solutions Existence Walls Forms Facts.
Import ListNotations.
Open Scope R_scope.

Lemma all_cons A l : all (A :: l) <-> A /\ all l.
Proof. destruct l; simpl; tauto. Qed.
Lemma all_map {T} (P : T -> Prop) l : all (map P l) <-> forall x, In x l -> P x.
Proof.
  induction l as [| a l IH]; [simpl; tauto |]. change (map P (a :: l)) with (P a :: map P l).
  rewrite all_cons, IH. simpl. intuition (subst; auto).
Qed.
Lemma each_spec m P : each m P <-> forall i, (i < m)%nat -> P i.
Proof. unfold each. rewrite all_map. split; intros A i Hi; apply A; rewrite in_seq in *; lia. Qed.
Lemma union_spec sets p : union sets p <-> exists A : region, In A sets /\ A p.
Proof.
  unfold union. induction sets as [| B sets IH]; simpl; [firstorder |]. rewrite IH.
  split; [intros [? | (A & ? & ?)]; eauto | intros (A & [-> | ?] & ?); eauto].
Qed.

Definition member (sets : list region) (k : nat) : region := nth k sets (fun _ => False).
Lemma member_union sets k p : member sets k p -> union sets p.
Proof. revert k. induction sets as [| A sets IH]; intros [| k]; try easy; [now left | right; now apply (IH k)]. Qed.
Lemma disjoint_members sets : disjoint sets -> forall i j p, i <> j -> member sets i p -> member sets j p -> False.
Proof.
  induction sets as [| A sets IH]; [now intros _ [|] |]. intros [First Rest]. rewrite all_map in First.
  assert (Apart : forall k p, A p -> member sets k p -> False).
  { intros k p Ap (B & In & Bp)%member_union%union_spec. exact (First B In p Ap Bp). }
  intros [| i] [| j] p N; [easy | apply Apart | intros M Ap; exact (Apart i p Ap M) | apply (IH Rest); lia].
Qed.
Fixpoint distinct (l : list nat) : bool :=
  match l with [] => true | i :: rest => forallb (fun j => negb (Nat.eqb i j)) rest && distinct rest end.
Lemma disjoint_choice sets places : distinct places = true -> disjoint sets -> disjoint (map (member sets) places).
Proof.
  intros N D. induction places as [| i rest IH]; [exact I |]. apply andb_prop in N as [New N]. split; [| auto].
  rewrite map_map. apply all_map. intros j In p. apply (disjoint_members _ D).
  rewrite forallb_forall in New. specialize (New j In). now destruct (Nat.eqb_spec i j).
Qed.

Definition hessian_of (t : term) : point -> nat -> point := fun x i j => evaluate (pruned j (pruned i t)) x.

Lemma smooth_polynomial m t f g : within m t = true -> (forall p, evaluate t p = f p) ->
  (forall p, each m (fun i => evaluate (pruned i t) p = g p i)) -> smooth m f g (hessian_of t).
Proof.
  intros W F D. apply (smooth_ext _ _ _ (smooth_term m t W) F).
  - intros p i Hi. rewrite <- (proj1 (each_spec _ _) (D p) i Hi). symmetry. apply (pruned_partial i i).
  - intros p i _ j _. unfold hessian_of. rewrite (proj1 (pruned_partial j j _ p)). symmetry. apply pruned_partial.
Qed.

Definition first_integral (m : nat) (G : point -> point) (I : point -> R) (dI : point -> point) : Prop :=
  (exists hI, smooth m I dI hI) /\ forall p, dot m (dI p) (G p) = 0.
Definition invariant_space (m : nat) (G : point -> point) (X : space) : Prop :=
  all (map (fun e => first_integral m G (left_side e) (normal e)) X).

Section Spaces.
Context {m : nat} {G : point -> point}.

Lemma integral_conserved {I dI} : first_integral m G I dI -> conserved m G I.
Proof. intros [[hI S] O]. split; [exact (lipschitz_value S) |]. exists dI. split; [exact (smooth_gradient S) | exact O]. Qed.
Lemma space_reachable {L X start p} : invariant_space m G X -> reachable m L G start p -> inside X start -> inside X p.
Proof.
  unfold invariant_space, inside. rewrite !all_map. intros K [_ Kept] Start e In.
  rewrite (Kept _ (integral_conserved (K e In))). auto.
Qed.
Lemma traps_space {X} : invariant_space m G X -> traps m G (inside X).
Proof.
  unfold invariant_space, inside. rewrite all_map. intros K. split; intros until 1; rewrite all_map in *.
  - intros F e In. rewrite (conserved_flows (integral_conserved (K e In)) _ _ F). auto.
  - intros X' A e In. rewrite (conserved_limit (integral_conserved (K e In)) X' A). auto.
Qed.
End Spaces.
