(* A bounded orbit converges if the critical points that it can reach are sparse, as finitely many are. *)
Require Import Reals Lra Lia Classical ClassicalChoice.
Require Import Definitions Vectors Smooth Calculus Solutions Existence Compactness.
Open Scope R_scope.

Definition cluster (m : nat) (x : R -> point) (p : point) : Prop :=
  forall e T, 0 < e -> exists t, T <= t /\ distance m (x t) p < e.
(* Each interval has a part that holds coordinate i of no point of P. *)
Definition sparse_along (i : nat) (P : point -> Prop) : Prop :=
  forall a b, a < b -> exists c d, a <= c < d /\ d <= b /\ forall p, P p -> ~ c < p i < d.
Definition sparse (m : nat) (P : point -> Prop) : Prop := forall i, (i < m)%nat -> sparse_along i P.

Lemma sparse_subset m (P Q : point -> Prop) : (forall p, P p -> Q p) -> sparse m Q -> sparse m P.
Proof. intros I Sq i Hi a b Hab. destruct (Sq i Hi a b Hab) as (c & d & ? & ? & N). exists c, d. auto. Qed.
Lemma sparse_empty m : sparse m (fun _ => False).
Proof. intros i _ a b Hab. exists a, b. repeat split; auto; lra. Qed.
Lemma sparse_point m o : sparse m (fun p => same m p o).
Proof.
  intros i Hi a b Hab. destruct (Rle_dec (o i) ((a + b) / 2)); [exists ((a + b) / 2), b | exists a, ((a + b) / 2)].
  all: repeat split; try lra; intros p E; rewrite (E i Hi); lra.
Qed.
Lemma sparse_union m P Q : sparse m P -> sparse m Q -> sparse m (fun p => P p \/ Q p).
Proof.
  intros Sp Sq i Hi a b Hab. destruct (Sp i Hi a b Hab) as (a' & b' & ? & ? & Np).
  destruct (Sq i Hi a' b') as (c & d & ? & ? & Nq); [lra |]. exists c, d. repeat split; try lra.
  intros p [In%Np | In%Nq]; lra.
Qed.

(* A bounded function of time converges if each interval holds a value that it stops taking. *)
Lemma settles f r : continuity f -> (forall t, 0 <= t -> Rabs (f t) <= r) ->
  (forall a b, a < b -> exists c T, a < c < b /\ forall t, T <= t -> f t <> c) ->
  exists l, forall e, 0 < e -> exists T, forall t, T <= t -> Rabs (f t - l) < e.
Proof.
  intros C Bounded Misses. set (Below := fun c => exists T, forall t, T <= t -> c <= f t).
  destruct (completeness Below) as (l & Upper & Least).
  - exists r. intros c [T B]. specialize (B _ (Rmax_l T 0)). specialize (Bounded _ (Rmax_r T 0)).
    apply Rabs_between in Bounded. lra.
  - exists (- r), 0. intros t Ht. apply Bounded, Rabs_between in Ht. lra.
  - exists l. intros e He. destruct (Misses l (l + e)) as (c & T & Hc & Miss); [lra |].
    assert (exists s, T <= s /\ f s < c) as (s & Hs & Low).
    { apply NNPP. intros N. enough (c <= l) by lra. apply Upper. exists T. intros t Ht. apply Rnot_lt_le. eauto. }
    assert (exists d, l - e < d /\ Below d) as (d & Hd & U & High).
    { apply NNPP. intros N. enough (l <= l - e) by lra. apply Least. intros d Bd. apply Rnot_lt_le. eauto. }
    exists (Rmax s U). intros t Ht. pose proof (Rmax_l s U). pose proof (Rmax_r s U). specialize (High t).
    assert (f t < c) by (apply (stays_below f c s t C); [lra | lra | intros; apply Miss; lra]).
    apply Rabs_within. lra.
Qed.

Lemma cluster_le {m f x p} c T : lipschitz m f -> cluster m x p -> (forall t, T <= t -> f (x t) <= c) -> f p <= c.
Proof.
  intros F P B. apply Rnot_lt_le. intros N. destruct (lipschitz_continuous F p (f p - c)) as (d & Hd & Near); [lra |].
  destruct (P d T Hd) as (t & Ht%B & D%Near%Rabs_within). lra.
Qed.
Lemma cluster_eq {m f x p} c : lipschitz m f -> cluster m x p -> (forall t, 0 <= t -> f (x t) = c) -> f p = c.
Proof.
  intros F P B. apply cond_eq. intros e He. destruct (lipschitz_continuous F p e He) as (d & Hd & Near).
  destruct (P d 0 Hd) as (t & <-%B & D%Near). now rewrite Rabs_minus_sym.
Qed.

Section Flow.
Context {m L G H} (S : smooth m L G H).

Lemma cluster_loss {x p} t : solution m G x -> cluster m x p -> 0 <= t -> L p <= L (x t).
Proof. intros X P Ht. apply (cluster_le _ t (lipschitz_value S) P). intros. apply (loss_falls S); [exact X | lra]. Qed.

(* Each passage near a point that is not critical costs a fixed amount of loss. *)
Theorem cluster_critical {x p} r : solution m G x -> (forall t, 0 <= t -> norm m (x t) <= r) -> cluster m x p ->
  critical m G p.
