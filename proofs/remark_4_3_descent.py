"""Remark 4.3 for gradient descent: z = Z = 0, an explicit Λ and N, and the starts within any radius R of the origin.

With w = vU and c = QW, the loss is ½⟨w, Qw⟩ − ⟨c, w⟩, and the squares of the Hessian's entries sum to

    v⁴·Tr Q² + 2|2Qw − c|² + ⟨U, QU⟩²
"""

from fractions import Fraction

from rigorflow.builder import Certificate, Poly, Proof, Square, certify, known, scaled
from rigorflow.icl.every_radius import Dominated, claim_where_it_ends, descend, squared_hessian
from rigorflow.icl.quadratic import Coordinates, explicit_quadratic
from rigorflow.icl.whole_space import simplified_landscape
from rigorflow.proofs.support import run_alone

NAME = "remark-4.3-descent"


def _number(constant: Poly) -> Fraction:
    return constant.terms.get((), Fraction(0))


def least_loss(q: Coordinates) -> Fraction:
    return _number(-q.inner(q.Q(q.W), q.W) / 2)


def size_bound(q: Coordinates) -> Dominated:
    """|x|⁴ = κ² + 4|w|², and |w|² ≤ 2|w − W|² + 2|W|²."""
    residual, slope = q.v * q.U - q.W, 16 / _number(q.m)
    bound = Dominated((q.v**2 + q.inner(q.U)) ** 2, 1, slope, _number(8 * q.inner(q.W)) - slope * least_loss(q))
    squares = [*scaled(4, q.squares("norm", residual - q.W)), *scaled(slope / 2, q.squares("lower", residual))]
    q.proof.nonnegative(bound.slack(q.proof), squares)
    return bound


def hessian_bound(q: Coordinates) -> Dominated:
    """With f at least Tr Q² and M², the outer terms are at most f·(v⁴ + |U|⁴) = f·(κ² + 2|w|²)."""
    U, v, m, M = q.U, q.v, _number(q.m), _number(q.M)
    residual, c = v * U - q.W, q.Q(q.W)
    trace = _number(Poly.sum(q.inner(q.Q(axis)) for axis in q.axes()))
    f, height = max(trace, M**2), q.inner(U, q.Q(U))

    # 2Qw − c = 2Q(w − W) + c, so its square is at most 8|Q(w − W)|² + 2|c|², and |Qr|² ≤ M⟨r, Qr⟩.
    slope = 8 * f / m + 32 * M
    constant = _number(4 * f * q.inner(q.W) + 4 * q.inner(c)) - slope * least_loss(q)
    bound = Dominated(squared_hessian(q.proof), f, slope, constant)
    below, above = M * q.inner(U) - height, M * q.inner(U) + height
    squares = [
        Square(f - trace, v**2),
        Square(f - M**2, q.inner(U)),
        *scaled(2 * f, q.squares("norm", residual - q.W)),
        *scaled(4 * f / m, q.squares("lower", residual)),
        *scaled(2, q.squares("norm", 2 * q.Q(residual) - c)),
        *scaled(16, q.squares("image", residual)),
    ]
    if below:  # unless Q is a multiple of the identity
        q.proof.nonnegative(below, q.squares("upper", U))
        q.proof.nonnegative(above, [*q.squares("lower", U), *scaled(M + m, q.squares("norm", U))])
        squares.append(known(below, above))
    q.proof.nonnegative(bound.slack(q.proof), squares)
    return bound


def for_covariance(cov: object, N: object) -> Proof:
    """Gradient descent for every radius, for any rational positive definite Λ and any N."""
    proof = Proof("icl-simplified", set={"cov": cov, "N": N}, positive=["R"])
    q = explicit_quadratic(proof)
    sets, facts = simplified_landscape(q)
    floor, residual = least_loss(q), q.v * q.U - q.W
    excess = [*q.squares("lower", residual), *scaled(q.m, q.squares("norm", residual))]
    proof.nonnegative(proof.loss - floor, excess, times=2)
    proof.claim(*facts, descend(proof, size_bound(q), hessian_bound(q), floor))
    claim_where_it_ends(proof)
    for sign, end in sets.minima.items():
        proof.claim(proof.apply("iterates.limit", set=end, level=0, positive=[sign * q.v]))
    return proof


def prove() -> Certificate:
    return certify(for_covariance("1,2", 1), name=NAME)


if __name__ == "__main__":
    run_alone(NAME)
