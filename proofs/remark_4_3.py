"""Remark 4.3 in whole: for z = Z = 0 and every d, Λ, N and κ, the phase portrait.

Nothing here uses coordinates, so the same steps serve for one explicit Λ. With R = vU − W and c = QW,

    L − LA = ½⟨R, QR⟩        ∇L = (v·QR, ⟨U, QR⟩)

Convergence, the critical points and the walls are in `rigorflow/icl/simplified.py`, since the commands use them too.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from rigorflow.builder import Atom, Certificate, Fact, Poly, Proof, certify, eq, ge, gt, le, lt, split
from rigorflow.icl.quadratic import Quadratic, quadratic_of
from rigorflow.icl.simplified import (
    Sets,
    complete_list,
    convergence,
    global_minima,
    locate,
    name_sets,
    only_the_origin,
    saddles,
    sphere_of_saddles,
    walls,
)
from rigorflow.proofs.support import run_alone

NAME = "remark-4.3"


def list_in_the_whole_space(q: Quadratic, sets: Sets) -> Fact:
    q.proof.apply("critical", set=sets.a, using=q.consequences(q.v * q.U - q.W))
    return q.proof.apply("critical-list", sets=[sets.a, sets.b], tree=split(eq(q.v), sets.b, sets.a))


def minima(q: Quadratic, sets: Sets) -> list[Fact]:
    """A is the set of global minima, and the Hessian there is v²Q on the matrices."""
    proof, facts = q.proof, [global_minima(q, [sets.a], sets.a)]
    for region in sets.minima.values():
        proof.apply("regular", set=region, using=[q.bound("norm", q.U)])
        q.definite(region)
        facts.append(proof.apply("attracts", on_leaf=True, set=region))
    return facts


def gap(q: Quadratic, sets: Sets) -> Fact:
    """On a leaf 0 ≤ ⟨U, QU⟩ ≤ −Mκ, which keeps the roots of μ² − ⟨U, QU⟩μ − |c|² away from 0."""
    proof, U, M, κ, μ = q.proof, q.U, q.M, q.proof.leaf["kappa"], q.proof.unknown("μ")
    height, size = q.inner(U, q.Q(U)), q.inner(q.Q(q.W))
    above = proof.root("gp", size)
    root = proof.root("Dg", M**2 * κ**2 + 4 * size)
    below = proof.let("gm", root + M * κ, over=2)
    members, P = proof.members(sets.b_on_leaf), μ**2 - height * μ - size

    parts = [height - q.m * q.inner(U), q.m * q.inner(U)]
    floor = proof.lemma(ge(height), using=[q.bound("lower", U), q.bound("norm", U)], of=height, because=parts)
    upper, slack = q.bound("upper", U), -M * κ - height
    ceiling = proof.lemma(ge(slack), given=members, using=[upper], of=slack, because=[M * q.inner(U) - height])
    parts = [(above - μ) * (above + μ), height * μ]
    proof.lemma(lt(P), given=[ge(μ), lt(μ, above), *floor.then], of=-P, because=parts)
    parts = [-μ * slack, (μ + below) * -μ, (μ + below) * (root - M * κ) / 2]
    proof.lemma(lt(P), given=[lt(μ), gt(μ, -below), *ceiling.then], of=-P, because=parts)
    proof.lemma(le(μ, -below), ge(μ, above), given=[*members, eq(P), lt(μ)])
    return proof.apply("gap", set=sets.b_on_leaf, within=sets.b, below=below, above=above)


def rates(q: Quadratic) -> None:
    """|∇L|² ≥ 2mv²(L − LA), and v² is bounded below once κ > 0, or once L ≤ −h < 0."""
    proof, U, v, m, L = q.proof, q.U, q.v, q.m, q.proof.loss
    R, c, κ, h, LA = v * U - q.W, q.Q(q.W), proof.leaf["kappa"], proof.symbol("h"), proof.symbol("LA")
    leaf, size = eq(proof.invariants["kappa"], κ), q.inner(c)
    descent, lower = q.inner(q.gradient), q.bound("lower", R)

    def decays(floor: Poly, ceiling: Poly | None = None) -> Fact:
        excess = descent - 2 * m * floor * (L - LA)
        parts = [
            q.inner(U, q.Q(R)) ** 2,
            v**2 * q.inner(q.Q(R) - m * R),
            m * v**2 * (q.inner(R, q.Q(R)) - m * q.inner(R)),
            2 * m * (v**2 - floor) * (L - LA),
        ]
        using = [q.bound("norm", q.Q(R) - m * R), lower]
        proof.lemma(ge(excess), given=[ge(v**2, floor), ge(L, LA)], using=using, of=excess, because=parts)
        return proof.apply("rate", on_leaf=True, floor=LA, speed=2 * m * floor, ceiling=ceiling)

    # h ≤ v⟨c, U⟩ ≤ |v||c||U| and |U|² = v² − κ, so |c|²v²(v² − κ) ≥ h².
    root = proof.root("Dh", size * κ**2 + 4 * h**2, over=size)
    least = proof.let("vh", κ + root, over=2)
    quartic, reach = size * v**2 * (v**2 - κ) - h**2, v * q.inner(c, U) - h
    positive = ge(q.inner(U, q.Q(U)))
    proof.lemma(ge(reach), given=[le(L, -h), positive], of=reach, because=[-h - L, v**2 * q.inner(U, q.Q(U)) / 2])
    skew = size * v * U - h * c
    parts = [q.inner(skew), 2 * size * h * reach]
    using = [q.bound("norm", skew)]
    proof.lemma(ge(quartic), given=[ge(reach), leaf], using=using, of=quartic, times=size, because=parts)
    times = size * (v**2 + (root - κ) / 2)
    proof.lemma(ge(v**2, least), given=[ge(quartic)], of=v**2 - least, times=times, because=[quartic])
    proof.claim(decays(least, ceiling=-h))
    with proof.assuming(gt(κ), kappa=1):
        proof.lemma(ge(v**2, κ), given=[leaf], using=[q.bound("norm", U)], of=v**2 - κ, because=[q.inner(U)])
        proof.claim(decays(κ))


def establish(q: Quadratic) -> tuple[Sets, list[Fact]]:
    """What holds on every leaf, unclaimed."""
    sets = name_sets(q)
    facts = [*convergence(q), *locate(q, sets), *complete_list(q, sets), list_in_the_whole_space(q, sets)]
    return sets, [*facts, *minima(q, sets), *saddles(q, sets), *walls(q, sets, level=0)]


@contextmanager
def _leaves(q: Quadratic, condition: Atom, kappa: int, matrices: bool = False) -> Iterator[None]:
    """The leaves that meet a condition; with `matrices`, for d ≥ 2 only."""
    symbolic = matrices and q.size.number() is None
    dimensions, sample = ([ge(q.proof.symbol("d"), 2)], {"d": 2}) if symbolic else ([], {})
    with q.proof.assuming(condition, *dimensions, kappa=kappa, **sample):
        yield


def portrait(q: Quadratic) -> Sets:
    """Claim the picture in the whole space, and then on each kind of leaf."""
    proof, κ = q.proof, q.proof.leaf["kappa"]
    sets, facts = establish(q)
    ends, saddle, norm = [*sets.minima.values()], sets.b_on_leaf, [q.bound("norm", q.U)]
    proof.claim(*facts, gap(q, sets), proof.apply("partition", sets=[sets.a, sets.b]))
    proof.claim(proof.apply("avoided", set=sets.b), proof.apply("almost-all", sets=[sets.a]))
    proof.claim(proof.apply("fibre", set=sets.origin, within=sets.b, using=q.consequences(q.U)))
    rates(q)

    with _leaves(q, gt(κ), 1):
        proof.claim(proof.apply("partition", on_leaf=True, sets=ends, using=norm), *walls(q, sets))
    with _leaves(q, eq(κ), 0):
        proof.claim(only_the_origin(q, sets), proof.apply("partition", on_leaf=True, sets=[*ends, sets.origin]))
    if q.size.number() == 1:
        scalar_weights(q, sets)
        return sets
    with _leaves(q, eq(κ), 0, matrices=True):
        proof.apply("thin", set=sets.origin, regular_point=ends[0])
        proof.claim(proof.apply("almost-all", on_leaf=True, sets=ends))
    with _leaves(q, lt(κ), -1, matrices=True):
        proof.claim(*sphere_of_saddles(q, sets), proof.apply("partition", on_leaf=True, sets=[*ends, saddle]))
        proof.apply("avoided", on_leaf=True, set=saddle)
        proof.apply("crossing", on_leaf=True, set=saddle, function=q.v)
        proof.claim(proof.apply("almost-all", on_leaf=True, sets=ends), proof.apply("joins", set=saddle, ends=ends))
        proof.claim(proof.apply("separates", set=saddle))
    return sets


def scalar_weights(q: Quadratic, sets: Sets) -> None:
    """For d = 1, B is O alone. The leaf κ = 0 is two lines, and one of them is O's stable manifold."""
    proof, κ = q.proof, q.proof.leaf["kappa"]
    U, v = proof.variables
    with _leaves(q, lt(κ), -1):
        proof.claim(proof.apply("partition", on_leaf=True, sets=[*sets.minima.values()]))
    cofactor = q.inner(q.Q(q.W), proof.vector(1, 0)) - q.m * v * U
    proof.apply("invariant-surface", function=U + v, cofactor=cofactor)
    with _leaves(q, eq(κ), 0):
        proof.claim(proof.apply("limit", on_leaf=True, set=sets.origin, zero=[U + v]))
        position = proof.vector(1, -1)
        proof.claim(proof.apply("not-null", on_leaf=True, set=sets.origin, function=-U * v, position=position))


def for_covariance(cov: object, N: object) -> Proof:
    """The whole portrait for one Λ and N. Both may be symbolic: Λ as "symbolic", or for d = 1 as a name."""
    proof = Proof("icl-simplified", set={"cov": cov, "N": N, "kappa": "symbolic"}, positive=["h"])
    portrait(quadratic_of(proof))
    return proof


def prove() -> Certificate:
    return certify(for_covariance("symbolic", "symbolic"), for_covariance("λ", "symbolic"), name=NAME)


if __name__ == "__main__":
    run_alone(NAME)
