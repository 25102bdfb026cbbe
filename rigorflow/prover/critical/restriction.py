"""From a list of all critical points to the list of those in a box."""

from ...checker.core.context import Box
from ...checker.dynamics.sets import CriticalList
from ...checker.enclosures.intervals import apart, within
from ...checker.enclosures.lists import fails_on_box
from ...checker.enclosures.points import Located
from ..derivation import Derivation
from .numbers import written_box
from .points import known


def restrict(derivation: Derivation, box: Box) -> bool:
    """Make the claims those for the box. False, with no claim changed, if a point is too near its edge to tell.

    A continuum stays unless it is shown to miss the box.
    """
    claimed = {index: derivation.entries[index].fact for index in derivation.claims}
    whole = next((fact for fact in claimed.values() if isinstance(fact, CriticalList)), None)
    if whole is None:
        return False
    kept = []
    for region in whole.regions:
        located = known(derivation, Located, region)
        if located and not (within(located.box, box) or apart(located.box, box)):
            return False
        if within(located.box, box) if located else not fails_on_box(derivation.context, region, box):
            kept.append(region)
    listed = derivation.apply("enclosures.restrict", {"on_leaf": whole.on_leaf, "box": written_box(box), "sets": kept})
    derivation.claims = [index for index, fact in claimed.items() if getattr(fact, "region", None) in kept]
    derivation.claim(listed)
    return True
