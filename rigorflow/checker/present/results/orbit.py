"""The result of `orbit`, from the checked facts."""

from fractions import Fraction

from ...core.context import Box
from ...core.limits import demand
from ...core.section import Section
from ...core.syntax import write_number
from ...core.wording import decimal
from ...enclosures.intervals import enclosure
from ...tubes.goals import result_name
from ...tubes.orbits import STOPS, Limit, Orbit
from .formulas import about_system


def _written(box: Box) -> list[list[str]]:
    return [enclosure(side) for side in box]


def limit_name(limit: Limit) -> str:
    """The set's label; else M1 for a minimum, O for the origin, and C1 for another critical point."""
    if limit.region is not None:
        return result_name(limit.region)
    return "M1" if limit.minimum else "C1" if any(end for side in limit.box for end in side) else "O"


def shortfall(orbit: Orbit) -> str | None:
    """Why the fact is less than was asked for, if it is."""
    if orbit.stopped is not None:
        time = orbit.time or Fraction(0)
        places = 12 + max(0, time.denominator.bit_length() - time.numerator.bit_length()) // 4
        return f"the search stopped at time {decimal(time, places, upward=False)}: {STOPS[orbit.stopped]}"
    sides = (*orbit.limit.box, orbit.limit.loss) if orbit.limit else orbit.state or ()
    unit = 10**orbit.request.digits
    if orbit.request.radius or all((b - a) * unit <= max(1, min(abs(a), abs(b))) for a, b in sides):
        return None
    return "the enclosures are wider than was asked; ask for fewer digits"


def result(section: Section) -> dict[str, object]:
    orbits = list(section.claimed(Orbit))
    demand(len(orbits) == 1, "the result of orbit rests on exactly one claim about orbits")
    orbit, request, reason = orbits[0], orbits[0].request, shortfall(orbits[0])
    details: dict[str, object] = {
        "from": [write_number(value) for value in request.centre],
        "radius": write_number(request.radius),
        "until": "inf" if request.until is None else write_number(request.until),
        "leaf": dict(zip(section.context.system.invariants, _written(orbit.leaves), strict=True)),
        "bound": _written(orbit.bound),
    }
    if orbit.limit is not None:
        limit = orbit.limit
        details["limit"] = {"name": limit_name(limit), "box": _written(limit.box), "loss": enclosure(limit.loss)}
    else:
        details["state"] = _written(orbit.state or ())
    if reason:
        details["reached"] = "inf" if orbit.time is None else write_number(orbit.time)
    status = {"status": "undecided", "reason": reason} if reason else {"status": "proved"}
    return {**status, **about_system(section.context), **details}
