Local Set Warnings "-ambiguous-paths".
From Coquelicot Require Import Coquelicot.

(* On [a, b): f is continuous from the right at a, and has the derivative df strictly between a and b.
   Nothing is asked of f before a, or from b on. *)
Definition derivative_on (a b : R) (f df : R -> R) : Prop :=
  filterlim f (at_right a) (locally (f a)) /\ forall t, a < t < b -> is_derive f t (df t).

(* Tools for the flow. They occur in proofs only. *)

(* A polynomial in the paths xs is a list of monomials, in which `Times i k` is the power k + 1 of path i.
   Its derivative is then found in one step. *)
Inductive monomial := Coefficient (c : R) | Times (i k : nat) (m : monomial).
Definition path (xs : list (R -> R)) (i : nat) := List.nth i xs (fun _ => 0).
Fixpoint term xs t m := match m with Coefficient c => c | Times i k m => path xs i t ^ S k * term xs t m end.
Fixpoint term_speed xs ds t m :=
  match m with
  | Coefficient _ => 0
  | Times i k m =>
    IZR (Z.of_nat (S k)) * path xs i t ^ k * path ds i t * term xs t m + path xs i t ^ S k * term_speed xs ds t m
  end.
Fixpoint total (value : monomial -> R) p := match p with nil => 0 | cons m p => value m + total value p end.
Ltac expand :=
  cbv beta iota delta [total term term_speed path List.nth Z.of_nat Pos.of_succ_nat Pos.succ]; arithmetic.

Section Calculus.
Context {a b : R}.

Lemma d_smooth (f df : R -> R) : (forall t, is_derive f t (df t)) -> derivative_on a b f df.
Proof.
  intros D. split; [| intros; apply D].
  apply (filterlim_filter_le_1 (F := locally a)); [apply filter_le_within |].
  apply (ex_derive_continuous f). now exists (df a).
Qed.
Lemma d_constant (c : R) : derivative_on a b (fun _ => c) (fun _ => 0).
Proof. apply d_smooth. intros. exact (is_derive_const c t). Qed.
Lemma d_identity : derivative_on a b (fun t => t) (fun _ => 1).
Proof. apply d_smooth. intros. exact (is_derive_id t). Qed.
Lemma d_same {f df dg} : derivative_on a b f df -> (forall t, df t = dg t) -> derivative_on a b f dg.
Proof. intros [C D] E. split; [exact C |]. intros t H. rewrite <- E. now apply D. Qed.
Lemma d_plus {f g df dg} : derivative_on a b f df -> derivative_on a b g dg ->
  derivative_on a b (fun t => f t + g t) (fun t => df t + dg t).
Proof.
  intros [Cf Df] [Cg Dg]. split.
  - exact (filterlim_comp_2 f g Rplus Cf Cg (filterlim_plus (f a) (g a))).
  - intros t H. exact (is_derive_plus f g t _ _ (Df t H) (Dg t H)).
Qed.
Lemma d_times {f g df dg} : derivative_on a b f df -> derivative_on a b g dg ->
  derivative_on a b (fun t => f t * g t) (fun t => df t * g t + f t * dg t).
Proof.
  intros [Cf Df] [Cg Dg]. split.
  - exact (filterlim_comp_2 f g Rmult Cf Cg (filterlim_mult (f a) (g a))).
  - intros t H. exact (is_derive_mult f g t _ _ (Df t H) (Dg t H) Rmult_comm).
Qed.
Lemma d_negative {f df} : derivative_on a b f df -> derivative_on a b (fun t => - f t) (fun t => - df t).
Proof.
  intros [C D]. split.
  - exact (filterlim_comp _ _ _ f Ropp _ _ _ C (filterlim_opp (f a))).
  - intros t H. exact (is_derive_opp f t _ (D t H)).
Qed.
Lemma d_minus {f g df dg} : derivative_on a b f df -> derivative_on a b g dg ->
  derivative_on a b (fun t => f t - g t) (fun t => df t - dg t).
Proof. intros F G. exact (d_plus F (d_negative G)). Qed.
Lemma d_power k {f df} : derivative_on a b f df ->
  derivative_on a b (fun t => f t ^ S k) (fun t => IZR (Z.of_nat (S k)) * f t ^ k * df t).
