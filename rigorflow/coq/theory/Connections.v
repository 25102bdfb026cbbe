(* Exactly two orbits, up to a shift in time, leave a saddle of index 1. *)
Require Import Reals Lra Lia.
Require Import Definitions Vectors Smooth Calculus Solutions Compactness Forms Cone Avoided Departures Escape.
Open Scope R_scope.

Definition only_departures (m : nat) (G : point -> point) (b : point) (x y : R -> point) : Prop :=
  departs m G b x /\ departs m G b y /\ ~ same_orbit m x y /\
  forall z, departs m G b z -> same_orbit m z x \/ same_orbit m z y.

Lemma form_opposite m M w : form m (fun i => scale (-1) (M i)) w = - form m M w.
Proof. unfold form. rewrite <- dot_opp_r. apply sum_ext. intros. unfold times. rewrite dot_scale_l. ring. Qed.
Lemma positive_opposite m M j : positive_on m M j <-> negative_on m (fun i => scale (-1) (M i)) j.
Proof. split; intros [a Definite]; exists a; intros t Sign; apply Definite; rewrite form_opposite in *; lra. Qed.

Lemma leans_apart m b f x y : leans m b f x -> leans m b (scale (-1) f) y -> ~ same_orbit m x y.
Proof.
  intros (C & HC & X) (D & HD & Y) [s E]. pose proof (Rmin_r 0 (- s)). set (t := Rmin 0 (- s)) in *.
  specialize (X t (Rmin_l _ _)). specialize (Y (s + t) ltac:(lra)). expand_dot.
  rewrite (dot_ext _ _ _ _ _ (same_refl _ f) (E t)) in X. nra.
Qed.
(* A function rises on an orbit that leans towards its gradient. *)
Lemma leans_above {m G b x g dg hg} : smooth m g dg hg -> departs m G b x -> leans m b (dg b) x ->
  exists T, forall t, t <= T -> g b < g (x t).
Proof.
  intros Sg X (C & HC & Leans). destruct (small_factor C 1) as (e & He & Small); [lra.. |].
  destruct (value_near Sg b e He) as (r & Hr & Linear), (departs_close r X Hr) as [T Close]. exists (Rmin 0 T).
  intros t Ht.
  specialize (Leans t (Rle_trans _ _ _ Ht (Rmin_l _ _))). specialize (Close t (Rle_trans _ _ _ Ht (Rmin_r _ _))).
  specialize (Linear (x t) b ltac:(lra) ltac:(rewrite distance_self; lra)). apply Rabs_between in Linear.
  assert (e * distance m (x t) b < dot m (dg b) (sub (x t) b)); [apply (Rmult_lt_reg_l C); nra | lra].
Qed.
(* Before any time, an orbit that leaves b takes each value between the present one and that at b. *)
Lemma departs_between {m G b x h} T c : departs m G b x -> lipschitz m h -> h b < c <= h (x T) ->
  exists t, t <= T /\ h (x t) = c.
Proof.
  intros X F Hc. destruct (departs_near (c - h b) X F) as [U Near]; [lra |]. specialize (Near _ (Rmin_l U T)).
  apply Rabs_within in Near.
  destruct (first_passage _ c _ T (curve_along F (entire_curve (proj1 X))) (Rmin_r U T)) as (t & Ht & At & _);
    [lra.. |].
  now exists t.
Qed.

Section Saddle.
Context {m L G H} (S : smooth m L G H).
Variables (r j : nat) (I : nat -> point -> R) (dI : nat -> point -> point) (hI : nat -> point -> nat -> point)
  (b : point).
Hypotheses (SI : forall l, (l < r)%nat -> smooth m (I l) (dI l) (hI l))
  (Kept : forall l p, (l < r)%nat -> dot m (dI l p) (G p) = 0)
  (Critical : critical m G b) (Regular : independent m r (fun l => dI l b))
  (Positive : positive_on m (H b) j) (Count : m = Datatypes.S (j + r)).

(* The graph of the stable orbits in reversed time: near b, one linear function tells the leaving points apart. *)
Lemma unstable_graph : exists f (early : (R -> point) -> R -> Prop),
  (forall x, departs m G b x -> exists T, (forall t, t <= T -> early x t) /\ dot m f (x T) <> dot m f b) /\
  forall x y s t, departs m G b x -> departs m G b y -> early x s -> early y t -> dot m f (x s) = dot m f (y t) ->
    same_orbit m x y.
