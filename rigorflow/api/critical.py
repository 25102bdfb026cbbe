"""`critical`: enclose all critical points and their Hessian spectra."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from itertools import groupby
from typing import Any, Literal, NamedTuple

from ..checker.core.context import Box
from ..checker.core.results import write_formula
from ..checker.core.syntax import write_number
from ..checker.core.wording import listed
from ..errors import InputError, Undecided
from ..files import PathLike, check_writable
from ..models.invariants import find_invariants, with_invariants
from ..models.load import Settings, load_numeric_problem
from ..models.numbers import exact_numbers, shown
from ..models.problem import Problem
from ..prover.certificate import Certificate
from ..prover.critical.restriction import restrict
from ..prover.critical.room import certify_with_room
from ..prover.critical.search import search
from ..prover.derivation import Derivation
from ..prover.parallel import Workers
from .result import Result

MOST_DIGITS = 5_000
NAMES = {
    "minimum": ("minimum", "minima"),
    "saddle": ("saddle", "saddles"),
    "maximum": ("maximum", "maxima"),
    "degenerate": ("degenerate point", "degenerate points"),
}


class Enclosure(NamedTuple):
    """A closed interval. `value in enclosure` compares exactly."""

    low: Decimal
    high: Decimal

    def __contains__(self, value: Any) -> bool:
        return Fraction(self.low) <= Fraction(value) <= Fraction(self.high)

    def __str__(self) -> str:
        return (f"{self.low:f}" if self.low == self.high else f"[{self.low:f}, {self.high:f}]").replace("-", "−")


Enclosures = tuple[Enclosure, ...]
ZERO = Enclosure(Decimal(0), Decimal(0))


def _enclosures(sides: Iterable[Iterable[str]]) -> Enclosures:
    return tuple(Enclosure(*map(Decimal, side)) for side in sides)


def _rows(rows: Iterable[tuple[str, object]]) -> list[str]:
    table = list(rows)
    width = max(len(name) for name, _ in table)
    return [f"  {name.ljust(width)}  {value}" for name, value in table]


def _spectrum_rows(spectrum: Enclosures) -> list[tuple[str, object]]:
    counted = [(value, len(list(run))) for value, run in groupby(spectrum)]
    lines = [f"{value} ({count} times)" if count > 1 else str(value) for value, count in counted]
    return [("" if number else "spectrum", line) for number, line in enumerate(lines)]


@dataclass(frozen=True)
class CriticalPoint:
    label: str
    box: Enclosures
    loss: Enclosure
    spectrum: Enclosures
    kind: Literal["minimum", "saddle", "maximum", "degenerate"]

    def lines(self, variables: tuple[str, ...]) -> list[str]:
        rows: list[tuple[str, object]] = list(zip(variables, self.box, strict=True))
        if len(rows) > 12 and ZERO in self.box:
            rows = [*(row for row in rows if row[1] != ZERO), ("all others", 0)]
        return [f"{self.label}: {self.kind}", *_rows([*rows, ("loss", self.loss), *_spectrum_rows(self.spectrum)])]


@dataclass(frozen=True)
class Continuum:
    """A manifold of critical points. The spectrum holds at all its points, and each end is within `slack` of a
    value that is attained, unless that is None.
    """

    label: str
    dimension: int
    loss: Enclosure
    normally_hyperbolic: bool
    spectrum: Enclosures
    slack: Fraction | None

    def lines(self) -> list[str]:
        kind = "a normally hyperbolic continuum" if self.normally_hyperbolic else "a continuum"
        ranges = "fill these ranges" if self.slack is not None else "stay within these ranges, which are not sharp"
        headline = f"{self.label}: {kind} of dimension {self.dimension}, over which the eigenvalues {ranges}"
        return [headline, *_rows([("loss", self.loss), *_spectrum_rows(self.spectrum)])]


@dataclass(frozen=True, kw_only=True)
class CriticalResult(Result):
    """`within` is the box that was searched, or None for the whole leaf or space."""

    variables: tuple[str, ...]
    loss: str
    leaf: Mapping[str, str]
    within: Box | None = None
    complete: bool = False
    points: tuple[CriticalPoint, ...] = ()
    continua: tuple[Continuum, ...] = ()
    undecided: tuple[Enclosures, ...] = ()
    certificate: Certificate | None = field(default=None, repr=False)

    def _details(self) -> dict[str, object]:
        if self.certificate is not None:
            checked = self.certificate.verdict.result or {}
            return {key: value for key, value in checked.items() if key not in ("status", "reason")}
        about = {"variables": list(self.variables), "loss": self.loss, "leaf": dict(self.leaf), "within": None}
        return about | {"complete": False, "points": [], "continua": [], "undecided": []}

    def _space(self) -> str:
        levels = listed(f"{name} = {value}" for name, value in self.leaf.items())
        space = f"on the leaf {levels}" if self.leaf else "in the whole space"
        if self.within is not None:
            sides = [f"[{write_number(low)}, {write_number(high)}]" for low, high in self.within]
            same = len(set(sides)) == 1 < len(sides)
            box = f"where each coordinate is in {sides[0]}" if same else f"in {' × '.join(sides)}"
            space = f"{space}, {box}" if self.leaf else box
        return space.replace("-", "−")

    def _census(self) -> str:
        kinds: list[str] = [point.kind for point in self.points]
        counts = [(kinds.count(kind), names) for kind, names in NAMES.items()]
        counts.append((len(self.continua), ("continuum", "continua")))
        return listed(f"{count} {names[count > 1]}" for count, names in counts if count)

    def __str__(self) -> str:
        found = bool(self.points or self.continua)
        if not self.complete:
            lines = [f"UNDECIDED: {self.reason}."]
            lines += [f"Proved {self._space()}: {self._census()}. There may be more."] * found
        elif found:
            lines = [f"PROVED: the critical points {self._space()} are exactly these: {self._census()}."]
        else:
            lines = [f"PROVED: there is no critical point {self._space()}."]
        lines += ["Each spectrum is that of the Hessian +∂²L in the whole space; the flow's Jacobian is −∂²L."] * found
        for part in (*(point.lines(self.variables) for point in self.points), *(c.lines() for c in self.continua)):
            lines += ["", *part]
        if self.continua and self.within is not None:
            lines += ["", "A continuum is described whole, however much or little of it lies in the box."]
        if self.undecided:
            lines += ["", f"Any other critical point {self._space()} has ({', '.join(self.variables)}) in one of:"]
            lines += ("  " + " × ".join(map(str, box)) for box in self.undecided)
        return "\n".join(lines)


def _read_result(certificate: Certificate) -> CriticalResult:
    checked: Any = certificate.verdict.result

    def enclosed(member: dict[str, Any]) -> dict[str, Any]:
        lists = {key: _enclosures(member[key]) for key in ("box", "spectrum") if key in member}
        slack = {"slack": member["slack"] and Fraction(member["slack"])} if "slack" in member else {}
        return member | lists | slack | {"loss": _enclosures([member["loss"]])[0]}

    return CriticalResult(
        status=checked["status"],
        reason=checked.get("reason"),
        variables=tuple(checked["variables"]),
        loss=checked["loss"],
        leaf=checked["leaf"],
        within=checked["within"] and tuple((Fraction(low), Fraction(high)) for low, high in checked["within"]),
        complete=checked["complete"],
        points=tuple(CriticalPoint(**enclosed(point)) for point in checked["points"]),
        continua=tuple(Continuum(**enclosed(continuum)) for continuum in checked["continua"]),
        undecided=tuple(map(_enclosures, checked["undecided"])),
        certificate=certificate,
    )


def _read_box(box: object, size: int) -> Box:
    """`LO,HI` for every coordinate, or one such pair for each: parted by semicolons, or in a sequence."""
    members = box.split(";") if isinstance(box, str) else list(box) if isinstance(box, Iterable) else [box]
    pairs = all("," in member if isinstance(member, str) else isinstance(member, Iterable) for member in members)
    sides = [exact_numbers(side, "the box") for side in (members if pairs else [members])]
    if len(sides) not in (1, size) or any(len(side) != 2 for side in sides):
        raise InputError(f"the box must be LO,HI, or one such pair for each of the {size} variables, not {shown(box)}")
    if any(low >= high for low, high in sides):
        raise InputError(f"in the box, LO must be less than HI: {shown(box)}")
    return tuple((low, high) for low, high in sides) * (size // len(sides))


def _by_structure(problem: Problem, digits: int, workers: Workers) -> tuple[Derivation, str | None] | None:
    """The claims for a whole leaf, and why they are not complete; None if the loss has no structure to use."""
    if problem.model is not None and problem.model["name"] != "icl-full":
        from ..proofs import critical_points

        with workers.all_or_nothing():
            return critical_points.on_leaf(problem, digits), None
    if not problem.leaf:
        return None
    from ..prover.elimination import critical as elimination

    if not elimination.applies(problem):
        return None
    derivation = Derivation(problem)
    reason = elimination.search(derivation, digits, workers=workers).reason
    # For a user's loss, the structure may be too weak a guide, and the general search may yet succeed.
    return (derivation, reason) if problem.model is not None or reason is None or workers.stopped else None


def _derive(problem: Problem, box: Box | None, digits: int, workers: Workers) -> tuple[Derivation, str | None]:
    structured = _by_structure(problem, digits, workers)
    if structured is not None and (box is None or restrict(structured[0], box)):
        return structured
    derivation = Derivation(with_invariants(problem, {} if problem.model else find_invariants(problem)))
    search(derivation, digits, box=box, workers=workers)
    return derivation, workers.stopped


def critical(
    system: object,
    *,
    set: Settings | None = None,
    box: object = None,
    digits: int = 12,
    out: PathLike | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> CriticalResult:
    """Every critical point, on the leaf that `set` names and in the box if one is given, with its Hessian's spectrum.

    If the list is not shown to be complete, the status is "undecided", and the result holds what was proved.
    """
    if isinstance(digits, bool) or not isinstance(digits, int) or not 1 <= digits <= MOST_DIGITS:
        raise InputError(f"digits must be a whole number from 1 to {MOST_DIGITS}, not {shown(digits)}")
    if out is not None:
        check_writable(out)
    workers = Workers(jobs, scheduler, time_limit)
    problem = load_numeric_problem(system, set)
    if problem.model is not None and not problem.leaf:
        raise InputError("this system has the invariant kappa, so critical needs a leaf: add --set kappa=VALUE")
    scope = None if box is None else _read_box(box, len(problem.system.variables))
    try:
        with workers:
            derivation, cause = _derive(problem, scope, digits, workers)
            if not derivation.claims:
                raise Undecided(cause)
            certificate = certify_with_room(derivation.section(), "critical", workers.mapper)
    except Undecided as failure:
        return CriticalResult(
            status="undecided",
            reason=str(failure),
            variables=problem.system.variables,
            loss=write_formula(problem.system.loss, Derivation(problem).context),
            leaf={name: write_number(value.number() or 0) for name, value in problem.leaf.items()},
        )
    if out is not None:
        certificate.save(out)
    result = _read_result(certificate)
    return result if result.complete or not cause else replace(result, reason=f"{cause}; {result.reason}")
