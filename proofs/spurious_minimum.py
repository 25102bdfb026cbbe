"""The full model has local minima that are not global.

For a diagonal Λ, the points S with U = 0, v = 0, and z and Z along the j-th axis with γⱼzⱼZⱼ = 1 are critical. They
predict from the j-th coordinate alone, and their loss is −λⱼ²/(2γⱼ). Whether they are minima depends on N.
"""

from collections.abc import Sequence
from fractions import Fraction

from rigorflow import InputError
from rigorflow.builder import (
    Certificate,
    Fact,
    Poly,
    Proof,
    Square,
    certify,
    definite_on_box,
    eq,
    ge,
    gt,
    le,
    lowest_terms,
    total,
)
from rigorflow.proofs import full_model
from rigorflow.proofs.support import run_alone

NAME = "spurious-minimum"
START, RADIUS = "0, 0, 0, 0, 0.1, 1, 0, 0.1, 0.1", Fraction(1, 1000)
# The limits of those starts lie this near to this point.
NEAR, REACH = "0 0 0 0 0 1.015 0 0.141 0", "0.001 0.001 0.001 0.001 0.001 0.002 0.001 0.001 0.001"
MINIMA_FOR_20 = (
    "0.89713, 0, 0, -0.08854, 0, 1.35843, 0, 0.31352, 0.25621",
    "0.19716, 0, 0, -0.85812, 1.30345, 0, 0.30119, 0, -0.40863",
)


def _numbers(text: str) -> tuple[Fraction, ...]:
    return tuple(map(Fraction, text.split()))


class Aligned:
    """The family S along one axis, counted from 1, and its two points on the leaf."""

    def __init__(self, model: full_model.FullModel, axis: int) -> None:
        if any(model.cov[i][j] for i, j in model.pairs if i != j) or not 1 <= axis <= model.d:
            raise InputError("the covariance must be diagonal, and the axis from 1 to its dimension")
        self.model, proof, j = model, model.proof, axis - 1
        self.names = [name for y in proof.variables for name in y.symbols()]
        self.z, self.Z, self.gamma = model.x.z[j], model.x.Z[j], model.gamma[j][j]
        product = model.constant("p", 1, self.gamma)
        zeros = (eq(y) for y in proof.variables if y not in (self.z, self.Z))
        self.product = product
        self.family = proof.set("S", *zeros, eq(self.z * self.Z, product))
        self.loss = -model.cov_squared[j][j] * product / 2
        self.level = proof.apply("level", set=self.family, value=self.loss)
        self.points = model.pair_on_leaf(self.family, self.z, {self.Z: product}, "q σ τ s")

    def conjugate_directions(self) -> list[tuple[Poly, Poly]]:
        """Directions that make the Hessian diagonal on S, with zⱼ held; each with a positive multiple of its entry.

        A direction is scaled as its variable is along S, so that the entries depend on zⱼZⱼ = 1/γⱼ alone.
        """
        proof, x = self.model.proof, self.model.x
        moving = {name: y for name, y in zip(self.names, proof.variables, strict=True) if y != self.z}
        scale = {name: self.z if y in (*x.z, x.v) else self.Z for name, y in moving.items()}
        (z_name,), (Z_name,) = self.z.symbols(), self.Z.symbols()
        on_family = {name: int(name == z_name) for name in self.names if name != Z_name}

        def form(first: Poly, second: Poly) -> Poly:
            powers = proof.hessian(first, second).substitute(on_family).by_power(Z_name)
            return Poly.sum(part * self.gamma ** (2 - power) for power, part in powers.items())

        found: list[tuple[Poly, Poly]] = []
        for name in moving:
            direction = scale[name] * proof.vector(*(int(other == name) for other in self.names))
            for earlier, entry in found:
                if overlap := form(earlier, direction):
                    top, bottom = lowest_terms(overlap, entry)
                    direction = bottom * direction - top * earlier
            found.append((direction, form(direction, direction)))
        return found

    def classify(self, n: Fraction) -> list[Fact]:
        """The type of the two points, in the present case, of which this value of 1/N is a sample."""
        proof, facts = self.model.proof, []
        signs = [
            (direction, entry.substitute({"n": n}).number() or 0) for direction, entry in self.conjugate_directions()
        ]
        positive, negative = [d for d, sign in signs if sign > 0], [d for d, sign in signs if sign < 0]
        for point in self.points:
            proof.apply("curvature", set=point, positive=positive, negative=negative)
            facts.append(proof.apply("normally-hyperbolic" if negative else "attracts", set=point, on_leaf=True))
        return facts

    def critical_in(self, box: Sequence[tuple[Fraction, Fraction]]) -> Fact:
        """The loss of the critical points in a box about a part of S: each lies in S.

        For the variables u that vanish on S, u·∂L/∂u is positive in the box unless u = 0.
        """
        proof, names = self.model.proof, self.names
        region = proof.set("M1", critical=True, box=box)
        small = [name for name in names if Poly.symbol(name) not in (self.z, self.Z)]
        multiples = [(-Poly.symbol(name), proof.loss.derivative(name)) for name in small]
        outward = -Poly.sum(u * slope for u, slope in multiples)
        margin, squares = definite_on_box(outward, small, dict(zip(names, box, strict=True)))
        parts = [Square(margin, Poly.symbol(name)) for name in small]
        proof.nonnegative(-total(parts), squares, multiples=multiples)
        proof.all_vanish(parts)
        zeros = [eq(Poly.symbol(name)) for name in small]
        proof.lemma(eq(self.z * self.Z, self.product), given=[*zeros, *proof.members(region)])
        proof.lemma(eq(proof.loss, self.loss), given=[*zeros, eq(self.z * self.Z, self.product)])
        return proof.apply("level", set=region, value=self.loss)


