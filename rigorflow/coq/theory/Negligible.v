(* The checker's rules about null sets. *)
Require Import Reals Lra Lia List ClassicalChoice.
Require Import Definitions Vectors Smooth Solutions Forms Null Avoided Facts Lists.
Import ListNotations.
Open Scope R_scope.

Section Rules.
Context {m L G H} (S : smooth m L G H).

(* A stable set with more negative directions than the space has equations is null there, regular or not. *)
Theorem thin_rule {A j k} X : curvature m H A j k -> Nat.ltb (length X) k = true -> Nat.ltb (length X) m = true ->
  negligible m L X A.
Proof.
  intros C Many%Nat.ltb_lt Room%Nat.ltb_lt. apply (null_subset _ _ _ (attracted m G A)).
  - intros p [_ E]. now apply (ends_in_attracted S).
  - apply (avoided S k); [lia | lia |]. intros b Ab _. now apply C.
Qed.
Theorem avoided_rule {X A j k} : invariant_space m G X -> regular m X A -> curvature m H A j (Datatypes.S k) ->
  Nat.ltb (length X) m = true -> negligible m L X A.
Proof.
  unfold invariant_space. rewrite all_map. intros K Regular C Room%Nat.ltb_lt.
  set (e := fun l => nth l X (Equation (fun _ => 0) (fun _ _ => 0) 0)).
  assert (Listed : forall l, (l < length X)%nat -> In (e l) X) by (intros; now apply nth_In).
  destruct (choice (fun l h => (l < length X)%nat -> smooth m (left_side (e l)) (normal (e l)) h)) as [h Smooth].
  { intros l. destruct (lt_dec l (length X)) as [[[h ?] _]%Listed%K | ?]; [now exists h | now exists H]. }
  refine (null_subset _ _ _ _ _ (avoided_in_leaves S (length X) (fun l => left_side (e l)) (fun l => normal (e l)) h
    (fun l => right_side (e l)) (Datatypes.S k) _ A Smooth _ _ _ _)); try lia.
  - intros p [In E]. split; [| now apply (ends_in_attracted S)]. intros l Hl. exact (proj1 (all_map _ _) In _ (Listed l Hl)).
  - intros l p Hl. apply (K _ (Listed l Hl)).
  - intros b Ab _ _. split; [| now apply C]. intros t Zero. apply (proj2 (Regular b Ab)). intros i Hi.
    rewrite <- (Zero i Hi). apply sum_ext. intros l _. unfold normals, rows, e.
    now rewrite <- (map_nth (fun e => normal e b)).
Qed.
Lemma negligible_part {X} (A : region) {B : region} : negligible m L X B -> (forall p, A p -> B p) -> negligible m L X A.
Proof. intros N Part. refine (null_subset _ _ _ _ _ N). intros p [In E]. eauto using ends_in_weaken. Qed.

Theorem almost_all_rule {X sets} good : partitioned m L X sets -> Nat.ltb (length X) m = true ->
  all (map (fun A : region => (forall p, A p -> union good p) \/ negligible m L X A) sets) -> almost_all m L X good.
Proof.
  intros [Ends _] Room%Nat.ltb_lt Each.
  apply (null_subset _ _ _ (fun p => inside X p /\ ~ ends_in m L (union good) p /\ ends_in m L (union sets) p)).
  { intros p [In N]. auto. }
  clear Ends. induction sets as [| A sets IH].
  - apply (null_subset _ _ _ (fun _ => False)); [| apply null_empty; lia].
    intros p (_ & _ & (x & a & _ & _ & _ & [])%(ends_in_solution S)).
  - apply all_cons in Each as [First Rest%IH].
    assert (Split : forall p, ends_in m L (union (A :: sets)) p -> ends_in m L A p \/ ends_in m L (union sets) p).
    { intros p (x & a & Y & <- & Limit & [? | ?])%(ends_in_solution S); [left | right];
        now apply (solution_ends_in S _ Y (same_refl _ _) Limit). }
    destruct First as [Good | Rare].
    + refine (null_subset _ _ _ _ _ Rest). intros p (In & N & [E | E]%Split); [| auto].
      destruct N. exact (ends_in_weaken _ _ _ _ _ Good E).
    + refine (null_subset _ _ _ _ _ (null_union _ _ _ _ Rare Rest)). intros p (In & N & [E | E]%Split); auto.
Qed.
End Rules.
