(* The starts that converge to points of negative curvature are null, in the whole space and in a leaf. *)
Require Import Reals Lra Lia.
Require Import Definitions Vectors Smooth Calculus Solutions Compactness Convergence Forms Null Cover Cone.
Open Scope R_scope.

(* The orbit from the start converges to a point with the property P. *)
Definition attracted (m : nat) (G : point -> point) (P : point -> Prop) (start : point) : Prop :=
  exists x a, solution m G x /\ x 0 = start /\ tends m x a /\ P a.

Lemma independent_one m a : 0 < dot m a a -> independent m 1 (fun _ => a).
Proof.
  intros Nonzero t Zero l Hl. replace l with O by lia. apply (dot_zero_l _ _ a) in Zero.
  rewrite dot_combination in Zero. change (0 + t O * dot m a a = 0) in Zero. nra.
Qed.
Lemma smooth_conserved {m G I dI hI} : smooth m I dI hI -> (forall p, dot m (dI p) (G p) = 0) -> conserved m G I.
Proof.
  intros SI Kept. split; [exact (lipschitz_value SI) |]. exists dI. split; [exact (smooth_gradient SI) | exact Kept].
Qed.
Lemma times_bounded m d f r : exists M, forall p, norm m p <= r -> norm d (times m f p) <= M.
Proof.
  exists (sum d (fun l => norm m (f l) * r)). intros p Inside. eapply Rle_trans; [apply norm_le_sum | apply sum_le].
  intros l _. eapply Rle_trans; [apply cauchy_schwarz |]. apply Rmult_le_compat_l; [apply norm_nonneg | exact Inside].
Qed.
Lemma eventually_near m x a b r : tends m x a -> distance m a b < r ->
  exists n, stays_near m b r (fun t => x (INR n + t)).
Proof.
  intros A Close. destruct (proj1 (tends_distance _ _ _) A (r - distance m a b)) as [T Late]; [lra |].
  destruct (natural_above T) as [n Hn]. exists n. intros t Ht. specialize (Late (INR n + t)).
  pose proof (distance_triangle m (x (INR n + t)) a b). lra.
Qed.

Section Flow.
Context {m L G H} (S : smooth m L G H).

Lemma ends_in_attracted P start : ends_in m L P start -> attracted m G P start.
Proof. exact (ends_in_solution S). Qed.

