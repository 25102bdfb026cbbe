"""What polynomial identities cannot know of a Euclidean space."""

from ..core.atoms import eq, ge, gt, le
from ..core.limits import Refusal, demand
from ..core.poly import Poly
from ..core.reader import as_text
from ..core.step import Clause, Step, rule
from ..core.system import ARROW
from ..dynamics import theorems
from ..dynamics.hessians import Curvature
from ..dynamics.matrices import gram_determinant
from ..dynamics.sets import Manifold
from .space import GREATEST, LEAST, VectorSystem, apply_operator, power_of, scalar_part


def _system(step: Step) -> VectorSystem:
    if not isinstance(step.system, VectorSystem):
        raise Refusal("the rule needs a system in every dimension")
    return step.system


@rule("operator", theorems.SPECTRAL)
def operator(step: Step) -> Clause:
    """For any Y in E: 0 ≤ ⟨Y, Y⟩, and m⟨Y, Y⟩ ≤ ⟨Y, QY⟩ ≤ M⟨Y, Y⟩."""
    system, vector = _system(step), step.witness.take("vector", step.vector)
    demand(not scalar_part(vector), "the operator acts on E alone")
    size, form = system.inner(vector, vector), system.inner(vector, apply_operator(vector))
    bounds = {"norm": ge(size), "lower": ge(form, LEAST * size), "upper": le(form, GREATEST * size)}
    bound = step.witness.take("bound", as_text)
    demand(bound in bounds, "the bound is 'norm', 'lower' or 'upper'")
    return Clause((), (bounds[bound],))


@rule("orthogonal")
def orthogonal(step: Step) -> Clause:
    """A vector that is 0 is orthogonal to every other."""
    system = _system(step)
    vector, other = step.witness.take("vector", step.vector), step.witness.take("other", step.vector)
    return Clause(system.vanishing(vector), (eq(system.inner(vector, other)),))


@rule("complement")
def complement(step: Step) -> Manifold:
    """The points orthogonal to r independent constant vectors form a linear space of codimension r."""
    system, region = _system(step), step.witness.take("set", step.region)
    normals = step.witness.each("normals", step.vector)
    equations = [system.inner(normal, system.position) for normal in normals]
    fixed = {*step.context.constant_symbols, *(ARROW + name for name in system.fixed_basis)}
    demand(all(normal.symbols() <= fixed for normal in normals), "a normal must be constant")
    step.require([], gt(gram_determinant(system, normals)))
    step.require_all(step.context.members(region), map(eq, equations))
    step.require_all([*map(eq, equations)], step.context.members(region))
    return Manifold(region, "linear space", system.dimension - len(normals))


@rule("definite", theorems.SPECTRAL)
def definite(step: Step) -> Curvature:
    """If H is positive on every vector ≠ 0 of E, it has at least dim E positive eigenvalues."""
    system, region = _system(step), step.witness.take("set", step.region)
    direction = power_of(system.names.unknown, 0)
    nonzero = gt(system.inner(direction, direction))
    step.require([*step.context.members(region), nonzero], gt(system.inner(direction, system.hessian(direction))))
    return Curvature(region, system.space_dimension, Poly.of(0))


RULES = (operator, orthogonal, complement, definite)
