"""The points and the continua that `critical` lists."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Literal

from ...core.wording import exact
from .enclosure import Enclosure, Enclosures, in_decimals

Kind = Literal["minimum", "saddle", "maximum", "degenerate"]
Row = tuple[str, object]
# With more coordinates, those that are 0 share one row.
MOST_ROWS = 12
ZERO = Enclosure(Fraction(0), Fraction(0))


@dataclass(frozen=True)
class CriticalPoint:
    """The kind is taken on the leaf, or in the whole space if the leaf is `singular` at the point."""

    label: str
    box: Enclosures
    loss: Enclosure
    spectrum: Enclosures
    kind: Kind
    singular: bool = False

    def to_json(self) -> dict[str, object]:
        return {
            "label": self.label,
            "box": in_decimals(self.box),
            "loss": self.loss.decimals(),
            "spectrum": in_decimals(self.spectrum),
            "kind": self.kind,
            "singular": self.singular,
        }

    def lines(self, variables: tuple[str, ...]) -> list[str]:
        rows: list[Row] = list(zip(variables, self.box, strict=True))
        if len(rows) > MOST_ROWS and ZERO in self.box:
            rows = [*(row for row in rows if row[1] != ZERO), ("all others", 0)]
        where = " in the whole space; the leaf is singular there" if self.singular else ""
        return [f"{self.label}: {self.kind}{where}", *_table(rows, self.loss, self.spectrum)]


@dataclass(frozen=True)
class Continuum:
    """A manifold of critical points, described whole. The spectrum holds at all its points, and each end is within
    `slack` of a value that is attained, unless that is None.
    """

    label: str
    dimension: int
    loss: Enclosure
    normally_hyperbolic: bool
    spectrum: Enclosures
    slack: Fraction | None
    meets_scope: bool | None = True  # None if it is not shown to have a point in the box that was searched

    def to_json(self) -> dict[str, object]:
        return {
            "label": self.label,
            "dimension": self.dimension,
            "loss": self.loss.decimals(),
            "normally_hyperbolic": self.normally_hyperbolic,
            "spectrum": in_decimals(self.spectrum),
            "slack": None if self.slack is None else exact(self.slack),
            "meets_scope": self.meets_scope,
        }

    def lines(self) -> list[str]:
        kind = "a normally hyperbolic continuum" if self.normally_hyperbolic else "a continuum"
        ranges = "stay within these ranges, which need not be sharp"
        if self.slack is not None:
            ranges = f"fill these ranges, to within {exact(self.slack)}"
        headline = f"{self.label}: {kind} of dimension {self.dimension}, over which the eigenvalues {ranges}"
        return [headline, *_table([], self.loss, self.spectrum)]


def _table(coordinates: Iterable[Row], loss: Enclosure, spectrum: Enclosures) -> list[str]:
    rows = [*coordinates, ("loss", loss)]
    for number, (value, run) in enumerate(groupby(spectrum)):
        count = len(list(run))
        rows.append(("" if number else "spectrum", f"{value} ({count} times)" if count > 1 else value))
    width = max(len(name) for name, _ in rows)
    return [f"  {name.ljust(width)}  {value}" for name, value in rows]
