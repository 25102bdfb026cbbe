(* The checker's rules about bounds, sets, walls and limits. What a rule asks of the algebra is a premise here. *)
Require Import Reals Lra Lia List.
Require Import Definitions Vectors Smooth Calculus Solutions Existence Walls Convergence Forms Facts Lists.
Import ListNotations.
Open Scope R_scope.

Lemma norm_by_power m p k b : dot m p p ^ S k <= b -> norm m p <= Rmax 1 b.
Proof.
  intros B. apply Rmax_Rle. destruct (Rle_dec (norm m p) 1) as [| Large]; [now left | right].
  pose proof (norm_squared m p). assert (1 <= dot m p p ^ k) by (apply pow_R1_Rle; nra). simpl in B. nra.
Qed.
Lemma point_rule m (A : region) o : (forall p, each m (fun i => p i = o i) -> A p) ->
  (forall p, A p -> each m (fun i => p i = o i)) -> the_point m A o.
Proof. intros In Only p. unfold same. rewrite <- each_spec. split; auto. Qed.
Definition critical_part m (G : point -> point) (X : space) (A : region) : region :=
  fun p => A p /\ inside X p /\ each m (fun i => G p i = 0).
Lemma point_sparse {m G X A} : one_point m A -> sparse m (critical_part m G X A).
Proof. intros [o E]. apply (sparse_subset m _ _ (fun p Part => proj1 (E p) (proj1 Part))), sparse_point. Qed.
Lemma position_sparse {m G X A o} : the_point m A o -> sparse m (critical_part m G X A).
Proof. intros E. apply point_sparse. now exists o. Qed.
Lemma union_sparse {m G X} sets : all (map (fun A => sparse m (critical_part m G X A)) sets) ->
  sparse m (critical_part m G X (union sets)).
Proof.
  induction sets as [| A sets IH]; [intros _; apply (sparse_subset m _ _ (fun p => @proj1 _ _)), sparse_empty |].
  intros [First Rest]%all_cons. refine (sparse_subset m _ _ _ (sparse_union m _ _ First (IH Rest))).
  intros p [[? | ?] ?]; [left | right]; now split.
Qed.
Lemma independent_rule m j a : (forall t, each m (fun i => combination j a t i = 0) -> each j (fun l => t l = 0)) ->
  independent m j a.
Proof. intros Z t E. apply each_spec, Z, each_spec, E. Qed.
Lemma regular_without_equations m A : regular m whole_space A.
Proof. intros p _. split; [exact I | now intros t _ l]. Qed.
Lemma positive_rule m H (A : region) j (a : point -> nat -> point) :
  (forall p t, A p -> 0 >= form m (H p) (combination j (a p) t) -> each j (fun l => t l = 0)) ->
  forall p, A p -> positive_on m (H p) j.
Proof. intros Zero p Ap. exists (a p). intros t F%Rle_ge. apply each_spec. eauto. Qed.
Lemma negative_rule m H (A : region) j (a : point -> nat -> point) :
  (forall p t, A p -> form m (H p) (combination j (a p) t) >= 0 -> each j (fun l => t l = 0)) ->
  forall p, A p -> negative_on m (H p) j.
Proof. intros Zero p Ap. exists (a p). intros t F%Rle_ge. apply each_spec. eauto. Qed.
Lemma no_positive_direction m M : positive_on m M 0. Proof. now exists M. Qed.
Lemma no_negative_direction m M : negative_on m M 0. Proof. now exists M. Qed.
Lemma traps_equivalent {m G} {P : region} (Q : region) : traps m G P -> (forall p, P p -> Q p) -> (forall p, Q p -> P p) ->
  traps m G Q.
Proof. intros T PQ QP. apply (traps_ext P); [split; auto | exact T]. Qed.
Theorem sign_rule {m G P g} : traps m G P -> lipschitz m g -> (forall p, P p -> g p = 0 -> False) -> keeps_sign m G P g.
Proof. intros T F Apart. exact (conj Apart (wall_rule T F Apart)). Qed.
Lemma flows_nowhere m G p : flows_to m G p p.
Proof. exists (fun _ => p), 0. repeat split; [lra | apply curve_constant | intros; lra]. Qed.

Theorem critical_rule m G (A : region) : (forall p, A p -> each m (fun i => G p i = 0)) -> all_critical m G A.
Proof. intros C p Ap. exact (proj1 (each_spec _ _) (C p Ap)). Qed.
Theorem critical_list_rule m G X sets : all (map (all_critical m G) sets) -> disjoint sets ->
  (forall p, inside X p -> each m (fun i => G p i = 0) -> union sets p) -> critical_list m G X sets.
Proof.
  rewrite all_map. intros C D Cover. split; [| exact D]. intros p In. split.
  - intros Z. apply (Cover p In), each_spec, Z.
  - intros (A & Listed & Ap)%union_spec. exact (C A Listed p Ap).
Qed.
Theorem global_minima_rule L X sets c : all (map (fun A => level L A c) sets) -> (forall p, inside X p -> L p >= c) ->
  (forall p, inside X p -> c >= L p -> union sets p) -> global_minima L X sets c.
Proof.
  rewrite all_map. intros Level Low Cover p In. split; [auto |]. split; [intros E; apply (Cover p In); lra |].
  intros (A & Listed & Ap)%union_spec. exact (Level A Listed p Ap).
Qed.

Section Rules.
Context {m L G H} (Loss : smooth m L G H).

Theorem bounded_rule k offset slope : (forall start p, reachable m L G start p -> offset p = offset start) ->
  slope >= 0 -> (forall p, offset p + slope * L p >= dot m p p ^ S k) ->
  bounded_orbits m L (S k) (fun start => offset start + slope * L start).
Proof.
  intros Kept Slope Everywhere start.
  assert (B : forall p, reachable m L G start p -> dot m p p ^ S k <= offset start + slope * L start).
  { intros p Reach. specialize (Everywhere p). rewrite (Kept _ _ Reach) in Everywhere. destruct Reach. nra. }
  split.
  - destruct (existence Loss start _ (fun p Reach => norm_by_power _ _ _ _ (B p Reach))) as (x & X & <-).
    exists x. exact (solution_orbit Loss X (same_refl _ _)).
  - intros x t O Ht. pose proof (solution_reachable Loss t (orbit_solution Loss O) (Rlt_le _ _ Ht)) as Reach.
    rewrite from_start, from_later in Reach; auto.
Qed.
Lemma bounded_solution {k bound} start : bounded_orbits m L (S k) bound ->
  exists x r, solution m G x /\ x 0 = start /\ forall t, 0 <= t -> norm m (x t) <= r.
Proof.
  intros B. destruct (B start) as [[x O] Inside]. exists (from start x), (Rmax (norm m start) (Rmax 1 (bound start))).
  split; [exact (orbit_solution Loss O) |]. split; [apply from_start |]. intros t [Ht | <-]; apply Rmax_Rle.
  - right. rewrite from_later by exact Ht. apply (norm_by_power _ _ k). auto.
  - left. rewrite from_start. lra.
Qed.

Lemma traps_at_most c : traps m G (fun p => c >= L p).
Proof.
  split; [intros p q B F%(loss_flows Loss); lra |]. intros x a B X A. pose proof (loss_limit Loss 0 X A). lra.
Qed.
Theorem rate_rule {X P} floor speed : invariant_space m G X -> traps m G P ->
  (forall p, inside X p -> P p -> dot m (G p) (G p) >= speed * (L p - floor)) -> decays m L X P floor speed.
Proof.
  intros K T Steep start x t In Start O Ht. pose proof (orbit_solution Loss O) as Y.
  rewrite <- (from_later start x t Ht). rewrite <- (from_start start x) in In, Start.
  set (y := from start x) in *. replace (L start) with (L (y 0)) by (unfold y; now rewrite from_start).
  replace (- speed * t) with (- speed * (t - 0)) by ring.
  apply (gronwall (fun s => L (y s) - floor) (fun s => - dot m (G (y s)) (G (y s)) - 0)); [| | lra |].
  - apply (continuity_minus _ _ (curve_along (lipschitz_value Loss) (proj1 Y))). now apply continuity_const.
  - intros s [Hs _].
    exact (derivable_pt_lim_minus _ _ _ _ _ (moves_along (smooth_gradient Loss) (proj2 Y s Hs)) (derivable_pt_lim_const _ _)).
  - intros s [Hs%Rlt_le _].
    specialize (Steep _ (traps_solution s (traps_space K) Y In Hs) (traps_solution s T Y Start Hs)). lra.
Qed.

Theorem converges_rule {k bound} : bounded_orbits m L (S k) bound -> bounded_orbits_converge m G ->
  converges m L G whole_space.
Proof.
  intros B Limit start _. destruct (bounded_solution start B) as (x & r & X & <- & Ball).
  destruct (Limit x r X Ball) as [a A]. exact (solution_ends_in Loss _ X (same_refl _ _) A (limit_critical Loss X A)).
Qed.
Theorem converges_to_few {k bound X sets} : bounded_orbits m L (S k) bound -> invariant_space m G X ->
  critical_list m G X sets -> all (map (fun A => sparse m (critical_part m G X A)) sets) -> converges m L G X.
Proof.
  intros B K [Listed _] Few start In. destruct (bounded_solution start B) as (x & r & Y & <- & Ball).
  destruct (sparse_convergence Loss r Y Ball) as [a A].
  - refine (sparse_subset m _ _ _ (union_sparse sets Few)). intros p [C Reach].
    pose proof (space_reachable K Reach In) as There. repeat split; [now apply Listed | exact There | now apply each_spec].
  - exact (solution_ends_in Loss _ Y (same_refl _ _) A (limit_critical Loss Y A)).
Qed.
Lemma converges_within X : converges m L G whole_space -> converges m L G X.
Proof. intros C start _. exact (C start I). Qed.

(* The limit is in a listed set, and meets each condition that the orbit keeps. *)
Lemma limit_listed {X sets T} (B : region) start p : invariant_space m G X -> converges m L G X ->
  critical_list m G X sets -> traps m G T ->
  all (map (fun A : region => forall a, A a -> inside X a -> T a -> B a) sets) ->
  inside X start -> flows_to m G start p -> T p -> ends_in m L B start.
Proof.
  rewrite all_map. intros K C [Listed _] Trap Only In Flow Tp.
  pose proof (proj1 (traps_space K) _ _ In Flow) as Later.
  destruct (ends_in_solution Loss (C p Later)) as (y & a & Y & <- & Limit & Critical).
  destruct (ends_in_solution Loss (C start In)) as (x & _ & X' & <- & _).
  pose proof (proj2 (traps_space K) y a Later Y Limit) as End.
  apply (Listed a End), union_spec in Critical as (A & InList & Aa).
  refine (solution_ends_in Loss B X' (same_refl _ _) _ (Only A InList a Aa End (proj2 Trap y a Tp Y Limit))).
  destruct Flow as (w & t & Ht & W & Moves & Begin & Finish).
  apply (tends_shift m x a t), (tends_ext m y _ a 0); [| exact Limit].
  intros s. apply (uniqueness Loss s Y (solution_shift _ _ _ t X' Ht)). rewrite Rplus_0_r, <- Finish.
  apply (unique_between Loss 0 t W (proj1 X') Ht); [| rewrite Begin; apply same_refl].
  intros u Hu. split; [auto | now apply X'].
Qed.
Theorem limit_rule {X sets T} (P B : region) : invariant_space m G X -> converges m L G X ->
  critical_list m G X sets -> traps m G T -> (forall p, inside X p -> P p -> T p) ->
  all (map (fun A : region => forall a, A a -> inside X a -> T a -> B a) sets) -> ends m L G X P B.
Proof.
  intros K C Listed Trap Enter Only start p In Flow Pp. apply (limit_listed B start p K C Listed Trap Only In Flow).
  exact (Enter p (proj1 (traps_space K) _ _ In Flow) Pp).
Qed.
Theorem partition_rule {X sets} places : invariant_space m G X -> converges m L G X -> critical_list m G X sets ->
  distinct places = true ->
  all (map (fun A : region => forall a, A a -> inside X a -> union (map (member sets) places) a) sets) ->
  partitioned m L X (map (member sets) places).
Proof.
  intros K C Listed N Only. split; [| exact (disjoint_choice _ _ N (proj2 Listed))]. intros start In.
  refine (limit_listed _ start start K C Listed traps_all _ In (flows_nowhere _ _ _) I).
  rewrite all_map in *. eauto.
Qed.

Theorem descent_rule {A B a b} : level L A a -> level L B b -> b >= a -> no_orbit m G A B.
Proof.
  intros LA LB Order x p q M Past Ap%LA Future Bq%LB.
  assert (C : curve m x) by (intros i Hi t; exact (derivative_continuous _ _ _ (M t i Hi))).
  assert (Falls : forall s t, s <= t -> L (x t) <= L (x s)) by (intros s t; apply (loss_between Loss s t C); auto).
  assert (Flat : forall t, L (x t) = a).
  { intros t. assert (L q <= L (x t)) by (apply (limit_le _ t (lipschitz_value Loss) Future); auto).
    assert (L (x t) <= L p) by (apply (limit_ge _ (- t) (lipschitz_value Loss) Past); intros; apply Falls; lra). lra. }
  assert (Rest : forall t i, (i < m)%nat -> G (x t) i = 0).
  { intros t. apply dot_zero. enough (- dot m (G (x t)) (G (x t)) = 0) by lra.
    apply (uniqueness_limite _ _ _ _ (moves_along (smooth_gradient Loss) (M t))).
    now apply (derivative_ext _ _ _ _ _ (derivable_pt_lim_const a t)). }
  assert (Still : forall s t, s <= t -> same m (x s) (x t)).
  { intros s t Hst i Hi. enough (N : Rabs (x t i - x s i) <= 0 * (t - s)) by (apply Rabs_between in N; lra).
    apply (moves_little _ _ s t (C i Hi) (fun u _ => M u i Hi) 0 Hst). intros u _. rewrite Rest, Rabs_between; auto; lra. }
  intros s t. destruct (Rle_dec s t); [auto | apply same_sym, Still; lra].
Qed.
End Rules.
