"""`orbit`: enclose the orbits from a point or a box, up to a time or to their limit."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from ..checker.core.syntax import write_number
from ..checker.core.wording import exact
from ..checker.enclosures.intervals import over
from ..checker.present.results.orbit import limit_name, shortfall
from ..checker.present.terminal import printable
from ..checker.tubes.orbits import Orbit, Request
from ..errors import InputError
from ..files import PathLike
from ..models.load import Settings, load_numeric_problem
from ..models.numbers import exact_number, exact_numbers, shown
from ..models.problem import Problem
from ..prover.certificate import Certificate, certify_sections
from ..prover.orbits.numbers import clipped
from ..prover.orbits.proof import prove_orbit
from ..prover.orbits.track import Track
from ..runtime.workers import Workers
from .enclosure import Enclosure, Enclosures, checked_digits, enclosures
from .flows import check_outputs, check_size, derivation_for
from .result import Result

MOST_DIGITS = 1_000


@dataclass(frozen=True)
class Limit:
    name: str
    box: Enclosures
    loss: Enclosure


@dataclass(frozen=True, kw_only=True)
class OrbitResult(Result):
    variables: tuple[str, ...]
    start: tuple[Fraction, ...]
    radius: Fraction
    until: Fraction | None  # None for the limit
    leaf: Mapping[str, Enclosure]
    bound: Enclosures  # holds the orbits at all the times that were reached
    state: Enclosures | None  # holds them at the time `reached`
    reached: Fraction | None  # None for all time
    limit: Limit | None
    certificate: Certificate = field(repr=False)
    files: tuple[Path, ...] = ()

    def _details(self) -> dict[str, object]:
        return dict(self.certificate.verdict.result or {})

    def _rows(self, box: Enclosures) -> list[str]:
        width = max(map(len, self.variables))
        return [f"  {name:{width}}  {side}" for name, side in zip(self.variables, box, strict=True)]

    def __str__(self) -> str:
        start = f"({', '.join(map(exact, self.start))})"
        subject = (
            f"every orbit from within {exact(self.radius)} of {start}" if self.radius else f"the orbit from {start}"
        )
        lines = [f"PROVED, for {subject}:"]
        if self.status != "proved":
            lines = [f"UNDECIDED: {self.reason}.", f"This much is proved, for {subject}:"]
        lines += (f"Leaf: {name} {side}" for name, side in self.leaf.items())
        time = "" if self.reached is None else _time(self.reached)
        if self.limit is not None:
            lines += [f"It converges to {self.limit.name}, in", *self._rows(self.limit.box)]
            lines.append(f"  with the loss {self.limit.loss}")
        else:
            lines += [f"At time {time} it is in", *self._rows(self.state or ())]
        lines += [f"{f'Until time {time}' if time else 'For all time'} it stays in", *self._rows(self.bound)]
        return "\n".join([*lines, *(f"Wrote {printable(str(path))}" for path in self.files)])


def _time(time: Fraction) -> str:
    text = exact(time)
    return text if len(text) <= 40 else write_number(time)


def _request(problem: Problem, start: object, radius: object, until: object, digits: object) -> Request:
    variables, centre = problem.system.variables, exact_numbers(start, "the start")
    if len(centre) != len(variables):
        count = f"{len(variables)} number{'s' * (len(variables) > 1)}"
        raise InputError(f"the start needs {count}, for {', '.join(variables)}, and has {len(centre)}")
    half_width = exact_number(radius, "the radius")
    if half_width < 0:
        raise InputError(f"the radius may not be negative: {shown(radius)}")
    for_ever = until is None or str(until).strip().lower() in ("inf", "+inf", "infinity", "oo", "∞")
    time = None if for_ever else exact_number(until, "the time")
    if time is not None and time < 0:
        raise InputError(f"the time may not be negative: {shown(until)}")
    values = over(variables, tuple((value, value) for value in centre))
    for name, level in problem.leaf.items():
        value = values(problem.system.invariants[name])[0]
        if value != level.number():
            raise InputError(f"the start fixes the leaf, and has {name} = {exact(value)}; leave out --set {name}")
    request = Request(centre, half_width, time, checked_digits(digits, MOST_DIGITS))
    if half_width:
        check_size(request.box)
    return request


def orbit(
    system: object,
    start: object,
    *,
    set: Settings | None = None,
    radius: object = 0,
    until: object = None,
    digits: int = 12,
    plot: PathLike | None = None,
    out: PathLike | None = None,
    time_limit: float | None = None,
) -> OrbitResult:
    """Enclose the orbits that start within `radius` of `start` in each coordinate, until a time or for ever.

    If the status is "undecided", the result and its certificate hold up to the time `reached`.
    """
    check_outputs(out, plot)
    with Workers(time_limit=time_limit) as clock:
        problem = load_numeric_problem(system, set)
        request = _request(problem, start, radius, until, digits)

        def expired(track: Track) -> bool:
            if len(track.pieces) % 16 == 1:
                share = float(track.time / request.until) if request.until else 0
                clock.progress(f"following the orbit, at time {clipped(track.time, 10**99):.4g}", share, 1)
            return clock.stopped is not None

        derivation = derivation_for(problem, to_limits=request.until is None)
        derivation.claim(prove_orbit(derivation, request, expired))
        certificate = certify_sections([derivation.section()], result="orbit")
    (section,) = certificate.verdict.sections
    files = [] if out is None else [certificate.save(out)]
    if plot is not None:
        from ..reporting.figure_files import save_figure
        from ..reporting.orbit_figure import orbit_figure

        files.append(save_figure(orbit_figure(section), plot))
    (fact,) = section.claimed(Orbit)
    reason = shortfall(fact)
    return OrbitResult(
        status="undecided" if reason else "proved",
        reason=reason,
        variables=section.context.system.variables,
        start=fact.request.centre,
        radius=fact.request.radius,
        until=fact.request.until,
        leaf=dict(zip(section.context.system.invariants, enclosures(fact.leaves), strict=True)),
        bound=enclosures(fact.bound),
        state=None if fact.state is None else enclosures(fact.state),
        reached=fact.time,
        limit=Limit(limit_name(fact.limit), enclosures(fact.limit.box), Enclosure(*fact.limit.loss))
        if fact.limit
        else None,
        certificate=certificate,
        files=tuple(files),
    )