Proof.
  intros F. rewrite <- INR_IZR_INZ. induction k as [| k IH].
  - apply (d_same (d_times F (d_constant 1))). intros. simpl. ring.
  - apply (d_same (d_times F IH)). intros. rewrite (S_INR (S k)). simpl pow. ring.
Qed.
Lemma d_polynomial p {xs ds} (X : List.Forall2 (derivative_on a b) xs ds) {f df : R -> R} :
  (forall t, f t = total (term xs t) p) -> (forall t, df t = total (term_speed xs ds t) p) -> derivative_on a b f df.
Proof.
  assert (N : forall i, derivative_on a b (path xs i) (path ds i)).
  { induction X; intros [| i]; try apply d_constant; [assumption | apply IHX]. }
  assert (M : forall m, derivative_on a b (fun t => term xs t m) (fun t => term_speed xs ds t m)).
  { induction m as [c | i k m IH]; [exact (d_constant c) | exact (d_times (d_power k (N i)) IH)]. }
  assert (P : derivative_on a b (fun t => total (term xs t) p) (fun t => total (term_speed xs ds t) p)).
  { induction p as [| m p IH]; [exact (d_constant 0) | exact (d_plus (M m) IH)]. }
  intros E Ed. destruct P as [C D]. split.
  - rewrite E. exact (filterlim_ext _ f (fun t => eq_sym (E t)) C).
  - intros t H. rewrite Ed. exact (is_derive_ext _ f t _ (fun t => eq_sym (E t)) (D t H)).
Qed.

Lemma falls {f df} : derivative_on a b f df -> (forall t, a < t < b -> df t <= 0) ->
  forall s t, a <= s <= t -> t < b -> f t <= f s.
Proof.
  intros [C D] N.
  assert (inside : forall s t, a < s <= t -> t < b -> f t <= f s).
  { intros s t Hs Ht. destruct (MVT_gen f s t df) as [c [Hc E]];
      rewrite ?Rmin_left, ?Rmax_right in * by lra.
    - intros. apply D. lra.
    - intros x Hx. apply continuity_pt_filterlim, (ex_derive_continuous f). exists (df x). apply D. lra.
    - pose proof (N c). pose proof (Rmult_le_pos (- df c) (t - s)). lra. }
  intros s t [[Hs | <-] Hst] Ht; [apply inside; lra |].
  destruct Hst as [Hat | <-]; [| lra].
  apply (@closed_filterlim_loc _ _ (at_right a) _ f (fun y => f t <= y) (f a) C); [| apply closed_ge].
  apply (filter_imp (F := locally a) (fun s => s < t)); [| now apply open_lt].
  intros. apply inside; lra.
Qed.
Lemma stays {f} : derivative_on a b f (fun _ => 0) -> forall t, a <= t < b -> f t = f a.
Proof.
  intros F t Ht. apply Rle_antisym; [| apply Ropp_le_cancel].
  - apply (falls F); intros; lra.
  - apply (falls (d_negative F)); intros; lra.
Qed.
End Calculus.

Lemma decays {T f df} k : derivative_on 0 T f df -> (forall t, 0 <= t < T -> - df t >= k * f t) ->
  forall t, 0 <= t < T -> f t <= f 0 * exp (- k * t).
Proof.
  intros F N t Ht.
  assert (G : derivative_on 0 T (fun t => exp (k * t)) (fun t => k * exp (k * t))).
  { apply d_smooth. intros. auto_derive; [exact I | ring]. }
  apply (Rmult_le_reg_r (exp (k * t))); [apply exp_pos |].
  rewrite Rmult_assoc, <- exp_plus. replace (- k * t + k * t) with (k * 0) by ring.
  apply (falls (d_times F G)); try lra.
  intros s Hs. pose proof (N s). pose proof (exp_pos (k * s)).
  pose proof (Rmult_le_pos (- df s - k * f s) (exp (k * s))). lra.
Qed.
Lemma derive_at {f df : R -> R} x : derivative_on (x - 1) (x + 1) f df -> Derive f x = df x.
Proof. intros [_ D]. apply is_derive_unique, D. lra. Qed.
Lemma add_descent {s : R} g : s <= 0 -> s + g * - g <= 0.
Proof. pose proof (pow2_ge_0 g). lra. Qed.
Lemma keep_bound {size offset slope now start : R} :
  offset + slope * now >= size -> slope >= 0 -> now <= start -> size <= offset + slope * start.
Proof. intros. pose proof (Rmult_le_pos slope (start - now)). lra. Qed.
