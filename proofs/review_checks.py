"""The review's own tests, and the corrections that it asks for."""

from rigorflow.builder import Certificate, Poly, Proof, certify, eq, gt, le
from rigorflow.icl import one_dimension, simplified
from rigorflow.icl.quadratic import Quadratic, quadratic_of
from rigorflow.proofs import model, remark_4_3
from rigorflow.proofs.support import run_alone

NAME = "review-checks"


def _simplified(cov: str, N: object) -> tuple[Proof, Quadratic, simplified.Sets]:
    proof = Proof("icl-simplified", set={"cov": cov, "N": N, "kappa": "symbolic"})
    quadratic = quadratic_of(proof)
    return proof, quadratic, remark_4_3.establish(quadratic)[0]


def eigenvalue_product() -> Proof:
    """For Λ = diag(1, 2) and N = 1, on U11 = −4·U22, the two eigenvalues that are not zero have the product −17."""
    proof, q, sets = _simplified("1,2", 1)
    proof.claim(*simplified.saddles(q, sets))
    return proof


def start_with_no_matrix() -> Proof:
    """A start with U = 0 and v > 0 lies on a leaf with κ > 0, where the sign of v names the limit. For every d."""
    proof, q, sets = _simplified("symbolic", "symbolic")
    κ = proof.leaf["kappa"]
    proof.claim(proof.lemma(gt(κ), given=[*q.is_zero(q.U), gt(q.v), eq(proof.invariants["kappa"], κ)]))
    with proof.assuming(gt(κ), kappa=1):
        proof.claim(*simplified.walls(q, sets))
    return proof


def scalar_model() -> Proof:
    """The Hessian at O, the real spectrum at A, and the bound on the four products."""
    proof = Proof("icl-1d", set={"N": "symbolic", "kappa": "symbolic"})
    points, _ = one_dimension.establish(proof)
    (U, z, Z, v), origin, μ = proof.variables, points.origin, proof.unknown("μ")
    rows = [[0, 0, 0, 1], [0, 0, 1, 0], [0, 1, 0, 0], [1, 0, 0, 0]]
    axes = [proof.vector(*row) for row in reversed(rows)]
    hessian = [[-entry for entry in row] for row in rows]
    proof.claim(
        proof.apply("jacobian", set=origin, rows=rows),
        proof.apply("eigenvalues", set=origin, unknown=μ, vectors=axes, matrix=hessian),
        proof.lemma(eq(μ, 1), eq(μ, -1), given=[eq((μ**2 - 1) ** 2)]),
        proof.apply("normally-hyperbolic", set=origin),
        *(proof.apply("attracts", on_leaf=True, set=region) for region in points.minima),
    )
    # This is the inequality behind the bound on orbits, since |x|⁴ = κ² + 4(p² + q² + r² + s²).
    products = Poly.sum(product**2 for product in (v * U, z * Z, v * Z, z * U))
    proof.claim(proof.lemma(le(4 * products, 18 + 24 * proof.loss)))
    return proof


def eigenvalues_of_gamma(cov: str) -> Proof:
    proof = Proof("icl-simplified", set={"cov": cov, "N": "symbolic"})
    proof.claim(model.simplified_form(proof))
    return proof


def exceptional_leaf() -> Proof:
    """For d = 1 and κ = 0, half of the leaf ends at O."""
    proof, q, sets = _simplified("λ", "symbolic")
    with proof.assuming(eq(proof.leaf["kappa"]), kappa=0):
        simplified.only_the_origin(q, sets)
    remark_4_3.scalar_weights(q, sets)
    return proof


def prove() -> Certificate:
    formulas = map(eigenvalues_of_gamma, ("λ1,λ2", "λ1,λ2,λ3"))
    return certify(
        eigenvalue_product(), start_with_no_matrix(), scalar_model(), *formulas, exceptional_leaf(), name=NAME
    )


if __name__ == "__main__":
    run_alone(NAME)
