"""The lemmas of Remark 5.4, about icl-1d with N and κ each a number or symbolic. Scripts and commands share them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from ..checker.core.atoms import eq, ge, gt, lt, ne
from ..checker.core.context import Region
from ..checker.core.poly import Poly
from ..checker.core.step import Fact
from ..prover.script import ProofScript, split
from .parameters import context_weight
from .scalar_loss import coefficients, scalar_loss

SIGN = {1: "+", 0: "0", -1: "-"}


def label(kind: str, *signs: int) -> str:
    """A point is named by the signs of (U, z, Z, v)."""
    return f"{kind}({''.join(SIGN[sign] for sign in signs)})"


@dataclass(frozen=True)
class CriticalPoints:
    a_by_v: dict[int, Region]  # the A with z = Z = 0, by the sign of v
    a_by_z: dict[int, Region]  # the A with U = v = 0, by the sign of z
    b: dict[tuple[int, int], Region]  # by the signs of v and z
    origin: Region

    @property
    def minima(self) -> list[Region]:
        return [*self.a_by_v.values(), *self.a_by_z.values()]

    @property
    def all(self) -> list[Region]:
        return [*self.minima, *self.b.values(), self.origin]


def constants(proof: ProofScript) -> tuple[Poly, ...]:
    """Define α, β, γ and δ."""
    return tuple(proof.let(name, value) for name, value in coefficients(context_weight(proof)).items())


def loss_at(proof: ProofScript, point: Sequence[Poly]) -> Poly:
    """The loss for Λ = 1."""
    return scalar_loss(point, *map(proof.symbol, "αβγδ"))


def closed_form(proof: ProofScript) -> Fact:
    return proof.apply("loss-form", form=loss_at(proof, proof.variables), factor=1, constant=0)


def convergence(proof: ProofScript) -> list[Fact]:
    """The gap that the review found: the products are bounded, and with κ so are the variables."""
    U, z, Z, v = proof.variables
    n, κ, L = context_weight(proof), proof.invariants["kappa"], proof.loss
    r, s, t = v * Z, z * U, v * U + z * Z
    slack = κ**2 + 18 + 24 * L - (U**2 + z**2 + Z**2 + v**2) ** 2
    squares = [2 * (2 * t - 3) ** 2, 8 * (2 * r + s) ** 2, 24 * n * t**2, 2 * n * (6 * r + 5 * s) ** 2]
    proof.lemma(ge(slack), of=slack, because=[*squares, 46 * n * s**2, 180 * n**2 * s**2])
    return [
        proof.apply("invariant", function=κ),
        proof.apply("bounded", power=2, offset=proof.symbol("kappa") ** 2 + 18, slope=24),
        proof.apply("converges"),
    ]


def name_critical_points(proof: ProofScript) -> CriticalPoints:
    U, z, Z, v = proof.variables
    α, β, γ, δ = map(proof.symbol, "αβγδ")
    σ = proof.root("σ", β * δ)
    ρ = proof.let("ρ", 1, over=α + γ + σ)
    τ = proof.root("τ", β, over=σ)
    proof.let("LA", -1, over=2 * α)
    return CriticalPoints(
        {
            i: proof.set(label("A", i, 0, 0, i), eq(z), eq(Z), eq(α * v * U, 1), gt(i * v), on_leaf=True)
            for i in (1, -1)
        },
        {
            j: proof.set(label("A", 0, j, j, 0), eq(U), eq(v), eq(α * z * Z, 1), gt(j * z), on_leaf=True)
            for j in (1, -1)
        },
        {
            (i, j): proof.set(
                label("B", i, j, j, i), eq(v * U, ρ), eq(z * Z, ρ), eq(j * z, i * τ * v), gt(i * v), on_leaf=True
            )
            for i, j in product((1, -1), repeat=2)
        },
        proof.set("O", eq(U), eq(z), eq(Z), eq(v)),
    )


def locate(proof: ProofScript, points: CriticalPoints) -> list[Fact]:
    """Each set is one point: on it the leaf's equation is a quadratic in v², or z², with one positive root."""
    _, z, _, v = proof.variables
    α, ρ, τ, κ = *map(proof.symbol, "αρτ"), proof.leaf["kappa"]
    vA = proof.root("vA", α * κ + proof.root("DA", α**2 * κ**2 + 4), over=2 * α)
    UA = proof.let("UA", 1, over=α * vA)
    DB = proof.root("DB", τ**2 * κ**2 + 4 * ρ**2 * (1 + τ**2) ** 2)
    vB = proof.root("vB", τ * κ + DB, over=2 * τ * (1 + τ**2))
    UB = proof.let("UB", ρ, over=vB)
    ZB = proof.let("ZB", UB, over=τ)

    def point(region: Region, position: Poly, x: Poly, root: Poly, other_roots: Poly) -> Fact:
        unique = proof.lemma(eq(x, root), given=proof.members(region), times=(x + root) * other_roots)
        return proof.apply("point", set=region, position=position, using=[unique])

    facts = []
    for i, region in points.a_by_v.items():
        facts.append(point(region, proof.vector(i * UA, 0, 0, i * vA), v, i * vA, (α * v * vA) ** 2 + 1))
    for j, region in points.a_by_z.items():
        facts.append(point(region, proof.vector(0, j * vA, j * UA, 0), z, j * vA, (α * z * vA) ** 2 + 1))
    for (i, j), region in points.b.items():
        position = proof.vector(i * UB, j * τ * vB, j * ZB, i * vB)
        facts.append(point(region, position, v, i * vB, (τ * v * vB) ** 2 + ρ**2))
    return [*facts, proof.apply("point", set=points.origin, position=proof.vector(0, 0, 0, 0))]


