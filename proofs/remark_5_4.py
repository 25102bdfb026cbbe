"""Remark 5.4 in whole: for d = 1, every N and every κ, the phase portrait of each leaf."""

from rigorflow.builder import Certificate, Proof, certify, eq, ge
from rigorflow.checker.core.step import Fact
from rigorflow.proofs import remark_5_4_convergence as first_half
from rigorflow.proofs.support import run_alone

NAME = "remark-5.4"


def limits(proof: Proof, points: first_half.CriticalPoints) -> list[Fact]:
    """Once L < −ρ, an orbit cannot cross vU = zZ, and on each side of that wall one more sign is kept."""
    U, z, Z, v = proof.variables
    α, β, γ, δ, σ, ρ = map(proof.symbol, "αβγδσρ")
    p, q, r, s, L = v * U, z * Z, v * Z, z * U, proof.loss

    squares = [β * (p + q - 2 * ρ) ** 2, 2 * ρ * (β * r - σ * s) ** 2, -ρ * β * (γ + σ - α) * (p - q) ** 2]
    proof.lemma(ge(L, -ρ), given=[eq(p, q)], of=L + ρ, times=4 * ρ * β, because=squares)
    facts = [proof.apply("wall", on_leaf=True, function=p - q, level=-ρ)]

    for x, side, ends, other, weight, cross in ((v, p - q, points.a_by_v, q, δ, s), (z, q - p, points.a_by_z, p, β, r)):
        terms = [α * other**2 / 2, weight * cross**2 / 2, side, ρ]
        proof.lemma(ge(L, -ρ), given=[eq(x), ge(side)], of=L + ρ, because=terms)
        facts.append(proof.apply("nested-wall", on_leaf=True, function=x, inside=side, level=-ρ))
        facts += (proof.apply("limit", on_leaf=True, set=a, level=-ρ, positive=[side, i * x]) for i, a in ends.items())
    return facts


def separating_surfaces(proof: Proof, points: first_half.CriticalPoints) -> list[Fact]:
    """Each B lies in the wall at the wall's own level, so its unstable curve leaves it on both sides."""
    U, z, Z, v = proof.variables
    wall, facts = v * U - z * Z, []
    for (i, j), saddle in points.b.items():
        proof.apply("crossing", on_leaf=True, set=saddle, function=wall)
        facts.append(proof.apply("joins", set=saddle, ends=[points.a_by_v[i], points.a_by_z[j]]))
        facts.append(proof.apply("separates", set=saddle))
    return facts


def through_the_origin(proof: Proof, points: first_half.CriticalPoints) -> None:
    """For κ = 0: orbits run from O to each B, and none runs back."""
    α, vA, UA, s = *map(proof.symbol, ("α", "vA", "UA")), proof.unknown("s")
    origin, ends = points.origin, [points.a_by_v[1], points.a_by_z[1]]
    with proof.assuming(eq(proof.leaf["kappa"]), kappa=0):
        proof.lemma(eq(UA, vA))
        proof.lemma(eq(α * vA**2, 1))
        for end in ends:
            proof.claim(proof.apply("ray", source=origin, target=end, unknown=s, speed=s - s**3))
        proof.apply("bridge", on_leaf=True, source=origin, ends=ends)
        for (i, j), target in points.b.items():
            maps = [{"set": saddle, "matrix": sign_change(i * k, j * m)} for (k, m), saddle in points.b.items()]
            proof.claim(proof.apply("symmetry", source=origin, target=target, maps=maps))
    proof.claim(*(proof.apply("descent", source=saddle, target=origin) for saddle in points.b.values()))


def sign_change(of_v: int, of_z: int) -> list[list[int]]:
    signs = (of_v, of_z, of_z, of_v)
    return [[sign * (row == column) for column in range(4)] for row, sign in enumerate(signs)]


def portrait() -> Proof:
    proof = Proof("icl-1d", set={"N": "symbolic", "kappa": "symbolic"})
    points, facts = first_half.establish(proof)
    proof.claim(*facts, *limits(proof, points), *separating_surfaces(proof, points))
    through_the_origin(proof, points)
    return proof


def prove() -> Certificate:
    return certify(portrait(), name=NAME)


if __name__ == "__main__":
    run_alone(NAME)
