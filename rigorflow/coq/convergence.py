"""Why orbits converge. Coq has no theorem of Łojasiewicz, so it looks for a list of finitely many critical points."""

from ..checker.core.context import Region
from ..checker.core.step import Fact
from ..checker.dynamics import sets
from ..checker.dynamics.bounds import Bounded, Converges
from ..checker.dynamics.sets import CriticalList, Point
from .flow import Use
from .terms import conjunction

LOJASIEWICZ = "lojasiewicz"


def _point(use: Use[Fact], region: Region) -> Use[Point] | None:
    """A step that shows the set to be one point; if there is a choice, one that Coq proves."""
    return min(use.anywhere(Point, region=region), key=lambda point: point.step.rule is not sets.point, default=None)


def _by_counting(use: Use[Fact], convergence: Use[Converges], listed: Use[CriticalList]) -> str | None:
    """A proof that the orbits of the list's space converge, if each listed set is known to be finite."""
    points = [point for region in listed.fact.regions if (point := _point(use, region))]
    if len(points) < len(listed.fact.regions):
        return None
    few = [
        f"(point_sparse {use.cite(point)})" if point.fact.position is None else f"(position_sparse {use.cite(point)})"
        for point in points
    ]
    bound, kept = use.cite(convergence.premise(Bounded)), use.setting.space_is_kept(listed.fact.on_leaf)
    return f"(converges_to_few loss_is_smooth {bound} {kept} {use.cite(listed)} {conjunction(few)})"


def _by_hypothesis(use: Use[Fact], convergence: Use[Converges]) -> str:
    section = use.flow.section
    if LOJASIEWICZ not in section.needs:
        section.assume(LOJASIEWICZ, "", [], f"bounded_orbits_converge {use.setting.dimension} G")
    return f"(converges_rule loss_is_smooth {use.cite(convergence.premise(Bounded))} {LOJASIEWICZ})"


def converges_in(use: Use[Fact], listed: Use[CriticalList]) -> str:
    """A proof of convergence in the space of a list, for a step that cites both."""
    convergence = use.premise(Converges)
    if counted := _by_counting(use, convergence, listed):
        return counted
    # A theorem for every leaf comes only after the leaf's parameters are set free, too late to be cited here.
    late = convergence.index in use.flow.on_every_leaf
    whole = _by_hypothesis(use, convergence) if late else use.cite(convergence)
    return f"(converges_within {use.setting.space(listed.fact.on_leaf)} {whole})"


def converges(use: Use[Converges]) -> str | None:
    flow, setting = use.flow, use.setting
    lists = (listed for listed in use.anywhere(CriticalList, box=None) if listed.step.rule is sets.critical_list)
    for listed in sorted(lists, key=lambda listed: listed.fact.on_leaf):
        if term := _by_counting(use, use, listed):
            if not listed.fact.on_leaf:
                return term
            title = f"{use.title}_on_the_leaf"
            flow.prove(title, use.step.case, f"converges {setting.dimension} L G leaf", term)
            if flow.free_leaf and not use.step.case and not flow.section.needs[title]:
                values = " ".join(f"({setting.invariants[key]} start)" for key in flow.free_leaf.values())
                inside = conjunction(["eq_refl" for _ in flow.free_leaf])
                flow.on_every_leaf[use.index] = f"(fun start _ => {title} {values} start {inside})"
                return None
            break
    return _by_hypothesis(use, use)
