"""Remark 5.4 for gradient descent: d = 1, every N, and the starts within any radius R of the origin.

A step does not keep κ, so the sets A and B are curves of the whole space, and no longer points of a leaf.
"""

from fractions import Fraction
from functools import partial
from math import comb

from rigorflow.builder import Certificate, Poly, Proof, Square, certify, form_squares, ge
from rigorflow.icl.every_radius import Dominated, claim_where_it_ends, descend, squared_hessian
from rigorflow.icl.one_dimension import limits
from rigorflow.icl.whole_space import one_dimension_landscape
from rigorflow.proofs.support import run_alone

NAME = "remark-5.4-descent"
DEGREE_IN_N = 4


def _coefficient(poly: Poly, monomial: Poly) -> Fraction:
    (key,) = monomial.terms
    return poly.terms.get(key, Fraction(0))


def _squares(proof: Proof, slack: Poly, cross: Fraction) -> list[Square]:
    """κ², a form in p, q and 1, one in r and s, and monomials. As pq = rs, the first form takes only `cross`·pq."""
    U, z, Z, v = proof.variables
    p, q, r, s = v * U, z * Z, v * Z, z * U
    κ = proof.invariants["kappa"]
    spare = min(_coefficient(slack, U**4), _coefficient(slack, Z**4), _coefficient(slack, U**2 * Z**2) / 2)
    of = partial(_coefficient, slack - spare * κ**2)
    first = [[of(p * p), cross / 2, of(p) / 2], [cross / 2, of(q * q), of(q) / 2], [of(p) / 2, of(q) / 2, of(p**0)]]
    mixed = (of(r * s) - cross) / 2
    return [
        Square(spare, κ),
        *form_squares(first, [p, q, p**0]),
        *form_squares([[of(r * r), mixed], [mixed, of(s * s)]], [r, s]),
        *(Square(of(base * base), base) for base in (U * U, U * Z, Z * Z, v * v, v * z, z * z)),
    ]


def hessian_bound(proof: Proof) -> Dominated:
    """The slack is a sum of squares at each of its coefficients in the basis nᵏ(1 − n)⁴⁻ᵏ, and so for 0 ≤ n ≤ 1."""
    n, bound = proof.symbol("n"), Dominated(squared_hessian(proof), 585, 1200, 1000)
    powers = bound.slack(proof).by_power("n")
    squares: list[Square] = []
    for k in range(DEGREE_IN_N + 1):
        coefficient = Poly.sum(comb(DEGREE_IN_N - j, k - j) * powers[j] for j in range(k + 1))
        factors = (n,) * k + (1 - n,) * (DEGREE_IN_N - k)
        parts = _squares(proof, coefficient, Fraction(bound.slope * comb(DEGREE_IN_N, k), 2))
        squares += (Square(square.weight, square.base, factors) for square in parts)
    proof.nonnegative(bound.slack(proof), squares)
    return bound


def every_radius() -> Proof:
    proof = Proof("icl-1d", set={"N": "symbolic"}, positive=["R"])
    U, z, Z, v = proof.variables
    points, facts = one_dimension_landscape(proof)
    L, LA, ρ, floor = proof.loss, proof.symbol("LA"), proof.symbol("ρ"), Fraction(-1, 2)
    proof.lemma(ge(L, floor), given=[ge(L, LA)], of=L - floor, because=[L - LA, LA - floor])
    size = Dominated((U**2 + z**2 + Z**2 + v**2) ** 2, 1, 24, 18)
    proof.claim(*facts, descend(proof, size, hessian_bound(proof), floor))
    claim_where_it_ends(proof)

    limits(proof, points)  # for its lemmas: the loss is at least −ρ on each wall
    for x, side, ends in ((v, v * U - z * Z, points.a_by_v), (z, z * Z - v * U, points.a_by_z)):
        for sign, end in ends.items():
            proof.claim(proof.apply("iterates.limit", set=end, level=-ρ, positive=[side, sign * x]))
    return proof


def prove() -> Certificate:
    return certify(every_radius(), name=NAME)


if __name__ == "__main__":
    run_alone(NAME)
