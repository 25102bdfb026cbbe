"""The result of `analyze`, rebuilt from the checked facts. An answer that no claim gives is None."""

from ...core.section import Section
from ...dynamics.bounds import Bounded, Converges
from ...dynamics.measure import AlmostAll
from ...dynamics.stability import Attracts
from ...enclosures.minima import NoSpuriousMinimum, SpuriousMinimum
from .formulas import about_system, write_domain, write_formula


def result(section: Section) -> dict[str, object]:
    context, on_leaf = section.context, bool(section.context.leaf)
    converges = any(section.claimed(Converges))
    minima = {fact.region for fact in section.claimed(Attracts) if fact.on_leaf == on_leaf}
    almost_all = any(fact.on_leaf == on_leaf and {*fact.regions} <= minima for fact in section.claimed(AlmostAll))
    spurious = any(fact.on_leaf == on_leaf for fact in section.claimed(SpuriousMinimum))
    all_global = NoSpuriousMinimum(on_leaf) in section.claimed(NoSpuriousMinimum)
    return {
        **({"status": "proved"} if converges else {"status": "undecided", "reason": "convergence was not proved"}),
        **about_system(context),
        "domain": write_domain(context),
        "invariants": {name: write_formula(function, context) for name, function in context.system.invariants.items()},
        "leaf": {name: write_formula(value, context) for name, value in context.leaf.items()},
        "bounded": any(section.claimed(Bounded)) or None,
        "converges": converges or None,
        "almost_all_reach_local_minimum": almost_all or None,
        "spurious_minimum": spurious if spurious or all_global else None,
    }