Proof.
  destruct (stable_graph (smooth_reverse S) r I dI hI SI) with (b := b) (j := j)
    as (d & f & C & radius & Hd & _ & Hr & Graph); [| | exact Regular | now apply positive_opposite |].
  { intros l p Hl. rewrite dot_scale_r, Kept by assumption. ring. }
  { intros i Hi. unfold scale. rewrite (Critical i Hi). ring. }
  set (early := fun (x : R -> point) s => stays_near m b radius (fun t => x (s - t)) /\
    forall l, (l < r)%nat -> I l (x s) = I l b).
  assert (Meet : forall x y s t, entire m G x -> entire m G y -> early x s -> early y t ->
    dot m (f O) (x s) = dot m (f O) (y t) -> same m (x s) (y t)).
  { intros x y s t X Y [Nx Lx] [Ny Ly] E.
    specialize (Graph _ _ (entire_solution (entire_reverse s X)) (entire_solution (entire_reverse t Y)) Nx Ny).
    cbv beta in Graph. rewrite !Rminus_0_r, (proj2 (distance_zero d _ _)), Rmult_0_r in Graph.
    - apply distance_zero, Rle_antisym; [apply Graph | apply distance_nonneg]. intros. now rewrite Lx, Ly.
    - intros l Hl. now replace l with O by lia. }
  exists (f O), early. split.
  - intros x X. destruct (departs_close radius X Hr) as [T Close]. assert (Early : forall t, t <= T -> early x t).
    { intros t Ht. split; [intros u Hu; apply Rlt_le, Close; lra |]. intros l Hl.
      apply (departs_conserved t X), (smooth_conserved (SI l Hl)). auto. }
    exists T. split; [exact Early |]. intros E. apply X, (entire_unique S T 0 (proj1 X) (entire_rest Critical)).
    apply (Meet x _ T 0 (proj1 X) (entire_rest Critical) (Early T (Rle_refl T))); [| exact E].
    split; [intros t _; rewrite distance_self; lra | reflexivity].
  - intros x y s t [X _] [Y _] Ex Ey E. apply (meeting_orbits S s t X Y). auto.
Qed.

Theorem at_most_two x y z : departs m G b x -> departs m G b y -> departs m G b z ->
  same_orbit m x y \/ same_orbit m z x \/ same_orbit m z y.
Proof.
  destruct unstable_graph as (f & early & Eventually & Meet).
  assert (Side : forall c u v U V, departs m G b u -> departs m G b v ->
    (forall t, t <= U -> early u t) -> (forall t, t <= V -> early v t) ->
    c * dot m f b < c * dot m f (u U) -> c * dot m f b < c * dot m f (v V) -> same_orbit m u v).
  { intros c u v U V Du Dv Eu Ev Su Sv.
    pose proof (lipschitz_mul _ _ (lipschitz_constant c) (lipschitz_linear m f)) as F.
    set (level := Rmin (c * dot m f (u U)) (c * dot m f (v V))). pose proof (Rmin_glb_lt _ _ _ Su Sv) as Above.
    destruct (departs_between U level Du F (conj Above (Rmin_l _ _))) as (s & Hs & As).
    destruct (departs_between V level Dv F (conj Above (Rmin_r _ _))) as (t & Ht & At).
    apply (Meet u v s t); auto. apply (Rmult_eq_reg_l c); [lra | intros ->; lra]. }
  intros X Y Z. destruct (Eventually x X) as (Tx & Ex & [Sx | Sx]%Rdichotomy), (Eventually y Y)
    as (Ty & Ey & [Sy | Sy]%Rdichotomy),
    (Eventually z Z) as (Tz & Ez & [Sz | Sz]%Rdichotomy).
  - left. apply (Side (-1) x y Tx Ty); auto; lra.
  - left. apply (Side (-1) x y Tx Ty); auto; lra.
  - right. left. apply (Side (-1) z x Tz Tx); auto; lra.
  - right. right. apply (Side 1 z y Tz Ty); auto; lra.
  - right. right. apply (Side (-1) z y Tz Ty); auto; lra.
  - right. left. apply (Side 1 z x Tz Tx); auto; lra.
  - left. apply (Side 1 x y Tx Ty); auto; lra.
  - left. apply (Side 1 x y Tx Ty); auto; lra.
Qed.

Hypotheses (Complete : complete m G) (Negative : negative_on m (H b) 1).

(* One orbit leaves on each side of any hyperplane on which the Hessian is nowhere negative. *)
Theorem crossing f : (forall w, dot m f w = 0 -> 0 <= form m (H b) w) ->
  exists x y, only_departures m G b x y /\ leans m b f x /\ leans m b (scale (-1) f) y.
Proof.
  intros Plane. destruct (departure S b Critical Complete f Negative Plane) as (x & X & Up).
  destruct (departure S b Critical Complete (scale (-1) f) Negative) as (y & Y & Down).
  { intros w Zero. apply Plane. rewrite dot_scale_l in Zero. lra. }
  pose proof (leans_apart _ _ _ _ _ Up Down). exists x, y. split; [| now split]. do 3 (split; [assumption |]).
  intros z Z. now destruct (at_most_two x y z X Y Z).
Qed.

Theorem exactly_two : exists x y, only_departures m G b x y.
Proof.
  destruct (nonpositive_hyperplane m _ j r _ (smooth_symmetric (smooth_reverse S) b)
    (proj1 (positive_opposite _ _ _) Positive) Regular) as [f Plane]; [| exact Count |].
  - intros l v Hl. apply (normal_in_kernel (smooth_reverse S) b (SI l Hl)).
    + intros p. rewrite dot_scale_r, Kept by assumption. ring.
    + intros i Hi. unfold scale. rewrite (Critical i Hi). ring.
  - destruct (crossing f) as (x & y & Two & _); [| now exists x, y]. intros w Zero%Plane. rewrite form_opposite in Zero.
    lra.
Qed.
End Saddle.