Proof.
  intros X Bounded P. refine (proj1 (dot_zero m (G p)) _). destruct (dot_nonneg m (G p)) as [Steep | <-]; [exfalso | reflexivity].
  set (g := dot m (G p) (G p)) in *. destruct (field_bounded S r) as (M & HM & Slow).
  assert (F : lipschitz m (fun q => dot m (G q) (G q))) by (apply lipschitz_inner; exact (lipschitz_gradient S)).
  destruct (lipschitz_continuous F p (g / 2)) as (d & Hd & Near); [lra |].
  destruct (small_factor (INR m * M) (d / 2)) as (w & Hw & Short); [pose proof (pos_INR m); nra | lra |].
  destruct (lipschitz_continuous (lipschitz_value S) p (g / 2 * w)) as (e & He & Level); [nra |].
  destruct (P (Rmin e (d / 2)) 0) as (t & Ht & Close); [apply Rmin_pos; lra |].
  pose proof (Rmin_l e (d / 2)). pose proof (Rmin_r e (d / 2)).
  assert (Falls : L (x (t + w)) <= L (x t) + - (g / 2) * (t + w - t)).
  { apply (speed_limit (fun s => L (x s)) (fun s => - dot m (G (x s)) (G (x s)))); [| | lra |].
    - exact (curve_along (lipschitz_value S) (proj1 X)).
    - intros s Hs. apply (moves_along (smooth_gradient S)), X. lra.
    - intros s Hs. assert (distance m (x s) (x t) <= INR m * (M * w)).
      { apply norm_le_cube. intros i Hi. apply Rle_trans with (M * (s - t)); [| nra].
        apply (moves_little (fun s => x s i) (fun s => - G (x s) i)); [now apply X | | lra |]; intros u Hu.
        - apply X; [lra | exact Hi].
        - rewrite Rabs_Ropp. apply Slow; [apply Bounded; lra | exact Hi]. }
      pose proof (distance_triangle m (x s) (x t) p). specialize (Near (x s) ltac:(lra)).
      fold g in Near. apply Rabs_within in Near. lra. }
  pose proof (cluster_loss (t + w) X P ltac:(lra)). specialize (Level (x t) ltac:(lra)). apply Rabs_within in Level. lra.
Qed.
Theorem limit_critical {x a} : solution m G x -> tends m x a -> critical m G a.
Proof.
  intros X A. pose proof (proj1 (tends_distance _ _ _) A) as Near.
  destruct (Near 1 Rlt_0_1) as [T Late], (curve_bounded 0 T (proj1 X)) as [r Early].
  apply (cluster_critical (Rmax r (norm m a + 1)) X).
  - intros t Ht. apply Rmax_Rle. specialize (Late t). specialize (Early t). pose proof (norm_near m (x t) a). lra.
  - intros e U He. destruct (Near e He) as [V B]. exists (Rmax U V). auto using Rmax_l, Rmax_r.
Qed.

Theorem sparse_convergence {x} r : solution m G x -> (forall t, 0 <= t -> norm m (x t) <= r) ->
  sparse m (fun p => critical m G p /\ reachable m L G (x 0) p) -> exists a, tends m x a.
Proof.
  intros X Bounded Sparse.
  assert (Limits : forall i, exists l, (i < m)%nat ->
    forall e, 0 < e -> exists T, forall t, T <= t -> Rabs (x t i - l) < e); [| exact (choice _ Limits)].
  intros i. destruct (lt_dec i m) as [Hi | Hi]; [| now exists 0].
  destruct (settles (fun t => x t i) r (proj1 X i Hi)) as [l B]; [| | now exists l].
  { intros t Ht. exact (Rle_trans _ _ _ (norm_coordinate m _ i Hi) (Bounded t Ht)). }
  intros a b Hab. destruct (Sparse i Hi a b Hab) as (c & d & Hc & Hd & Free). exists ((c + d) / 2).
  apply NNPP. intros Returns.
  destruct (choice (fun n t => INR n <= t /\ x t i = (c + d) / 2)) as [time Time].
  { intros n. apply NNPP. intros N. apply Returns. exists (INR n). split; [lra |]. intros t Ht E. eauto. }
  destruct (bolzano_weierstrass m (fun n => x (time n)) r) as [p Often].
  { intros n. apply Bounded, (Rle_trans _ _ _ (pos_INR n)), Time. }
  assert (P : cluster m x p).
  { intros e T He. destruct (natural_above T) as [N HN], (Often e He N) as (n & Hn%le_INR & Close).
    exists (time n). destruct (Time n). split; lra. }
  apply (Free p); [split; [exact (cluster_critical r X Bounded P) | split] |].
  - exact (cluster_loss 0 X P (Rle_refl 0)).
  - intros I K. apply (cluster_eq _ (proj1 K) P). intros t. exact (conserved_stays t K X).
  - destruct (Often ((d - c) / 2) ltac:(lra) O) as (n & _ & Close). destruct (Time n) as [_ E].
    pose proof (proj1 (Rabs_between _ _) (distance_coordinate m (x (time n)) p i Hi)). lra.
Qed.
End Flow.
