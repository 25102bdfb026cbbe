"""Remark 4.3 in whole: for z = Z = 0 and every d, Λ, N and κ, the phase portrait.

Nothing here uses coordinates, so the same steps serve for one explicit Λ. With R = vU − W and c = QW,

    L − LA = ½⟨R, QR⟩        ∇L = (v·QR, ⟨U, QR⟩)
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from rigorflow.builder import Certificate, Proof, certify, eq, ge, gt, le, lt, split
from rigorflow.checker.core.atoms import Atom
from rigorflow.checker.core.context import Region
from rigorflow.checker.core.poly import Poly
from rigorflow.checker.core.step import Fact
from rigorflow.proofs.quadratic import Quadratic, quadratic_of
from rigorflow.proofs.support import run_alone

NAME = "remark-4.3"


@dataclass(frozen=True)
class Sets:
    a: Region  # vU = W, in the whole space
    b: Region  # v = 0 and ⟨c, U⟩ = 0, in the whole space
    minima: dict[int, Region]  # the points of A on the leaf, by the sign of v
    b_on_leaf: Region
    origin: Region


def name_sets(q: Quadratic) -> Sets:
    proof, U, v, W = q.proof, q.U, q.v, q.W
    c = q.Q(W)
    if q.inner(c).number() is None:
        proof.lemma(gt(q.inner(c, W)), using=[q.bound("lower", W)])
        proof.lemma(gt(q.inner(c)), using=[q.bound("norm", c), *q.consequences(c)])
    proof.let("LA", -q.inner(c, W), over=2)
    on_a, on_b = q.is_zero(v * U - W), (eq(v), *(q.is_zero(U) if q.size.number() == 1 else [eq(q.inner(c, U))]))
    return Sets(
        proof.set("A", *on_a),
        proof.set("B", *on_b),
        {sign: proof.set(label, *on_a, gt(sign * v), on_leaf=True) for sign, label in ((1, "A(+)"), (-1, "A(-)"))},
        proof.set("Bκ", *on_b, on_leaf=True),
        proof.set("O", *q.is_zero(U), eq(v)),
    )


def convergence(q: Quadratic) -> list[Fact]:
    """|x|⁴ = κ² + 4|vU|², and the loss bounds vU."""
    proof, U, v, W, m = q.proof, q.U, q.v, q.W, q.m
    R, κ = v * U - W, proof.symbol("kappa")
    slope = proof.let("C", 16, over=m)
    offset = κ**2 + 8 * q.inner(W) - slope * proof.symbol("LA")
    slack = offset.substitute(proof.invariants) + slope * proof.loss - (v**2 + q.inner(U)) ** 2
    parts = [4 * m * q.inner(R - W), 8 * (q.inner(R, q.Q(R)) - m * q.inner(R))]
    proof.lemma(ge(slack), of=slack, times=m, because=parts, using=[q.bound("norm", R - W), q.bound("lower", R)])
    return [
        proof.apply("invariant", function=proof.invariants["kappa"]),
        proof.apply("bounded", power=2, offset=offset, slope=slope),
        proof.apply("converges"),
    ]


def locate(q: Quadratic, sets: Sets) -> list[Fact]:
    """On A the leaf's equation is v⁴ − κv² − |W|² = 0, which has one positive root in v²."""
    proof, U, v, W, κ = q.proof, q.U, q.v, q.W, q.proof.leaf["kappa"]
    vA = proof.root("vA", κ + proof.root("DA", κ**2 + 4 * q.inner(W)), over=2)
    uA = proof.let("uA", 1, over=vA)
    on_a, facts = q.consequences(v * U - W), []
    for sign, region in sets.minima.items():
        other_roots = (v + sign * vA) * (v**2 * vA**2 + q.inner(W))
        unique = proof.lemma(eq(v, sign * vA), given=proof.members(region), using=on_a, times=other_roots)
        position = sign * (uA * W + vA * q.axis)
        facts.append(proof.apply("point", set=region, position=position, using=[*on_a, unique]))
    return [*facts, proof.apply("point", set=sets.origin, position=Poly.of(0))]


def complete_list(q: Quadratic, sets: Sets) -> list[Fact]:
    """Where v ≠ 0, ∇L = 0 gives QR = 0 and so R = 0. Where v = 0 it gives ⟨c, U⟩ = 0."""
    proof, U, v, W = q.proof, q.U, q.v, q.W
    q.cancel(v * U - W)
    on_a = q.stationary(v * U - W)
    for region in sets.minima.values():
        proof.apply("critical", set=region, using=on_a)
    for region in (sets.b, sets.b_on_leaf):
        proof.apply("critical", set=region)
    tree = split(eq(v), sets.b_on_leaf, split(gt(v), *sets.minima.values()))
    return [proof.apply("critical-list", on_leaf=True, sets=[*sets.minima.values(), sets.b_on_leaf], tree=tree)]