def complete_list(proof: ProofScript, points: CriticalPoints) -> list[Fact]:
    """There is no other critical point, and the A are the global minima."""
    U, z, Z, v = proof.variables
    α, β, γ, δ, σ, ρ, τ, LA = map(proof.symbol, [*"αβγδσρτ", "LA"])
    dU, dz, dZ, dv = proof.gradient
    p, q, r, s = v * U, z * Z, v * Z, z * U
    t, L, critical = p + q, proof.loss, [eq(part) for part in proof.gradient]

    # F is a positive definite form in r and s.
    F, determinant = β * r**2 + 2 * (γ - α) * r * s + δ * s**2, β * δ - (γ - α) ** 2
    by_r = [(δ * s + (γ - α) * r) ** 2, determinant * r**2]
    by_s = [(β * r + (γ - α) * s) ** 2, determinant * s**2]
    definite = [
        proof.lemma(ge(F), of=F, times=δ, because=by_r),
        proof.lemma(gt(F), given=[ne(r)], of=F, times=δ, because=by_r),
        proof.lemma(gt(F), given=[ne(s)], of=F, times=β, because=by_s),
    ]

    # Three combinations of the equations ∇L = 0 do all the work.
    balance, either, radial = β * r**2 - δ * s**2, (p - q) * (α * t - 1), (α * t - 1) * t + F
    proof.lemma(eq(balance), given=critical, of=balance, because=[v * dv, -U * dU])
    proof.lemma(eq(either), given=critical, of=either, because=[U * dU, -z * dz])
    proof.lemma(eq(radial), given=critical, of=radial, because=[U * dU, Z * dZ])
    proof.lemma(eq(p, q), given=[eq(either), ne(α * t, 1)])

    # If αt = 1 then F = 0, so r = s = 0: an A.
    proof.lemma(eq(F), given=[eq(radial), eq(α * t, 1)], of=F, because=[radial, -t * (α * t - 1)])
    at_a = [eq(α * t, 1), eq(r), eq(s)]
    for atom in (eq(Z), eq(z), eq(α * p, 1)):
        proof.lemma(atom, given=[*at_a, ne(v)])
    for atom in (eq(U), eq(α * q, 1), ne(z)):
        proof.lemma(atom, given=[*at_a, eq(v)])
    for x in (v, z):
        proof.lemma(lt(x), given=[ne(x), gt(x).negation])

    # If p = q = 0 then F = 0 again, and what is left of ∇L = 0 is x = 0.
    proof.lemma(
        eq(F), given=[eq(radial), eq(p, q), eq(p)], of=F, because=[radial, (α * t - 1) * (p - q), -2 * p * (α * t - 1)]
    )
    proof.lemma(eq(q), given=[eq(p, q), eq(p)], of=q, because=[p, q - p])
    for x, derivative in ((v, dU), (Z, dz), (z, dZ), (U, dv)):
        proof.lemma(eq(x), given=[eq(derivative), eq(p), eq(q), eq(r), eq(s)])

    # If p = q ≠ 0 then z = ±τv and p = ρ: a B.
    at_b = [eq(p, q), ne(p)]
    proof.lemma(eq(z**2, τ**2 * v**2), given=[*at_b, eq(balance)], times=z**2 + τ**2 * v**2)
    for i, j in points.b:
        sides = [gt(i * v), gt(j * z)]
        proof.lemma(eq(j * z, i * τ * v), given=[eq(z**2, τ**2 * v**2), *sides], times=j * z + i * τ * v)
    for ratio in (τ, -τ):
        shape = [*at_b, eq(z, ratio * v)]
        factored = eq(radial, 2 * p * ((α + γ + σ) * p - 1))
        proof.lemma(factored, given=shape)
        multiplier = 2 * p * (α + γ + σ)
        because = [radial, 2 * p * ((α + γ + σ) * p - 1) - radial]
        proof.lemma(eq(p, ρ), given=[eq(radial), factored, ne(p)], of=p - ρ, times=multiplier, because=because)
    proof.lemma(eq(q, ρ), given=[eq(p, q), eq(p, ρ)], of=q - ρ, because=[q - p, p - ρ])
    for x in (v, z):
        proof.lemma(ne(x), given=at_b)

    def by_sign(x: Poly, positive: object, negative: object) -> object:
        return split(gt(x), positive, negative)

    which_a = split(eq(v), by_sign(z, *points.a_by_z.values()), by_sign(v, *points.a_by_v.values()))
    which_b = by_sign(v, *(by_sign(z, points.b[i, 1], points.b[i, -1]) for i in (1, -1)))
    for region in points.all:
        proof.apply("critical", set=region)
    tree = split(eq(α * t, 1), which_a, split(eq(p), points.origin, which_b))
    listed = proof.apply("critical-list", on_leaf=True, sets=points.all, tree=tree)

    values = {**dict.fromkeys(points.minima, LA), **dict.fromkeys(points.b.values(), -ρ), points.origin: Poly.of(0)}
    levels = [proof.apply("level", set=region, value=value) for region, value in values.items()]
    order = [proof.lemma(lt(LA, -ρ)), proof.lemma(gt(ρ))]

    # 2α(L − LA) = (αt − 1)² + αF.
    for goal, given in ((ge(L, LA), []), (gt(L, LA), [ne(α * t, 1)]), (gt(L, LA), [gt(F)])):
        proof.lemma(goal, given=given, using=definite, of=L - LA, times=2 * α, because=[(α * t - 1) ** 2, α * F])
    minima = proof.apply("global-minima", on_leaf=True, sets=points.minima, value=LA, tree=which_a)
    return [listed, *levels, *order, minima]


