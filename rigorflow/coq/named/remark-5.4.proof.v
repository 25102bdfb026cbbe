(* Remark 5.4, from the certificate's theorems about each leaf. *)
Require Import Reals Lra Lia FunctionalExtensionality.
Require Import Definitions Vectors Smooth Solutions Walls Forms Null Avoided Facts Rules.
Require Import Departures Connections TwoProducts.

Module Portrait.
Import OneDimension.
Section EveryN.
Variable n : R.
Hypothesis range : 0 < n <= 1.
Notation given theorem := (theorem n ltac:(lra) ltac:(lra)) (only parsing).
Notation L := (<<section>>.L n).
Notation G := (<<section>>.G n).
Let Loss := given <<section>>.loss_is_smooth.

Lemma same_loss : loss n = L.
Proof.
  extensionality p. unfold <<section>>.L, <<section>>.loss, loss, alpha, beta, gamma, delta, U, z, Z, v. lra.
Qed.
Lemma same_kappa p : <<section>>.I_1 p = kappa p.
Proof. unfold <<section>>.I_1, <<section>>.invariant_1, kappa, U, z, Z, v. lra. Qed.
Lemma same_constants :
  <<section>>.α_ n = alpha n /\ <<section>>.β_ n = beta n /\ <<section>>.γ_ n = gamma n /\ <<section>>.δ_ n = delta n.
Proof. unfold <<section>>.α_, <<section>>.β_, <<section>>.γ_, <<section>>.δ_, alpha, beta, gamma, delta. lra. Qed.
Lemma same_rho : <<section>>.ρ_ n = rho n.
Proof.
  unfold <<section>>.ρ_, <<section>>.σ_, rho. destruct same_constants as (-> & -> & -> & ->). apply Rmult_1_l.
Qed.
Lemma tau_fourth : delta n * <<section>>.τ_ n ^ 4 = beta n.
Proof.
  destruct (given <<section>>.σ_spec 0) as [_ Sigma], (given <<section>>.τ_spec 0) as [_ Tau].
  destruct same_constants as (_ & Beta & _ & Delta). rewrite Beta in Sigma, Tau. rewrite Delta in Sigma.
  apply (Rmult_eq_reg_l (beta n)); [| unfold beta; lra].
  rewrite <- Rmult_assoc, <- Sigma, <- Tau. ring.
Qed.

Notation own_leaf p := (<<section>>.leaf (kappa p)).
Lemma in_own_leaf p : inside (own_leaf p) p. Proof. exact (same_kappa p). Qed.

(* The certificate's nine sets are parts of A, B and the origin. *)
Lemma at_A_v k p : <<set A(+00+)>> n k p \/ <<set A(-00-)>> n k p -> A_v n p.
Proof.
  unfold <<set A(+00+)>>, <<set A(-00-)>>, A_v, U, z, Z, v. rewrite (proj1 same_constants). intros [E | E]; lra.
Qed.
Lemma at_A_z k p : <<set A(0++0)>> n k p \/ <<set A(0--0)>> n k p -> A_z n p.
Proof.
  unfold <<set A(0++0)>>, <<set A(0--0)>>, A_z, U, z, Z, v. rewrite (proj1 same_constants). intros [E | E]; lra.
Qed.
Lemma at_B k p : <<set B(++++)>> n k p \/ <<set B(+--+)>> n k p \/ <<set B(-++-)>> n k p \/ <<set B(----)>> n k p -> B n p.
Proof.
  unfold <<set B(++++)>>, <<set B(+--+)>>, <<set B(-++-)>>, <<set B(----)>>. rewrite same_rho. intros Member.
  assert (v p * U p = rho n /\ z p * Z p = rho n /\ v p <> 0 /\ exists t, t ^ 4 = <<section>>.τ_ n ^ 4 /\ z p = t * v p)
    as (vU & zZ & Nonzero & t & Fourth & Ratio).
  { unfold U, z, Z, v. destruct Member as [E | [E | [E | E]]]; repeat split; try lra.
    all: (exists (<<section>>.τ_ n); lra) || (exists (- <<section>>.τ_ n); lra). }
  repeat split; [exact vU | exact zZ |]. rewrite Ratio in *.
  replace (U p) with (t * Z p) by (apply (Rmult_eq_reg_l (v p)); lra). rewrite <- tau_fourth, <- Fourth. ring.
Qed.
Lemma at_origin p : <<set O>> p -> origin p.
Proof. unfold origin, dot. simpl. intros (-> & -> & -> & ->). ring. Qed.

Lemma every_orbit_ends start : ends_in 4 L (fun a => A n a \/ B n a \/ origin a) start.
Proof.
  refine (ends_in_weaken _ _ _ _ _ _ (proj1 (given <<Partition>> (kappa start)) start (in_own_leaf start))).
  intros a. pose proof (at_A_v (kappa start) a). pose proof (at_A_z (kappa start) a).
  pose proof (at_B (kappa start) a). pose proof (at_origin a). unfold union, A. simpl. tauto.
Qed.

Lemma every_orbit_is_bounded start x t : orbit 4 L start x -> 0 < t ->
  kappa (x t) = kappa start /\ dot 4 (x t) (x t) ^ 2 <= kappa start ^ 2 + 18 + 24 * L start.
Proof.
  intros Orbit Ht. rewrite <- !same_kappa. split.
  - exact (given <<section>>.I_1_is_constant _ _ (orbit_flows Loss Orbit Ht)).
  - exact (proj2 (given <<Bounded>> 0 start) x t Orbit Ht).
Qed.

Lemma others_repel b : ~ A n b -> critical 4 G b -> negative_on 4 (<<section>>.H n b) 1.
Proof.
  intros Other Critical. set (k := kappa b). pose proof (at_A_v k b). pose proof (at_A_z k b).
  apply (proj1 (given <<CriticalList>> k) b (in_own_leaf b)) in Critical.
  pose proof (fun E => proj2 (given <<Curvature B(++++)>> k b E)). pose proof (fun E => proj2 (given <<Curvature B(+--+)>> k b E)).
  pose proof (fun E => proj2 (given <<Curvature B(-++-)>> k b E)). pose proof (fun E => proj2 (given <<Curvature B(----)>> k b E)).
  pose proof (fun E => negative_on_fewer _ _ 1 2 ltac:(lia) (proj2 (given <<Curvature O>> k b E))).
  unfold union, A in *. simpl in Critical. tauto.
Qed.
Lemma almost_all_in_space : null 4 4 (fun start => ~ ends_in 4 L (A n) start).
Proof.
  refine (null_subset _ _ _ _ _ (avoided Loss 1 4 _ _ _ others_repel)); [| lia | lia].
  intros start Fails. destruct (ends_in_solution Loss (every_orbit_ends start)) as (x & a & X & <- & Limit & _).
  exists x, a. repeat (split; [easy |]). intros Good. exact (Fails (solution_ends_in Loss _ X (same_refl _ _) Limit Good)).
Qed.
Lemma almost_all_in_leaf k : null 4 3 (fun start => kappa start = k /\ ~ ends_in 4 L (A n) start).
Proof.
  refine (null_subset _ _ _ _ _ (given <<AlmostAll>> k)). intros start [<- Fails]. split; [apply in_own_leaf |].
  intros Ends. apply Fails. revert Ends. apply ends_in_weaken. intros a.
  pose proof (at_A_v (kappa start) a). pose proof (at_A_z (kappa start) a). unfold union, A. simpl. tauto.
Qed.

Section BelowTheWall.
Variable start : point.
Hypothesis low : L start < - rho n.

Lemma negative_loss : loss n start < 0.
Proof.
  rewrite same_loss. enough (0 < rho n) by lra. apply Rinv_0_lt_compat.
  pose proof (sqrt_pos (beta n * delta n)). unfold alpha, gamma. lra.
Qed.
Lemma squares_in_the_loss a b c d : 0 <= alpha n * a ^ 2 + alpha n * b ^ 2 + beta n * c ^ 2 + delta n * d ^ 2.
Proof.
  repeat apply Rplus_le_le_0_compat; apply Rmult_le_pos; try apply pow2_ge_0; unfold alpha, beta, delta; nra.
Qed.
Ltac reaches limit :=
  refine (ends_in_weaken _ _ _ _ _ _ (limit start start (in_own_leaf start) (flows_nowhere _ _ _) _));
  [| cbv beta; rewrite same_rho; unfold <<section>>.L, <<section>>.loss, U, z, Z, v in *; lra].

Lemma limit_by_v : v start * U start > z start * Z start -> ends_in 4 L (fun a => A_v n a /\ v a * v start > 0) start.
Proof.
  intros Side. destruct (Rtotal_order (v start) 0) as [Sign | [Zero | Sign]].
  - reaches (given <<Ends A(-00-)>> (kappa start)).
    intros a Member. split; [eauto using at_A_v |]. destruct Member as (_ & _ & _ & ? & _). unfold v in *. nra.
  - exfalso. pose proof negative_loss as Loss'. unfold loss in Loss'. rewrite Zero in *.
    pose proof (squares_in_the_loss 0 (z start * Z start) 0 (z start * U start)). lra.
  - reaches (given <<Ends A(+00+)>> (kappa start)).
    intros a Member. split; [eauto using at_A_v |]. destruct Member as (_ & _ & _ & ? & _). unfold v in *. nra.
Qed.
Lemma limit_by_z : z start * Z start > v start * U start -> ends_in 4 L (fun a => A_z n a /\ z a * z start > 0) start.
Proof.
  intros Side. destruct (Rtotal_order (z start) 0) as [Sign | [Zero | Sign]].
  - reaches (given <<Ends A(0--0)>> (kappa start)).
    intros a Member. split; [eauto using at_A_z |]. destruct Member as (_ & _ & _ & ? & _). unfold z in *. nra.
  - exfalso. pose proof negative_loss as Loss'. unfold loss in Loss'. rewrite Zero in *.
    pose proof (squares_in_the_loss (v start * U start) 0 (v start * Z start) 0). lra.
  - reaches (given <<Ends A(0++0)>> (kappa start)).
    intros a Member. split; [eauto using at_A_z |]. destruct Member as (_ & _ & _ & ? & _). unfold z in *. nra.
Qed.
End BelowTheWall.
End EveryN.
End Portrait.

(* The connections follow from the limits below the wall and from the Hessian at B. *)
Module Joins.
Import OneDimension.

(* The statement is not about an empty set. *)
Example B_has_a_point n : 0 < n -> exists b, B n b.
Proof.
  intros Hn. assert (Positive : 0 < beta n /\ 0 < delta n) by (unfold beta, delta; nra).
  assert (Ratio : 0 < delta n / beta n) by now apply Rdiv_lt_0_compat.
  set (t := sqrt (sqrt (delta n / beta n))). assert (0 < t) by now do 2 apply sqrt_lt_R0.
  assert (Fourth : delta n = beta n * ((t * t) * (t * t))).
  { unfold t. rewrite !sqrt_sqrt by auto using sqrt_pos, Rlt_le. field. lra. }
  exists (fun i => match i with 0%nat => rho n / t | 1%nat => 1 | 2%nat => rho n | _ => t end).
  unfold B, U, z, Z, v. rewrite Fourth. repeat split; field; lra.
Qed.

Lemma cross_terms n b : 0 < n -> B n b -> let sigma := sqrt (beta n * delta n) in
  0 < sigma /\ rho n * (alpha n + gamma n + sigma) = 1 /\ beta n * (v b * Z b) ^ 2 = sigma * rho n ^ 2.
Proof.
  intros Hn (First & Second & Equal) sigma. assert (Positive : 0 < beta n /\ 0 < delta n) by (unfold beta, delta; nra).
  assert (Sigma : 0 < sigma) by now apply sqrt_lt_R0, Rmult_lt_0_compat. repeat split; [exact Sigma | |].
  - apply Rinv_l. fold sigma. unfold alpha, gamma. lra.
  - apply Rsqr_inj; [apply Rmult_le_pos; [lra | apply pow2_ge_0].. |]. unfold Rsqr. rewrite Equal at 2.
    transitivity (sigma * sigma * (v b * U b) ^ 2 * (z b * Z b) ^ 2); [| rewrite First, Second; ring].
    unfold sigma. rewrite sqrt_sqrt by (apply Rmult_le_pos; lra). ring.
Qed.
Lemma same_sign p q r : p * q > 0 -> q * r > 0 -> p * r > 0.
Proof. intros First Second. pose proof (Rmult_lt_0_compat _ _ First Second). nra. Qed.

Lemma two_orbits : Leaving.statement.
Proof.
  intros n b range Saddle. pose proof (Portrait.every_orbit_ends n range) as Ends.
  pose proof (Portrait.limit_by_v n range) as By_v. pose proof (Portrait.limit_by_z n range) as By_z.
  rewrite <- Portrait.same_loss in Ends, By_v, By_z by exact range.
  destruct (cross_terms n b (proj1 range) Saddle) as (Sigma & Rho & Third), Saddle as (First & Second & Equal).
  pose proof (two_products_smooth (alpha n) (beta n) (gamma n) (delta n)) as Loss.
  assert (Order : 0 < alpha n < gamma n) by (unfold alpha, gamma; lra).
  destruct (two_products_departures _ _ _ _ _ _ b Order Sigma Rho First Second Third (eq_trans (eq_sym Equal) Third))
    as (x & y & s & t & (X & Y & Apart & Only) & (Lx & Sx & Vx) & (Ly & Sy & Zy)).
  { intros start. destruct (ends_in_solution Loss (Ends start)) as (x & _ & X & Start & _). now exists x. }
  assert (Leaves : forall w, Leaving.leaves (loss n) b w <->
    departs 4 (two_products_gradient (alpha n) (beta n) (gamma n) (delta n)) b w).
  { intros w. unfold departs. now rewrite (entire_slopes Loss). }
  exists x, y. rewrite !Leaves. do 3 (split; [assumption |]). split; [intros w W%Leaves; exact (Only w W) |]. split.
  - destruct (entire_ends Loss s (proj1 X) (By_v _ Lx Sx)) as (a & Limit & End & Sign). exists a.
    exact (conj Limit (conj End (conj (same_sign _ _ _ Sign Vx) (two_products_leaf _ _ _ _ b X Limit)))).
  - destruct (entire_ends Loss t (proj1 Y) (By_z _ Ly Sy)) as (a & Limit & End & Sign). exists a.
    exact (conj Limit (conj End (conj (same_sign _ _ _ Sign Zy) (two_products_leaf _ _ _ _ b Y Limit)))).
Qed.
End Joins.

Theorem connections_5_4 : Leaving.statement.
Proof. exact Joins.two_orbits. Qed.

Theorem remark_5_4 : OneDimension.statement.
Proof.
  intros n range. cbv zeta. rewrite Portrait.same_loss by exact range.
  split; [exact (Portrait.every_orbit_ends n range) |].
  split; [exact (Portrait.every_orbit_is_bounded n range) |].
  split; [exact (Portrait.almost_all_in_space n range) |].
  split; [exact (Portrait.almost_all_in_leaf n range) |].
  intros start low. exact (conj (Portrait.limit_by_v n range start low) (Portrait.limit_by_z n range start low)).
Qed.
