"""Coordinates in which the faces of a loss are plain to see."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ...checker.core.poly import Poly, monomial_degree
from ...exact.factoring import factorise
from ...exact.linear import independent, relations
from ...models.problem import Problem

MOST_TERMS = 2_000


@dataclass(frozen=True)
class Frame:
    """A linear change of coordinates. The new ones bear the names of the old."""

    to_new: dict[str, Poly] = field(default_factory=dict)  # each old coordinate, in the new ones
    to_old: dict[str, Poly] = field(default_factory=dict)


def frames(problem: Problem) -> Iterator[Frame]:
    """The given coordinates; then, if they differ, those in which the linear factors of L's top form are coordinates.

    L grows slowly where such a factor vanishes. On an axis that is seen exactly, from the monomials alone.
    """
    yield Frame()
    loss, names = problem.system.loss, problem.system.variables
    degree = loss.degree()
    if degree < 2 or len(loss.terms) > MOST_TERMS or not loss.symbols() <= {*names}:
        return
    top = Poly({monomial: value for monomial, value in loss.terms.items() if monomial_degree(monomial) == degree})
    axes = [Poly.symbol(name) for name in names]
    forms = [*(factor for factor, _ in factorise(top)[1] if factor.degree() == 1), *axes]
    forms = [forms[index] for index in independent(forms)]
    if {*forms} != {*axes}:
        weights = relations([*forms, *axes])
        old = [
            -Poly.sum(new * weights[i].get(len(axes) + j, 0) for i, new in enumerate(axes)) for j in range(len(axes))
        ]
        yield Frame(dict(zip(names, old, strict=True)), dict(zip(names, forms, strict=True)))
