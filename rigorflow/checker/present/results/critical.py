"""The output of `critical`, rebuilt from the checked facts."""

from fractions import Fraction
from itertools import combinations
from typing import TypeVar, cast

from ...core.context import Box, Context, Region
from ...core.limits import Refusal, demand
from ...core.section import Section
from ...core.step import Fact
from ...core.syntax import write_number, write_poly
from ...core.wording import exact
from ...dynamics.sets import Critical, CriticalList, Level, Manifold, Regular
from ...dynamics.stability import NormallyHyperbolic
from ...enclosures.continua import SpectralRange
from ...enclosures.intervals import ZERO, apart, enclosure, is_point, within
from ...enclosures.lists import PartialList
from ...enclosures.matrices import is_positive_definite
from ...enclosures.points import Enclosed, Located, leaf_gram, lies_in_leaf
from ...enclosures.spectra import Spectrum
from .formulas import about_system

F = TypeVar("F", bound=Fact)


class _Facts:
    """The last fact of each kind about each set, among those that hold on the whole domain."""

    def __init__(self, section: Section) -> None:
        facts = (step.fact for step in section.steps if not step.case)
        self._facts = {(type(fact), getattr(fact, "region", None)): fact for fact in facts}

    def has(self, kind: type[Fact], region: Region) -> bool:
        return (kind, region) in self._facts

    def get(self, kind: type[F], region: Region) -> F:
        if not self.has(kind, region):
            raise Refusal(f"the result needs a fact of the kind {kind.__name__} about {region.label}")
        return cast(F, self._facts[kind, region])


def _kind(spectrum: Spectrum, normals: int) -> str:
    """The kind within a space that has so many normals, each of which gives the Hessian a zero."""
    dimension = len(spectrum.intervals) - normals
    if spectrum.positive and spectrum.negative:
        return "saddle"
    if dimension in (spectrum.positive, spectrum.negative):
        return "minimum" if spectrum.positive == dimension else "maximum"
    demand(spectrum.intervals.count(ZERO) > normals, f"the spectrum of {spectrum.region.label} does not show its kind")
    return "degenerate"


def _point(context: Context, facts: _Facts, enclosed: Enclosed, scope: Box | None) -> dict[str, object]:
    region = enclosed.region
    facts.get(Critical, region)
    box, spectrum, regular = facts.get(Located, region).box, facts.get(Spectrum, region), facts.has(Regular, region)
    demand(scope is None or within(box, scope), f"{region.label} is not shown to lie in the box")
    if context.leaf and not regular:
        singular = is_point(box) and lies_in_leaf(context, box) and not is_positive_definite(leaf_gram(context, box))
        demand(singular, f"{region.label} is shown to be neither a regular nor a singular point of the leaf")
    return {
        "label": region.label,
        "box": list(map(enclosure, enclosed.box)),
        "loss": enclosure(enclosed.loss),
        "spectrum": list(map(enclosure, spectrum.intervals)),
        "kind": _kind(spectrum, len(context.leaf) * regular),
    }


def _continuum(context: Context, facts: _Facts, spectrum: SpectralRange | Spectrum) -> dict[str, object]:
    region = spectrum.region
    manifold, loss = facts.get(NormallyHyperbolic, region), facts.get(Level, region).value.number()
    demand(manifold.on_leaf == bool(context.leaf), f"{region.label} is not shown normally hyperbolic in this space")
    if loss is None:
        raise Refusal(f"the loss on {region.label} is not a number")
    return {
        "label": region.label,
        "dimension": int(manifold.dimension.number() or 0),
        "loss": enclosure((loss, loss)),
        "normally_hyperbolic": True,
        "spectrum": list(map(enclosure, spectrum.intervals)),
        "slack": exact(spectrum.slack) if isinstance(spectrum, SpectralRange) else None,
    }


def _reason(context: Context, found: PartialList | None) -> str:
    parts = ["no list of critical points was shown to be complete"] if found is None else []
    if found is not None and found.unbounded:
        parts.append("no bound on the critical points was found, so only a box was searched: choose one with --box")
    if found is not None and found.undecided:
        boxes = "1 box is" if len(found.undecided) == 1 else f"{len(found.undecided)} boxes are"
        parts.append(f"{boxes} undecided, as happens at a degenerate critical point or a continuum of them")
    free = {name: poly for name, poly in context.system.invariants.items() if name not in context.leaf}
    if free:
        invariants = ", ".join(f"{name} = {write_poly(poly)}" for name, poly in free.items())
        options = " ".join(f"--set {name}=VALUE" for name in free)
        parts.append(f"the flow keeps {invariants} invariant, so pick a leaf with {options}")
    elif found is not None and found.undecided:
        parts.append("if there is neither, try a smaller box, or a longer --time-limit, which also allows more cells")
    return "; ".join(parts)


def result(section: Section) -> dict[str, object]:
    context, facts = section.context, _Facts(section)
    demand(not context.parameters, "the result of critical needs a section without parameters")
    lists: list[CriticalList | PartialList] = [*section.claimed(CriticalList), *section.claimed(PartialList)]
    demand(
        len(lists) <= 1 and all(one.on_leaf == bool(context.leaf) for one in lists), "expected one list, of the leaf"
    )
    found = lists[0] if lists else None
    points = list(section.claimed(Enclosed))
    spectra: list[SpectralRange | Spectrum] = [*section.claimed(SpectralRange), *section.claimed(Spectrum)]
    continua = [spectrum for spectrum in spectra if facts.has(Manifold, spectrum.region)]
    regions = [*(point.region for point in points), *(continuum.region for continuum in continua)]
    demand(len(set(regions)) == len(regions), "a set is described twice")
    if found is not None:
        demand(set(regions) == set(found.regions), "the sets that are described are not those of the list")
    else:
        boxes = [facts.get(Located, point.region).box for point in points]
        demand(all(apart(*pair) for pair in combinations(boxes, 2)), "two of the points are not shown to differ")
    scope, partial = found.box if found else None, found if isinstance(found, PartialList) else None
    complete = isinstance(found, CriticalList)
    return {
        **({"status": "proved"} if complete else {"status": "undecided", "reason": _reason(context, partial)}),
        **about_system(context),
        "leaf": {name: write_number(value.number() or Fraction(0)) for name, value in context.leaf.items()},
        "within": scope and [list(map(write_number, side)) for side in scope],
        "complete": complete,
        "points": [_point(context, facts, point, scope) for point in points],
        "continua": [_continuum(context, facts, continuum) for continuum in continua],
        "undecided": [list(map(enclosure, box)) for box in (partial.undecided if partial else ())],
    }
