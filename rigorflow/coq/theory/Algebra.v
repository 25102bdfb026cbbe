(* Tools for the algebra. They occur in proofs, and `defines` in lemmas, but none in a Theorem. *)
Require Import Reals Lra.
Open Scope R_scope.

(* Proves an identity of polynomials, or compares two numbers. It does what `ring` does, ten times as fast. *)
Ltac arithmetic := clear; lra.

Definition opposite (A B : Prop) := (A \/ B) /\ (A -> B -> False).
Lemma opposite_gt {a b : R} : opposite (a > b) (b >= a). Proof. split; lra. Qed.
Lemma opposite_ge {a b : R} : opposite (a >= b) (b > a). Proof. split; lra. Qed.
Lemma opposite_eq {a b : R} : opposite (a = b) (a <> b). Proof. split; lra. Qed.
Lemma opposite_ne {a b : R} : opposite (a <> b) (a = b). Proof. split; lra. Qed.
Lemma unless {A B C : Prop} : opposite A B -> (B -> C) -> A \/ C. Proof. unfold opposite; tauto. Qed.
Lemma by_contradiction {A B} : opposite A B -> (B -> False) -> A. Proof. unfold opposite; tauto. Qed.
Lemma exclude {A B C : Prop} : opposite A B -> A \/ C -> B -> C. Proof. unfold opposite; tauto. Qed.
Lemma clash {A B} : opposite A B -> A -> B -> False. Proof. unfold opposite; tauto. Qed.
Lemma either {A B} {C : Prop} : opposite A B -> (A -> C) -> (B -> C) -> C. Proof. unfold opposite; tauto. Qed.
Lemma curry {A B C : Prop} : (A -> B -> C) -> A /\ B -> C. Proof. tauto. Qed.

Lemma gt_ge {a b : R} : a > b -> a >= b. Proof. lra. Qed.
Lemma gt_ne {a b : R} : a > b -> a <> b. Proof. lra. Qed.
Lemma gt_ne_swapped {a b : R} : a > b -> b <> a. Proof. lra. Qed.
Lemma eq_ge {a b : R} : a = b -> a >= b. Proof. lra. Qed.
Lemma eq_ge_swapped {a b : R} : a = b -> b >= a. Proof. lra. Qed.

Lemma scaled_gt c a b {x y : R} : c > 0 -> x - y = c * (a - b) -> a > b -> x > y.
Proof. intros Hc E H. pose proof (Rmult_lt_0_compat c (a - b)). lra. Qed.
Lemma scaled_ge c a b {x y : R} : c > 0 -> x - y = c * (a - b) -> a >= b -> x >= y.
Proof. intros Hc E H. pose proof (Rmult_le_pos c (a - b)). lra. Qed.
Lemma scaled_eq c a b {x y : R} : c <> 0 -> x - y = c * (a - b) -> a = b -> x = y.
Proof. intros Hc E ->. lra. Qed.
Lemma scaled_ne c a b {x y : R} : c <> 0 -> x - y = c * (a - b) -> a <> b -> x <> y.
Proof. intros Hc E H ->. destruct (Rmult_integral c (a - b)); lra. Qed.

Lemma number (p : positive) : IZR (Zpos p) > 0. Proof. now apply IZR_lt. Qed.
Lemma times_gt {s a b : R} : s > 0 -> a > b -> s * (a - b) > 0.
Proof. intros. apply Rmult_lt_0_compat; lra. Qed.
Lemma times_ne {s a b : R} : s <> 0 -> a <> b -> s * (a - b) <> 0.
Proof. intros. apply Rmult_integral_contrapositive; lra. Qed.
Lemma times_ne_twice {s a b : R} : s > 0 -> a <> b -> s * ((a - b) * (a - b)) > 0.
Proof. intros. apply Rmult_lt_0_compat; [lra | apply Rsqr_pos_lt; lra]. Qed.
Lemma times_ge {s a b : R} : s >= 0 -> a >= b -> s * (a - b) >= 0.
Proof. intros. apply Rle_ge, Rmult_le_pos; lra. Qed.
Lemma square (weight : positive) (b : R) : IZR (Zpos weight) * b ^ 2 >= 0.
Proof. apply Rle_ge, Rmult_le_pos; [apply Rlt_le, number | apply pow2_ge_0]. Qed.
Lemma add_square {s t : R} : s > 0 -> t >= 0 -> s + t > 0. Proof. lra. Qed.
Lemma add_multiple q {a b e : R} : a = b -> e + q * (a - b) = 0 -> e = 0. Proof. intros ->. lra. Qed.
Lemma cancel {d t : R} : d > 0 -> d * t = 0 -> t = 0. Proof. intros D E. apply Rmult_integral in E. lra. Qed.

Definition defines (value numerator denominator : R) := denominator <> 0 /\ denominator * value = numerator.
Lemma defines_polynomial {a} : 1 <> 0 -> defines a a 1. Proof. split; lra. Qed.
Lemma defines_quotient {a b} : b <> 0 -> defines (a / b) a b. Proof. split; [assumption | now field]. Qed.
Lemma defines_root {r a b} : a * b > 0 -> (b <> 0 -> defines r a b) -> sqrt r > 0 /\ defines (sqrt r ^ 2) a b.
Proof.
  intros P D. destruct D as [N E]; [intros ->; lra |].
  assert (0 < r).
  { apply (Rmult_lt_reg_l (b * b)); [now apply Rsqr_pos_lt | rewrite <- E in P; lra]. }
  split; [now apply sqrt_lt_R0 |]. rewrite pow2_sqrt by lra. now split.
Qed.
Lemma eliminate {s a b e : R} (D : defines s a b) k q : b ^ k * e - q * (b * s - a) = 0 -> e = 0.
Proof.
  destruct D as [N ->]. intros E.
  apply (Rmult_eq_reg_l (b ^ k)); [lra | now apply pow_nonzero].
Qed.