def length_one() -> Proof:
    """N = 1: on every leaf S is a minimum above the global one, and every start in a box ends in S."""
    model = full_model.FullModel("1,2", N=1)
    proof, family = model.proof, Aligned(model, axis=2)
    proof.claim(family.level, *family.points.values(), *family.classify(Fraction(1)), *model.global_minima())
    box = tuple((centre - reach, centre + reach) for centre, reach in zip(_numbers(NEAR), _numbers(REACH), strict=True))
    level = family.critical_in(box)
    proof.claim(level, proof.orbit(START, radius=RADIUS, digits=1, places=2, ends_in=level))
    return proof


def every_length() -> Proof:
    """The last entry of the Hessian has the sign of 1824n⁴ + 1347n³ + 299n² − 4, with a root between 1/11 and 1/10."""
    model = full_model.FullModel("1,2")
    proof, family = model.proof, Aligned(model, axis=2)
    proof.claim(family.level, *family.points.values(), *model.global_minima())
    proof.claim(proof.lemma(gt(family.loss, model.least_loss)))
    for side, edge in ((ge, Fraction(1, 10)), (le, Fraction(1, 11))):
        with proof.assuming(side(model.n, edge), n=edge):
            proof.claim(*family.classify(edge))
    return proof


def length_twenty() -> Proof:
    """N = 20: S is a saddle, but there are two other kinds of minima that are not global."""
    model = full_model.FullModel("1,2", N=20, kappa=1)
    for number, guess in enumerate(MINIMA_FOR_20, 1):
        point = model.proof.critical_point(f"P{number}", near=guess)
        model.proof.claim(point.enclosed, point.spectrum, model.proof.apply("attracts", set=point.region, on_leaf=True))
    model.proof.claim(*model.global_minima())
    return model.proof


def three_dimensions() -> Proof:
    model = full_model.FullModel("1,2,3", N=1)
    family = Aligned(model, axis=3)
    model.proof.claim(family.level, *family.points.values(), *family.classify(Fraction(1)), *model.global_minima())
    return model.proof


def prove() -> Certificate:
    return certify(length_one(), every_length(), length_twenty(), three_dimensions(), name=NAME)


if __name__ == "__main__":
    run_alone(NAME)
