"""What `critical` returns, read from the checker's result, and how it prints."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby
from typing import Any, Literal

from ..checker.core.context import Box
from ..checker.core.syntax import write_number
from ..checker.core.wording import listed
from ..prover.certificate import Certificate
from .enclosure import Enclosure, Enclosures, enclosures
from .result import Result

NAMES = {
    "minimum": ("minimum", "minima"),
    "saddle": ("saddle", "saddles"),
    "maximum": ("maximum", "maxima"),
    "degenerate": ("degenerate point", "degenerate points"),
}
ZERO = Enclosure(Fraction(0), Fraction(0))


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


def read_result(certificate: Certificate) -> CriticalResult:
    checked: Any = certificate.verdict.result

    def enclosed(member: dict[str, Any]) -> dict[str, Any]:
        lists = {key: enclosures(member[key]) for key in ("box", "spectrum") if key in member}
        slack = {"slack": member["slack"] and Fraction(member["slack"])} if "slack" in member else {}
        return member | lists | slack | {"loss": enclosures([member["loss"]])[0]}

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
        undecided=tuple(map(enclosures, checked["undecided"])),
        certificate=certificate,
    )
