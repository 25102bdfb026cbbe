"""The lemmas of Remark 4.3, about icl-simplified, that scripts and commands share. `quadratic.py` has the notation."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..checker.core.atoms import eq, ge, gt
from ..checker.core.context import Region
from ..checker.core.poly import Poly
from ..checker.core.step import Fact
from ..prover.script import split
from .quadratic import Quadratic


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
    a, b = proof.set("A", *on_a), proof.set("B", *on_b)
    return Sets(
        a,
        b,
        {sign: proof.set(label, *on_a, gt(sign * v), on_leaf=True) for sign, label in ((1, "A(+)"), (-1, "A(-)"))},
        proof.set("Bκ", *on_b, on_leaf=True) if proof.leaf else b,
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


def global_minima(q: Quadratic, regions: list[Region], tree: object) -> Fact:
    """L − LA = ½⟨R, QR⟩ is zero on A alone. The sets make up A, and the tree says in which a point lies."""
    proof, R, LA = q.proof, q.v * q.U - q.W, q.proof.symbol("LA")
    size, bounds = q.inner(R), [q.bound("lower", R), q.bound("norm", R)]
    parts = [q.inner(R, q.Q(R)) - q.m * size, q.m * size]
    for goal, given in ((ge(proof.loss, LA), []), (gt(proof.loss, LA), [gt(size)])):
        proof.lemma(goal, given=given, using=bounds, of=proof.loss - LA, times=2, because=parts)
    for atom in q.is_zero(R):
        proof.lemma(gt(size), given=[atom.negation], using=bounds, of=size, because=q.summands(R))
    for region in regions:
        proof.apply("level", set=region, value=LA, using=q.consequences(R))
    return proof.apply("global-minima", sets=regions, value=LA, tree=tree)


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


def walls(q: Quadratic, sets: Sets, level: int | None = None) -> Iterator[Fact]:
    """L = 0 where v = 0, so once L < 0 the sign of v names the limit."""
    using = [q.bound("norm", q.U)]
    yield q.proof.apply("wall", on_leaf=True, function=q.v, using=using, level=level)
    for sign, region in sets.minima.items():
        yield q.proof.apply("limit", on_leaf=True, set=region, positive=[sign * q.v], level=level)
