(* Null sets: subsets, countable unions, finite covers and higher dimensions. *)
Require Import Reals Lra Lia Classical ClassicalChoice Cantor.
Require Import Definitions Vectors.
Open Scope R_scope.

Lemma sum_longer k n f : (forall i, 0 <= f i) -> (k <= n)%nat -> sum k f <= sum n f.
Proof. intros P. induction 1 as [| n _ IH]; simpl; [| specialize (P n)]; lra. Qed.
Lemma sum_indicator n k c : (k < n)%nat -> sum n (fun i => c * basis k i) = c.
Proof. exact (dot_basis n (fun _ => c) k). Qed.
Lemma sum_halves n : sum n (fun i => (/ 2) ^ S i) = 1 - (/ 2) ^ n.
Proof. induction n; simpl in *; lra. Qed.

(* The first n pairs in Cantor's order are distinct, and lie in the square of side n. *)
Lemma sum_pairs (f : nat -> nat -> R) n : (forall i j, 0 <= f i j) ->
  sum n (fun k => f (fst (of_nat k)) (snd (of_nat k))) <= sum n (fun i => sum n (f i)).
Proof.
  intros P. set (hit := fun k i j => f i j * basis (to_nat (i, j)) k).
  assert (Hit : forall k i j, hit k i j =
    f (fst (of_nat k)) (snd (of_nat k)) * basis (fst (of_nat k)) i * basis (snd (of_nat k)) j).
  { intros k i j. unfold hit, basis. destruct (Nat.eqb_spec k (to_nat (i, j))) as [-> | N].
    - rewrite cancel_of_to. simpl. rewrite !Nat.eqb_refl. ring.
    - destruct (Nat.eqb_spec i (fst (of_nat k))), (Nat.eqb_spec j (snd (of_nat k))); try ring.
      subst. now rewrite <- surjective_pairing, cancel_to_of in N. }
  rewrite (sum_ext n _ (fun k => sum n (fun i => sum n (hit k i)))).
  - rewrite sum_swap. apply sum_le. intros i _. rewrite sum_swap. apply sum_le. intros j _. unfold hit.
    destruct (lt_dec (to_nat (i, j)) n); [rewrite sum_indicator by assumption; lra |].
    rewrite sum_zero; [apply P |]. intros k Hk. unfold basis. destruct (Nat.eqb_spec k (to_nat (i, j))); [lia | ring].
  - intros k Hk. pose proof (to_nat_non_decreasing (fst (of_nat k)) (snd (of_nat k))) as Square.
    rewrite <- surjective_pairing, cancel_to_of in Square.
    rewrite <- (sum_indicator n (fst (of_nat k))) at 1 by lia. apply sum_ext. intros i _.
    rewrite (sum_ext _ _ _ (fun j _ => Hit k i j)), sum_indicator by lia. reflexivity.
Qed.

Lemma size_nonneg r s : 0 <= Rabs r ^ s.
Proof. apply pow_le, Rabs_pos. Qed.

Theorem null_subset m s (E F : point -> Prop) : (forall p, E p -> F p) -> null m s F -> null m s E.
Proof. intros Part N e He. destruct (N e He) as (centre & r & Small & Covers). exists centre, r. auto. Qed.

Theorem null_finite_covers m s (E : point -> Prop) : (0 < s)%nat ->
  (forall e, 0 < e -> exists n r (centre : nat -> point), 0 <= r /\ INR n * r ^ s <= e /\
    forall p, E p -> exists k, (k < n)%nat /\ distance m p (centre k) <= r) -> null m s E.
Proof.
  intros Hs Finite e He. destruct (Finite e He) as (n & r & centre & Hr & Small & Covers).
  exists centre, (fun k => if lt_dec k n then r else 0). split.
  - intros count. apply Rle_trans with (INR (Nat.min count n) * r ^ s).
    + induction count as [| k IH]; [simpl; lra |]. cbn [sum]. destruct (lt_dec k n).
      * rewrite Nat.min_l in * by lia. rewrite S_INR, Rabs_pos_eq; lra.
      * rewrite Nat.min_r in * by lia. rewrite Rabs_R0, pow_i by assumption. lra.
    + pose proof (le_INR _ _ (Nat.le_min_r count n)). pose proof (pow_le r s Hr). nra.
  - intros p (k & Hk & Near)%Covers. exists k. intros i Hi. destruct (lt_dec k n); [| lia].
    exact (Rle_trans _ _ _ (distance_coordinate m _ _ i Hi) Near).
Qed.
Theorem null_empty m s : (0 < s)%nat -> null m s (fun _ => False).
Proof.
  intros Hs. apply (null_finite_covers _ _ _ Hs). intros e He. exists O, 0, (fun _ _ => 0). simpl. intuition lra.
Qed.

Theorem null_countable m s (E : nat -> point -> Prop) : (forall n, null m s (E n)) ->
  null m s (fun p => exists n, E n p).
Proof.
  intros N e He. assert (Share : forall n, 0 < e * (/ 2) ^ S n) by (intros; apply Rmult_lt_0_compat, pow_lt; lra).
  destruct (choice _ (fun n => N n _ (Share n))) as [centre Radii]. destruct (choice _ Radii) as [r Covers].
  exists (fun k => centre (fst (of_nat k)) (snd (of_nat k))), (fun k => r (fst (of_nat k)) (snd (of_nat k))). split.
  - intros n. eapply Rle_trans; [apply (sum_pairs (fun i j => Rabs (r i j) ^ s)); intros; apply size_nonneg |].
    eapply Rle_trans; [apply sum_le; intros i _; apply (Covers i) |].
    rewrite sum_scale, sum_halves. pose proof (pow_lt (/ 2) n). nra.
  - intros p [n In]. destruct (proj2 (Covers n) p In) as [k Near]. exists (to_nat (n, k)). now rewrite cancel_of_to.
Qed.
Theorem null_union m s E F : null m s E -> null m s F -> null m s (fun p => E p \/ F p).
Proof.
  intros NE NF. apply (null_subset _ _ _ (fun p => exists n, match n with O => E | _ => F end p)).
  - intros p [In | In]; [now exists O | now exists 1%nat].
  - apply null_countable. now intros [| n].
Qed.

Theorem null_dimension m s s' E : (s <= s')%nat -> null m s E -> null m s' E.
Proof.
  intros Hs N e He. pose proof (Rmin_l e (/ 2)). pose proof (Rmin_r e (/ 2)).
  destruct (N (Rmin e (/ 2))) as (centre & r & Small & Covers); [apply Rmin_pos; lra |].
  exists centre, r. split; [| exact Covers]. intros n. specialize (Small n) as Total.
  enough (sum n (fun k => Rabs (r k) ^ s') <= sum n (fun k => Rabs (r k) ^ s)) by lra. apply sum_le. intros k Hk.
  assert (Short : Rabs (r k) <= 1).
  { apply Rnot_lt_le. intros Long. pose proof (pow_R1_Rle _ s (Rlt_le _ _ Long)).
    pose proof (sum_term n _ k (fun j _ => size_nonneg (r j) s) Hk). cbv beta in *. lra. }
  induction Hs as [| s' _ IH]; simpl; [lra |]. pose proof (size_nonneg (r k) s'). nra.
Qed.
