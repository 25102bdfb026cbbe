(* Covers by a grid: a Lipschitz image of a ball of R^d is null above dimension d, and being null is a local matter. *)
Require Import Reals Lra Lia Classical ClassicalChoice.
Require Import Definitions Vectors Compactness Null.
Open Scope R_scope.

Lemma grid_of_interval h n y : 0 <= h -> 0 <= y <= INR (S n) * h -> exists k, (k < S n)%nat /\
  Rabs (y - INR k * h) <= h.
Proof.
  intros Hh. induction n; intros Hy; [exists O; split; [lia | apply Rabs_between; simpl in *; lra] |].
  destruct (Rle_dec y (INR (S n) * h)).
  - destruct IHn as (k & Hk & Near); [lra |]. exists k. auto.
  - exists (S n). rewrite (S_INR (S n)) in Hy. split; [lia | apply Rabs_between; lra].
Qed.
Lemma grid_of_cube d M h n : 0 <= h -> 2 * M <= INR (S n) * h -> exists centre : nat -> point,
  forall p, (forall i, (i < d)%nat -> Rabs (p i) <= M) ->
    exists k, (k < S n ^ d)%nat /\ forall i, (i < d)%nat -> Rabs (p i - centre k i) <= h.
Proof.
  intros Hh Wide. induction d as [| d [centre Covers]]; [exists basis; exists O; simpl; split; lia |].
  exists (fun k i => if Nat.eq_dec i d then INR (k mod S n) * h - M else centre (k / S n)%nat i). intros p Inside.
  destruct (Covers p) as (k & Hk & Near); [auto |].
  destruct (grid_of_interval h n (p d + M) Hh) as (l & Hl & Last).
  { specialize (Inside d (Nat.lt_succ_diag_r d)). apply Rabs_between in Inside. lra. }
  exists (S n * k + l)%nat. split; [rewrite Nat.pow_succ_r'; nia |]. intros i Hi.
  rewrite <- (Nat.mod_unique _ (S n) k l), <- (Nat.div_unique _ (S n) k l) by auto.
  destruct (Nat.eq_dec i d) as [-> | Other]; [rewrite Rabs_between in *; lra | apply Near; lia].
Qed.
Theorem grid_of_ball d M : exists C, 0 <= C /\ forall n, exists centre : nat -> point,
  forall p, norm d p <= M -> exists k, (k < S n ^ d)%nat /\ distance d p (centre k) <= C * / (INR n + 1).
Proof.
  pose proof (Rabs_pos M). pose proof (pos_INR d). exists (INR d * (2 * Rabs M)). split; [nra |]. intros n.
  destruct (grid_of_cube d (Rabs M) (2 * Rabs M * / (INR n + 1)) n) as [centre Covers].
  - pose proof (reciprocal_positive n). nra.
  - rewrite S_INR. pose proof (pos_INR n). right. field. lra.
  - exists centre. intros p Inside. destruct (Covers p) as (k & Hk & Near).
    + intros i Hi. pose proof (norm_coordinate d p i Hi). pose proof (Rle_abs M). lra.
    + exists k. split; [exact Hk |]. rewrite Rmult_assoc. now apply norm_le_cube.
Qed.

Lemma grid_is_cheap C d s e : 0 <= C -> (d < s)%nat -> 0 < e -> exists n, INR (S n ^ d) * (C * / (INR n + 1)) ^ s <= e.
Proof.
  intros HC Hs He. pose proof (pow_le C s HC) as P. destruct (small_factor _ e P He) as (h & Hh & Small).
  destruct (reciprocal_small h Hh) as [n Fine]. specialize (Fine n (le_n n)). exists n.
  pose proof (pos_INR n). pose proof (reciprocal_positive n). rewrite pow_INR, S_INR, Rpow_mult_distr.
  assert (Unit : (INR n + 1) * / (INR n + 1) = 1) by (field; lra). set (w := / (INR n + 1)) in *.
  enough ((INR n + 1) ^ d * w ^ s <= w) by nra. clear P Small. induction Hs as [| s _ IH]; simpl.
  - rewrite (Rmult_comm w), <- Rmult_assoc, <- Rpow_mult_distr, Unit, pow1. lra.
  - assert (w <= 1) by nra. nra.
Qed.

(* `over p u` says that the point p of R^m has the coordinates u in R^d. *)
Theorem null_image m d s M C (over : point -> point -> Prop) : (d < s)%nat -> 0 <= C ->
  (forall p u, over p u -> norm d u <= M) ->
  (forall p u q v, over p u -> over q v -> distance m p q <= C * distance d u v) ->
  null m s (fun p => exists u, over p u).
Proof.
  intros Hs HC Bounded Lipschitz. apply null_finite_covers; [lia |]. intros e He.
  destruct (grid_of_ball d M) as (K & HK & Grids), (grid_is_cheap (2 * C * K) d s e) as [n Cheap]; [nra | auto.. |].
  destruct (Grids n) as [centre Covers]. pose proof (reciprocal_positive n).
  set (cell := fun k p => exists u, over p u /\ distance d u (centre k) <= K * / (INR n + 1)).
  destruct (choice (fun k q => forall p, cell k p -> cell k q)) as [sample Sample].
  { intros k. destruct (classic (exists q, cell k q)) as [[q In] | Empty]; [now exists q |].
    exists (centre k). intros p In. destruct Empty. now exists p. }
  exists (S n ^ d)%nat, (2 * C * K * / (INR n + 1)), sample. split; [apply Rmult_le_pos; nra |]. split; [exact Cheap |].
  intros p [u Over]. destruct (Covers u (Bounded p u Over)) as (k & Hk & Near). exists k. split; [exact Hk |].
  destruct (Sample k p) as (v & Over' & Near'); [now exists u |]. rewrite distance_comm in Near'.
  pose proof (Lipschitz _ _ _ _ Over Over'). pose proof (distance_triangle d u (centre k) v). nra.
Qed.

(* Lindelof's argument: if each point of P has a ball whose sets E a have a null union, so has all of P. *)
Theorem null_locally m s (P : point -> Prop) (E : point -> point -> Prop) : (0 < s)%nat ->
  (forall b, P b -> exists r, 0 < r /\ null m s (fun p => exists a, distance m a b < r /\ E a p)) ->
  null m s (fun p => exists a, P a /\ E a p).
Proof.
  intros Hs Local. set (union := fun b r p => exists a, distance m a b < r /\ E a p).
  apply (null_subset _ _ _ (fun p => exists M n a,
    norm m a <= INR M /\ null m s (union a (/ (INR n + 1))) /\ E a p)).
  { intros p (a & (r & Hr & N)%Local & In). destruct (natural_above (norm m a)) as [M HM].
    destruct (reciprocal_small r Hr) as [n Small]. specialize (Small n (le_n n)). exists M, n, a.
    repeat split; [lra | | exact In]. revert N. apply null_subset. intros q (c & Near & In'). exists c.
    split; [lra | auto]. }
  apply null_countable. intros M. apply null_countable. intros n. pose proof (reciprocal_positive n).
  set (r := / (INR n + 1)) in *. destruct (grid_of_ball m (INR M)) as (C & HC & Grids).
  destruct (small_factor C (r / 2) HC) as (h & Hh & Small); [lra |].
  destruct (reciprocal_small h Hh) as [N Fine]. specialize (Fine N (le_n N)). destruct (Grids N) as [centre Covers].
  set (good := fun k a => distance m a (centre k) < r / 2 /\ null m s (union a r)).
  apply (null_subset _ _ _ (fun p => exists k a, good k a /\ E a p)).
  { intros p (a & (k & _ & Near)%Covers & Null & In). exists k, a. repeat split; [nra | assumption..]. }
  apply null_countable. intros k. destruct (classic (exists b, good k b)) as [(b & Near & Null) | Empty].
  - revert Null. apply null_subset. intros p (a & [Near' _] & In). exists a. split; [| exact In].
    rewrite distance_comm in Near. pose proof (distance_triangle m a (centre k) b). lra.
  - generalize (null_empty m s Hs). apply null_subset. intros p (a & Good & _). eauto.
Qed.