(* If d linear functions tell some orbits apart at the time T, then by Gronwall's inequality their starts too. *)
Lemma null_starts (X : (R -> point) -> Prop) d s f C T : (d < s)%nat -> 0 <= C -> 0 <= T ->
  (forall x, X x -> solution m G x) ->
  (forall x y, X x -> X y -> distance m (x T) (y T) <= C * distance d (times m f (x T)) (times m f (y T))) ->
  null m s (fun p => exists x, X x /\ x 0 = p).
Proof.
  intros Hs HC HT Solves Graph. apply (null_subset _ _ _ (fun p => exists n u x,
    X x /\ (forall t, 0 <= t <= T -> norm m (x t) <= INR n) /\ x 0 = p /\ times m f (x T) = u)).
  { intros p (x & In & Start). destruct (curve_bounded 0 T (proj1 (Solves x In))) as [r Inside].
    destruct (natural_above r) as [n Hn]. exists n, (times m f (x T)), x. repeat split; auto. intros t Ht%Inside. lra. }
  apply null_countable. intros n.
  destruct (times_bounded m d f (INR n)) as [M Bounded], (dependence S (INR n)) as (K & _ & Gronwall).
  pose proof (exp_pos (K * (T - 0))). apply (null_image m d s M (exp (K * (T - 0)) * C)); [exact Hs | nra | |].
  - intros p u (x & _ & Inside & _ & <-). apply Bounded, Inside. lra.
  - intros p u q v (x & Inx & Bx & <- & <-) (y & Iny & By & <- & <-). specialize (Graph x y Inx Iny).
    destruct (Solves x Inx) as [Cx Mx], (Solves y Iny) as [Cy My], (Gronwall x y 0 T Cx Cy HT) as [_ Backward]; [| nra].
    intros t Ht. repeat apply conj; [apply Mx | apply My | apply Bx | apply By]; lra.
Qed.

Theorem avoided_in_leaves r (I : nat -> point -> R) dI hI (k : nat -> R) j s (P : point -> Prop) :
  (forall l, (l < r)%nat -> smooth m (I l) (dI l) (hI l)) -> (forall l p, (l < r)%nat -> dot m (dI l p) (G p) = 0) ->
  (m < s + j + r)%nat -> (0 < s)%nat ->
  (forall b, P b -> critical m G b -> (forall l, (l < r)%nat -> I l b = k l) ->
    independent m r (fun l => dI l b) /\ negative_on m (H b) j) ->
  null m s (fun p => (forall l, (l < r)%nat -> I l p = k l) /\ attracted m G P p).
Proof.
  intros SI Kept Count Hs Saddles. set (leaf := fun p => forall l, (l < r)%nat -> I l p = k l).
  pose proof (fun l Hl => smooth_conserved (SI l Hl) (fun p => Kept l p Hl)) as Conserved.
  apply (null_subset _ _ _ (fun p => exists a, (P a /\ critical m G a /\ leaf a) /\
    exists x, solution m G x /\ x 0 = p /\ leaf p /\ tends m x a)).
  { intros p (Leaf & x & a & X & <- & A & Pa). exists a. split; [| now exists x].
    repeat split; [exact Pa | exact (limit_critical S X A) |]. intros l Hl.
    rewrite (conserved_limit (Conserved l Hl) X A). auto. }
  apply (null_locally _ _ _ _ Hs). intros b (Pb & Critical & Leaf).
  destruct (Saddles b Pb Critical Leaf) as [Regular Negative].
  destruct (stable_graph S r I dI hI SI Kept b j Critical Regular Negative)
    as (d & f & C & radius & Hd & HC & Hr & Graph).
  exists radius. split; [exact Hr |]. apply (null_subset _ _ _ (fun p => exists n x,
    (solution m G x /\ leaf (x 0) /\ stays_near m b radius (fun t => x (INR n + t))) /\ x 0 = p)).
  { intros p (a & Close & x & X & <- & Start & A). destruct (eventually_near m x a b radius A Close) as [n N].
    now exists n, x. }
  apply null_countable. intros n. pose proof (pos_INR n) as Hn.
  apply (null_starts _ d s f C (INR n)); [lia | exact HC | exact Hn | tauto |]. intros x y (X & Lx & Nx) (Y & Ly & Ny).
  specialize (Graph _ _ (solution_shift _ _ _ _ X Hn) (solution_shift _ _ _ _ Y Hn) Nx Ny). cbv beta in Graph.
  rewrite Rplus_0_r in Graph. apply Graph. intros l Hl.
  now rewrite (conserved_stays _ (Conserved l Hl) X Hn), (conserved_stays _ (Conserved l Hl) Y Hn), Lx, Ly.
Qed.

Theorem avoided_in_leaf {I dI hI} (SI : smooth m I dI hI) k j s (P : point -> Prop) :
  (forall p, dot m (dI p) (G p) = 0) -> (m < s + j + 1)%nat -> (0 < s)%nat ->
  (forall b, P b -> critical m G b -> I b = k -> 0 < dot m (dI b) (dI b) /\ negative_on m (H b) j) ->
  null m s (fun p => I p = k /\ attracted m G P p).
Proof.
  intros Kept Count Hs Saddles.
  eapply null_subset; [| apply (avoided_in_leaves 1 (fun _ => I) (fun _ => dI) (fun _ => hI) (fun _ => k) j s P); auto].
  - now intros p [].
  - intros b Pb Critical Leaf. destruct (Saddles b Pb Critical (Leaf O Nat.lt_0_1)). auto using independent_one.
Qed.

(* With j > 1 this also serves at a singular point of a leaf: it gives a null set of a lower dimension. *)
Theorem avoided j s (P : point -> Prop) : (m < s + j)%nat -> (0 < s)%nat ->
  (forall b, P b -> critical m G b -> negative_on m (H b) j) -> null m s (attracted m G P).
Proof.
  intros Count Hs Saddles.
  eapply null_subset; [| apply (avoided_in_leaves 0 (fun _ => L) (fun _ => G) (fun _ => H) (fun _ => 0) j s P);
    try lia].
  - intros p In. split; [lia | exact In].
  - intros b Pb Critical _. split; [intros t _ l Hl; lia | auto].
Qed.
End Flow.