def types(proof: ProofScript, points: CriticalPoints) -> list[Fact]:
    """The Hessian's form is diagonal on these directions, or plainly definite."""
    U, z, Z, v = proof.variables
    vector, facts = proof.vector, []
    for region in [*points.minima, *points.b.values()]:
        proof.apply("regular", set=region)
    for region in points.minima:
        if region in points.a_by_v.values():
            directions = [vector(U, 0, 0, 0), vector(0, v, 0, 0), vector(0, 0, U, 0)]
        else:
            directions = [vector(0, 0, Z, 0), vector(Z, 0, 0, 0), vector(0, 0, 0, z)]
        proof.apply("curvature", set=region, positive=directions)
        facts.append(proof.apply("attracts", on_leaf=True, set=region))
    for region in points.b.values():
        rising, falling = [vector(U, z, Z, v), vector(-U, -z, Z, v)], [vector(U, -z, -Z, v)]
        proof.apply("curvature", set=region, positive=rising, negative=falling)
        facts.append(proof.apply("normally-hyperbolic", on_leaf=True, set=region))
    rising, falling = ([vector(1, 0, 0, sign), vector(0, 1, sign, 0)] for sign in (-1, 1))
    proof.apply("curvature", set=points.origin, positive=rising, negative=falling)
    return [*facts, proof.apply("normally-hyperbolic", set=points.origin)]


def almost_every_orbit(proof: ProofScript, points: CriticalPoints) -> list[Fact]:
    """The leaf is singular at O, so there the negative eigenvalue is not enough: its stable manifold is too thin."""
    for region in points.b.values():
        proof.apply("avoided", on_leaf=True, set=region)
    proof.apply("fibre", set=points.origin, within=points.origin)
    proof.apply("thin", set=points.origin, regular_point=points.minima[0])
    return [
        proof.apply("partition", on_leaf=True, sets=points.all),
        proof.apply("almost-all", on_leaf=True, sets=points.minima),
    ]


def establish(proof: ProofScript) -> tuple[CriticalPoints, list[Fact]]:
    """All of the above, unclaimed."""
    constants(proof)
    facts = [closed_form(proof), *convergence(proof)]
    points = name_critical_points(proof)
    for part in (locate, complete_list, types, almost_every_orbit):
        facts += part(proof, points)
    return points, facts


def limits(proof: ProofScript, points: CriticalPoints) -> list[Fact]:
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


def walls(proof: ProofScript) -> None:
    """From where orbits reach each A, and no more than that needs."""
    constants(proof)
    convergence(proof)
    points = name_critical_points(proof)
    locate(proof, points)
    complete_list(proof, points)
    limits(proof, points)
