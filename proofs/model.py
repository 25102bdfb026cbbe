"""The model: the closed forms of the losses that the checker derives from the definition, and their invariants."""

from itertools import product

from rigorflow.builder import Certificate, Fact, Poly, Proof, certify
from rigorflow.icl import one_dimension
from rigorflow.icl.parameters import context_weight, covariance
from rigorflow.proofs.support import run_alone

NAME = "model"


def simplified_form(proof: Proof) -> Fact:
    """L = ½v²·Tr(UᵀΓΛUΛ) − v·Tr(Λ²U), with Γ = (1 + n)Λ + n(Tr Λ)·Id. For a diagonal Λ, Γ is diag(γ1, γ2, …)."""
    Λ, n, (*entries, v) = covariance(proof), context_weight(proof), proof.variables
    axes = range(len(Λ))
    U = {(i, j): entry for (i, j), entry in zip(product(axes, axes), entries, strict=True)}
    trace = Poly.sum(Λ[i][i] for i in axes)
    Γ = {(i, j): (1 + n) * Λ[i][j] + (n * trace if i == j else 0) for i, j in U if Λ[i][j]}
    for i, j in Γ:
        Γ[i, j] = proof.let(f"γ{i + 1}" if len(Γ) == len(Λ) else f"Γ{i + 1}_{j + 1}", Γ[i, j])
    quartic = Poly.sum(
        U[i, j] * Γ[i, k] * Λ[k][a] * U[a, b] * Λ[b][j]
        for (i, k), j, (a, b) in product(Γ, axes, U)
        if Λ[k][a] and Λ[b][j]
    )
    quadratic = Poly.sum(Λ[i][k] * Λ[k][j] * U[j, i] for (i, j), k in product(U, axes))
    return proof.apply("loss-form", form=v**2 * quartic / 2 - v * quadratic, factor=1, constant=0)


def invariant(proof: Proof) -> Fact:
    return proof.apply("invariant", function=proof.invariants["kappa"])


def flow(proof: Proof) -> list[Fact]:
    pairs = zip(proof.variables, proof.gradient, strict=True)
    return [proof.apply("flow", variable=variable, velocity=-derivative) for variable, derivative in pairs]


def prove() -> Certificate:
    scalar = Proof("icl-1d", set={"N": "symbolic"})
    one_dimension.constants(scalar)
    scalar.claim(one_dimension.closed_form(scalar), invariant(scalar), *flow(scalar))
    proofs = [scalar]
    for cov in ("λ", "λ1,λ2", "λ1,λ2,λ3", "2,1;1,3"):
        proofs.append(proof := Proof("icl-simplified", set={"cov": cov, "N": "symbolic"}))
        proof.claim(simplified_form(proof), invariant(proof))
    for cov in ("λ1,λ2", "λ1,λ2,λ3", "2,1;1,3"):
        proofs.append(proof := Proof("icl-full", set={"cov": cov, "N": "symbolic"}))
        proof.claim(invariant(proof))
    proofs.append(proof := Proof("icl-full", set={"cov": "1,2", "N": 1}))
    proof.claim(invariant(proof), *flow(proof))
    return certify(*proofs, name=NAME)


if __name__ == "__main__":
    run_alone(NAME)
