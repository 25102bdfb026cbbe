"""The full model, for an explicit covariance, every context length and every leaf.

Orbits are bounded and converge. The points A of the simplified model are the only global minima, and still attract.
All rests on splitting the prediction into its parts odd and even in the task w. With W = vU + zZᵀ and n = 1/N,

    2L = ⟨W, ΓΛWΛ⟩ − 2⟨Λ², W⟩ + E[e²],    Γ = (1 + n)Λ + n(Tr Λ)Id,
    e = zᵀSUx + v(wᵀSw)(Zᵀx) + n(zᵀx)(xᵀUx),    for the query x and the sample covariance S.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import permutations

from rigorflow import InputError
from rigorflow.builder import (
    Certificate,
    Fact,
    Poly,
    Proof,
    Region,
    Square,
    Value,
    adjugate,
    certify,
    eigenvalue_floor,
    eq,
    gt,
    known,
    lowest_terms,
    ne,
    peel,
    scaled,
    tensor_squares,
    total,
)
from rigorflow.icl.parameters import context_weight, covariance
from rigorflow.proofs.support import run_alone

NAME = "full-model"
Vector = Sequence[Poly]


def dot(first: Iterable[Value], second: Iterable[Value]) -> Poly:
    return Poly.sum(a * b for a, b in zip(first, second, strict=True))


def size(entries: Iterable[Poly]) -> Poly:
    return Poly.sum(entry * entry for entry in entries)


@dataclass(frozen=True)
class Weights:
    """A point or a direction of the state space."""

    U: dict[tuple[int, int], Poly]
    z: Vector
    Z: Vector
    v: Poly

    @staticmethod
    def of(coordinates: Vector, d: int) -> "Weights":
        U = {(i, j): coordinates[i * d + j] for i in range(d) for j in range(d)}
        return Weights(U, coordinates[d * d : d * d + d], coordinates[d * d + d : -1], coordinates[-1])

    def W(self, i: int, j: int) -> Poly:
        return self.v * self.U[i, j] + self.z[i] * self.Z[j]

    def mixed(self, share: int) -> list[Poly]:
        """Uᵀz + share·vZ."""
        indices = range(len(self.z))
        return [dot(self.z, (self.U[i, k] for i in indices)) + share * self.v * self.Z[k] for k in indices]


class FullModel:
    """A proof about icl-full, with the notation and the lemmas that its theorems share."""

    def __init__(self, cov: object, N: object = "symbolic", kappa: object = "symbolic") -> None:
        self.proof = proof = Proof("icl-full", set={"cov": cov, "N": N, "kappa": kappa})
        rows = covariance(proof)
        if any(entry.symbols() for row in rows for entry in row) or not 2 <= len(rows) <= 4:
            raise InputError("cov must be a matrix of numbers, of dimension from 2 to 4")
        self.cov = cov = [[entry.number() or Fraction(0) for entry in row] for row in rows]
        self.d, self.n = d, n = len(cov), context_weight(proof)
        self.x = Weights.of(proof.variables, d)
        self.pairs = list(self.x.U)
        self.mu = eigenvalue_floor(cov)
        self.trace = sum(cov[i][i] for i in range(d))
        self.cov_squared = [[sum((a * b for a, b in zip(r, s, strict=True)), Fraction(0)) for s in cov] for r in cov]
        self.gamma = [[(1 + n) * cov[i][j] + (n * self.trace if i == j else 0) for j in range(d)] for i in range(d)]
        self.gamma_cov = [[dot(row, column) for column in cov] for row in self.gamma]

    def constant(self, name: str, numerator: Value, denominator: Value = 1) -> Poly:
        """A quotient: as a polynomial if it is one, else as a new symbol."""
        top, bottom = lowest_terms(Poly.of(numerator), Poly.of(denominator))
        return top if bottom.number() else self.proof.let(name, top, over=bottom)

    def _even_floor(self, x: Weights) -> tuple[list[Square], list[Square]]:
        """nμ³(|z|²|U|² + |Uᵀz + 2vZ|² + (2d² + 4d − 4)v²|Z|²), for μ·Id ≤ Λ: the spare terms, and those in U₁₁ or v."""
        first, *others = x.U.values()
        spare = [Square(1, base) for base in (*(a * b for a in x.z for b in others), *x.mixed(2))]
        needed = [Square(1, entry * first) for entry in x.z]
        needed += (Square(2 * self.d**2 + 4 * self.d - 4, x.v * entry) for entry in x.Z)
        return scaled(self.n * self.mu**3, spare), scaled(self.n * self.mu**3, needed)

    def _even_excess(self, x: Weights) -> list[Square]:
        """E[e²] less that floor, from the Hermite expansion of e in the query, the task and the context."""
        cov, d, n, mu, trace = self.cov, self.d, self.n, self.mu, self.trace
        whole, above = (cov, Fraction(0)), (cov, mu)
        cov_z, trace_of_square = [dot(row, x.z) for row in cov], sum(self.cov_squared[i][i] for i in range(d))
        trace_U = Poly.sum(cov[i][j] * x.U[i, j] for i, j in self.pairs)

        def linear(k: int) -> Poly:
            row = ((1 + n) * x.U[i, k] + n * x.U[k, i] for i in range(d))
            return dot(row, cov_z) + trace * x.v * x.Z[k] + n * trace_U * x.z[k]

        def cubic(*index: int) -> Poly:
            return Poly.sum(x.z[i] * x.U[j, k] for i, j, k in permutations(index))

        def fluctuation(i: int, j: int, k: int) -> Poly:
            return (x.z[i] * x.U[j, k] + x.z[j] * x.U[i, k]) / 2 + (x.v * x.Z[k] if i == j else 0)

        def task(k: int) -> Poly:
            return x.v * x.Z[k]

        spread = 2 * (trace_of_square + trace**2)
        return [
            *tensor_squares(linear, [whole]),
            *scaled(n * n / 6, tensor_squares(cubic, [whole] * 3)),
            *scaled(2 * n, tensor_squares(fluctuation, [above] * 3)),
            *scaled(2 * trace_of_square, tensor_squares(task, [whole])),
            *scaled(n * spread, tensor_squares(task, [above])),
            *(Square(n * mu * (spread - 2 * d * (d + 1) * mu**2), task(k)) for k in range(d)),
        ]

    def _odd_excess(self, X: dict[tuple[int, int], Poly]) -> list[Square]:
        """⟨X, ΓΛXΛ⟩ − μ³|X|²."""
        whole, above = (self.cov, Fraction(0)), (self.cov, self.mu)
        forms = (
            (1, [(self.cov_squared, self.mu**2), above]),
            (self.n, [(self.cov_squared, Fraction(0)), whole]),
            (self.n * self.trace, [whole, whole]),
        )
        return [part for weight, form in forms for part in scaled(weight, tensor_squares(lambda *i: X[i], form))]

    @cached_property
    def _even_lemma(self) -> Square:
        """E[e²] is at least its floor. Later identities use the difference as one term."""
        x, indices = self.x, range(self.d)
        W_cov = {(i, j): dot((x.W(i, k) for k in indices), self.cov[j]) for i, j in self.pairs}
        odd = Poly.sum(
            x.W(i, j) * (dot(self.gamma_cov[i], (W_cov[k, j] for k in indices)) - 2 * self.cov_squared[i][j])
            for i, j in self.pairs
        )
        excess = 2 * self.proof.loss - odd - Poly.sum(map(total, self._even_floor(x)))
        self.proof.nonnegative(excess, self._even_excess(x))
        return known(excess)

    def converges(self) -> list[Fact]:
        """|x|⁴ = κ² + 4(v² + |z|²)(|U|² + |Z|²), and 2L + Tr Λ is at least nμ³ times the last product."""
        proof, x, cov, d, n, mu = self.proof, self.x, self.cov, self.d, self.n, self.mu
        identity = [[Fraction(i == j) for j in range(d)] for i in range(d)]
        variance = [[self.trace * cov[i][j] + self.cov_squared[i][j] for j in range(d)] for i in range(d)]

        def bias(i: int, j: int) -> Poly:
            return dot(cov[i], (x.W(k, j) for k in range(d))) - int(i == j)

        rest = [*(Square(d, x.W(*pair)) for pair in self.pairs), *(Square(1, base) for base in x.mixed(3))]
        rest += (Square(2 * d**2 + 4 * d - 10, x.v * entry) for entry in x.Z)
        squares = [
            self._even_lemma,
            *tensor_squares(bias, [(identity, Fraction(0)), (cov, Fraction(0))]),
            *scaled(n, tensor_squares(x.W, [(variance, (d + 1) * mu**2), (cov, mu)])),
            *scaled(n * mu**3, rest),
        ]
        slope = 8 / mu**3 * self.constant("M", 1, n)
        offset = slope * self.trace / 2
        gap = proof.invariants["kappa"] ** 2 + offset + slope * proof.loss - size(proof.variables) ** 2
        proof.nonnegative(gap, squares, times=n * mu**3 / 4)
        bounded = proof.apply("bounded", power=2, offset=Poly.symbol("kappa") ** 2 + offset, slope=slope)
        return [bounded, proof.apply("converges")]

    @cached_property
    def best(self) -> dict[tuple[int, int], Poly]:
        """Γ⁻¹, the best value of W."""
        rows, determinant = adjugate(self.gamma)
        upper = {(i, j): self.constant(f"W{i + 1}{j + 1}", rows[i][j], determinant) for i, j in self.pairs if i <= j}
        return {(i, j): upper[min(i, j), max(i, j)] for i, j in self.pairs}

    @cached_property
    def least_loss(self) -> Poly:
        """L* = −½ Tr(Λ²Γ⁻¹)."""
        return -Poly.sum(self.cov_squared[i][j] * self.best[i, j] for i, j in self.pairs) / 2

    @cached_property
    def _residuals(self) -> dict[tuple[int, int], Poly]:
        return {pair: self.x.v * self.x.U[pair] - self.best[pair] for pair in self.pairs}

    @cached_property
    def A(self) -> Region:
        return self.proof.set("A", *map(eq, (*self.x.z, *self.x.Z, *self._residuals.values())))

    def _require_best_positive(self) -> None:
        """Γ⁻¹ is positive definite; only its first two leading minors are needed."""
        best = self.best
        self.proof.lemma(gt(best[0, 0]))
        self.proof.lemma(gt(best[0, 0] * best[1, 1] - best[0, 1] ** 2))

    def global_minima(self) -> list[Fact]:
        """With R = W − Γ⁻¹, 2(L − L*) ≥ μ³(|R|² + n|z|²|U|² + nv²|Z|²). And R = 0 needs v ≠ 0, as zZᵀ has rank 1."""
        proof, x, best, mu = self.proof, self.x, self.best, self.mu
        least = self.least_loss
        R = {pair: x.W(*pair) - best[pair] for pair in self.pairs}
        parts = [Square(mu**3, entry) for entry in R.values()]
        spare, kept = self._even_floor(x)
        parts += kept
        gap = 2 * (proof.loss - least) - total(parts)
        proof.nonnegative(gap, [self._even_lemma, *self._odd_excess(R), *spare])
        proof.nonnegative(proof.loss - least, [known(gap), *parts], times=2)
        proof.nonnegative(-total(parts), [known(gap), known(least - proof.loss, weight=2)])
        proof.all_vanish(parts)

        self._require_best_positive()
        minor = best[0, 0] * best[1, 1] - best[0, 1] ** 2
        proof.lemma(ne(x.v), given=[gt(minor), *(eq(R[i, j]) for i in (0, 1) for j in (0, 1))])
        for k in range(self.d):
            proof.lemma(eq(x.Z[k]), given=[ne(x.v), eq(x.v * x.Z[k])])
        for i, j in self.pairs:
            proof.lemma(eq(self._residuals[i, j]), given=[eq(x.Z[j]), eq(R[i, j])])
        proof.lemma(ne(x.U[0, 0]), given=[eq(self._residuals[0, 0])])
        for k in range(self.d):
            proof.lemma(eq(x.z[k]), given=[ne(x.U[0, 0]), eq(x.z[k] * x.U[0, 0])])
        proof.apply("level", set=self.A, value=least)
        return [proof.apply("global-minima", sets=[self.A], value=least, tree=self.A)]

    def pair_on_leaf(self, family: Region, lead: Poly, products: dict[Poly, Poly], names: str) -> dict[Region, Fact]:
        """The two points of the leaf in a family {lead·y = its product for some y, all other variables 0}.

        With w the sum of the products' squares, lead⁴ − κ·lead² = w. The names are for w and the symbols after it.
        """
        proof, kappa = self.proof, self.proof.leaf["kappa"]
        w_name, root_name, lead_name, inverse_name = names.split()
        w = self.constant(w_name, size(products.values()))
        root = proof.root(root_name, kappa**2 + 4 * w)
        value = proof.root(lead_name, kappa + root, over=2)
        inverse = proof.let(inverse_name, 1, over=value)
        proof.lemma(gt(value**2 - kappa))

        leaf = proof.invariants["kappa"] - kappa
        quartic = lead**4 - kappa * lead**2 - w
        zeros = [y for y in proof.variables if y != lead and y not in products]
        terms = [lead**2 * leaf, *(lead**2 * y * y - product**2 for y, product in products.items())]
        terms += (-(lead**2) * y * leaf.derivative(*y.symbols()) / 2 for y in zeros)
        proof.lemma(eq(quartic), given=[*family.conditions, eq(leaf)], of=quartic, because=terms)
        other_factor = lead**2 + value**2 - kappa
        proof.lemma(gt(other_factor), of=other_factor, because=[lead**2, value**2 - kappa])
        proof.lemma(
            eq(lead**2, value**2),
            given=[eq(quartic), gt(other_factor)],
            times=other_factor,
            of=lead**2 - value**2,
            because=[quartic],
        )
        points = {}
        for sign, mark in ((1, "+"), (-1, "-")):
            proof.lemma(eq(lead, sign * value), given=[eq(lead**2, value**2), gt(sign * lead)])
            for y, product in products.items():
                proof.lemma(eq(y, sign * inverse * product), given=[eq(lead, sign * value), eq(lead * y, product)])
            point = proof.set(f"{family.label}({mark})", *family.conditions, gt(sign * lead), on_leaf=True)
            coordinates = (value if y == lead else inverse * products.get(y, 0) for y in proof.variables)
            points[point] = proof.apply("point", set=point, position=sign * proof.vector(*coordinates))
            proof.apply("critical", set=point)
            proof.apply("regular", set=point)
        return points

    def _convex_at_A(self) -> list[Poly]:
        """On A, with v held, the Hessian's form is v²⟨ξ, ΓΛξΛ⟩ + E[e²] with the direction's ζ and Ξ for z and Z."""
        proof, x, d = self.proof, self.x, self.d
        unknowns = [proof.unknown(f"ξ{k + 1}") for k in range(len(proof.variables) - 1)]
        step = Weights.of([*unknowns, Poly.of(0)], d)
        direction = proof.vector(*unknowns, 0)
        form = proof.hessian(direction, direction)

        _, multiples = peel(form, {name: y for y in (*x.z, *x.Z) for name in y.symbols()})
        for i, j in self.pairs:
            multiples.append((2 * dot(self.gamma_cov[i], step.z) * dot(self.cov[j], step.Z), self._residuals[i, j]))

        moved, scaled_step = Weights(x.U, step.z, step.Z, x.v), {pair: x.v * step.U[pair] for pair in self.pairs}
        spare, parts = self._even_floor(moved)
        parts += (Square(self.mu**3, entry) for entry in scaled_step.values())
        squares = [*self._even_excess(moved), *self._odd_excess(scaled_step), *spare, known(-form)]
        proof.nonnegative(-total(parts), squares, multiples=multiples)
        proof.all_vanish(parts)
        for factor, others in ((x.v, (*step.U.values(), *step.Z)), (x.U[0, 0], step.z)):
            proof.lemma(ne(factor), given=[eq(self._residuals[0, 0])])
            for unknown in others:
                proof.lemma(eq(unknown), given=[ne(factor), eq(factor * unknown)])
        return [proof.vector(*(int(i == k) for i in range(len(unknowns) + 1))) for k in range(len(unknowns))]

    def attractors(self) -> list[Fact]:
        """A meets each leaf in two points, and the Hessian is positive in all directions there but one."""
        proof, x = self.proof, self.x
        self._require_best_positive()
        directions = self._convex_at_A()
        facts: list[Fact] = []
        products = {x.U[pair]: self.best[pair] for pair in self.pairs}
        for point, fact in self.pair_on_leaf(self.A, x.v, products, "w ω ν u").items():
            proof.apply("curvature", set=point, positive=directions)
            facts += fact, proof.apply("attracts", set=point, on_leaf=True)
        return facts


def for_covariance(cov: object, N: object = "symbolic") -> Proof:
    """All three theorems, on every leaf, for any rational positive definite Λ of dimension 2 to 4."""
    model = FullModel(cov, N)
    model.proof.claim(*model.converges(), *model.global_minima(), *model.attractors())
    return model.proof


def prove() -> Certificate:
    return certify(for_covariance("1,2"), name=NAME)


if __name__ == "__main__":
    run_alone(NAME)
