"""Remark 5.4 in whole: for d = 1, every N and every κ, the phase portrait of each leaf.

The critical points and the walls are in `rigorflow/icl/one_dimension.py`, since the commands use them too.
"""

from rigorflow.builder import Certificate, Fact, Proof, certify, eq
from rigorflow.icl.one_dimension import CriticalPoints, establish, limits
from rigorflow.proofs.support import run_alone

NAME = "remark-5.4"


def separating_surfaces(proof: Proof, points: CriticalPoints) -> list[Fact]:
    """Each B lies in the wall at the wall's own level, so its unstable curve leaves it on both sides."""
    U, z, Z, v = proof.variables
    wall, facts = v * U - z * Z, []
    for (i, j), saddle in points.b.items():
        proof.apply("crossing", on_leaf=True, set=saddle, function=wall)
        facts.append(proof.apply("joins", set=saddle, ends=[points.a_by_v[i], points.a_by_z[j]]))
        facts.append(proof.apply("separates", set=saddle))
    return facts


def through_the_origin(proof: Proof, points: CriticalPoints) -> None:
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
    return [[sign if row == column else 0 for column in range(4)] for row, sign in enumerate(signs)]


def portrait() -> Proof:
    proof = Proof("icl-1d", set={"N": "symbolic", "kappa": "symbolic"})
    points, facts = establish(proof)
    proof.claim(*facts, *limits(proof, points), *separating_surfaces(proof, points))
    through_the_origin(proof, points)
    return proof


def prove() -> Certificate:
    return certify(portrait(), name=NAME)


if __name__ == "__main__":
    run_alone(NAME)