def list_in_the_whole_space(q: Quadratic, sets: Sets) -> Fact:
    q.proof.apply("critical", set=sets.a, using=q.consequences(q.v * q.U - q.W))
    return q.proof.apply("critical-list", sets=[sets.a, sets.b], tree=split(eq(q.v), sets.b, sets.a))


def minima(q: Quadratic, sets: Sets) -> list[Fact]:
    """L − LA = ½⟨R, QR⟩ is zero on A alone, and the Hessian there is v²Q on the matrices."""
    proof, R, LA = q.proof, q.v * q.U - q.W, q.proof.symbol("LA")
    size, bounds = q.inner(R), [q.bound("lower", R), q.bound("norm", R)]
    parts = [q.inner(R, q.Q(R)) - q.m * size, q.m * size]
    for goal, given in ((ge(proof.loss, LA), []), (gt(proof.loss, LA), [gt(size)])):
        proof.lemma(goal, given=given, using=bounds, of=proof.loss - LA, times=2, because=parts)
    for atom in q.is_zero(R):
        proof.lemma(gt(size), given=[atom.negation], using=bounds, of=size, because=q.summands(R))
    proof.apply("level", set=sets.a, value=LA, using=q.consequences(R))
    facts = [proof.apply("global-minima", sets=[sets.a], value=LA, tree=sets.a)]
    for region in sets.minima.values():
        proof.apply("regular", set=region, using=[q.bound("norm", q.U)])
        q.definite(region)
        facts.append(proof.apply("attracts", on_leaf=True, set=region))
    return facts


def saddles(q: Quadratic, sets: Sets) -> list[Fact]:
    """On B the Hessian keeps the plane of c and the v-axis, where its form is ⟨U, QU⟩η² − 2η⟨c, ξ⟩."""
    proof, c = q.proof, q.Q(q.W)
    height, size = q.inner(q.U, q.Q(q.U)), q.inner(c)
    block = [[0, -size], [-1, height]]
    pair = proof.apply("eigenvalues", set=sets.b, unknown=proof.unknown("μ"), vectors=[c, q.axis], matrix=block)
    for region in (sets.b, sets.b_on_leaf):
        proof.apply("opposite-signs", set=region, within=sets.b)
    shape = [q.linear_space(sets.b), proof.apply("level", set=sets.b, value=0)]
    return [*shape, proof.apply("normally-hyperbolic", set=sets.b), pair]


def sphere_of_saddles(q: Quadratic, sets: Sets) -> list[Fact]:
    """For κ < 0 and d ≥ 2."""
    proof, saddle = q.proof, sets.b_on_leaf
    facts = [proof.apply("sphere", set=saddle, within=sets.b, squared_radius=-proof.leaf["kappa"])]
    proof.apply("regular", set=saddle)
    facts.append(proof.apply("level", set=saddle, value=0))
    return [*facts, proof.apply("normally-hyperbolic", on_leaf=True, set=saddle)]


def only_the_origin(q: Quadratic, sets: Sets) -> Fact:
    """For κ = 0, v = 0 forces U = 0."""
    proof, size = q.proof, q.inner(q.U)
    for atom in q.is_zero(q.U):
        proof.lemma(gt(size), given=[atom.negation], using=[q.bound("norm", q.U)], of=size, because=q.summands(q.U))
    proof.lemma(eq(size), given=[eq(q.v), eq(proof.invariants["kappa"], proof.leaf["kappa"])])
    proof.apply("critical", set=sets.origin, using=q.consequences(q.U))
    tree = split(eq(q.v), sets.origin, split(gt(q.v), *sets.minima.values()))
    return proof.apply("critical-list", on_leaf=True, sets=[*sets.minima.values(), sets.origin], tree=tree)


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


def walls(q: Quadratic, sets: Sets, level: int | None = None) -> Iterator[Fact]:
    """L = 0 where v = 0, so once L < 0 the sign of v names the limit."""
    using = [q.bound("norm", q.U)]
    yield q.proof.apply("wall", on_leaf=True, function=q.v, using=using, level=level)
    for sign, region in sets.minima.items():
        yield q.proof.apply("limit", on_leaf=True, set=region, positive=[sign * q.v], level=level)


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
