"""`basins`: certify the limit for each cell of a plane of starts."""

import os
import sys
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from multiprocessing import current_process
from pathlib import Path

from ..checker.core.context import Box
from ..checker.core.wording import Wording, decimal, listed, plain
from ..checker.present.results.basins import shortfall
from ..checker.present.terminal import printable
from ..checker.tubes.basins import Basins
from ..errors import InputError
from ..files import PathLike
from ..models.load import Settings, load_numeric_problem
from ..models.names import normal_name
from ..models.numbers import exact_number, shown
from ..prover.basins.search import prove_basins
from ..prover.certificate import Certificate, certify_sections
from ..runtime.workers import Workers
from .flows import check_outputs, check_size, derivation_for
from .result import Result

DEFAULT_DEPTH = 7
MOST_DEPTH = 30
MOST_DEFAULT_JOBS = 8


@dataclass(frozen=True)
class Cell:
    box: Box  # in the plane's two coordinates
    limit: str | None


@dataclass(frozen=True, kw_only=True)
class BasinsResult(Result):
    variables: tuple[str, ...]
    plane: tuple[str, str]
    decided: Fraction  # the share of the area
    shares: Mapping[str, Fraction]  # for each limit
    cells: tuple[Cell, ...] = field(repr=False)
    certificate: Certificate = field(repr=False)
    files: tuple[Path, ...] = ()

    def _details(self) -> dict[str, object]:
        return dict(self.certificate.verdict.result or {})

    def __str__(self) -> str:
        context = self.certificate.verdict.sections[0].context
        count = sum(cell.limit is not None for cell in self.cells)
        lines = [f"UNDECIDED: {self.reason}."] if self.reason else []
        if count:
            opening = "This much is proved" if self.reason else "PROVED"
            lines.append(
                f"{opening}: the limit for {_percent(self.decided)} of the area, in {count} cell{'s' * (count > 1)}."
            )
            rows = {name: _percent(share) for name, share in self.shares.items()}
            rows["undecided"] = _percent(1 - self.decided, upward=True)
            lines += (f"  {name:{max(map(len, rows))}}  {share:>7}" for name, share in rows.items())
            regions = [context.regions[name] for name in self.shares]
            lines += (plain(Wording(context).region(region)) for region in regions if region.box is not None)
        return "\n".join([*lines, *(f"Wrote {printable(str(path))}" for path in self.files)])


def _percent(share: Fraction, upward: bool = False) -> str:
    return f"{decimal(100 * share, 2, upward)}%"


def _assignments(given: object, option: str, example: str) -> list[tuple[str, object]]:
    if isinstance(given, Mapping):
        return [(normal_name(name), value) for name, value in given.items()]
    parts = [part.partition("=") for part in given.split(",")] if isinstance(given, str) else []
    if not parts or not all(name.strip() and value.strip() for name, _, value in parts):
        raise InputError(f"{option} must look like {example}, not {shown(given)}")
    return [(normal_name(name.strip()), value) for name, _, value in parts]


def _side(name: str, given: object) -> tuple[Fraction, Fraction]:
    ends = given.split(":") if isinstance(given, str) else list(given) if isinstance(given, Iterable) else []
    if len(ends) != 2:
        raise InputError(f"the range of {name} must be LO:HI, not {shown(given)}")
    low, high = (exact_number(end, f"each end of the range of {name}") for end in ends)
    if low >= high:
        raise InputError(f"the range of {name} must run from a lower number to a higher one, not {shown(given)}")
    return low, high


def _rectangle(variables: tuple[str, ...], plane: object, at: object) -> tuple[Box, tuple[int, int]]:
    if len(variables) < 2:
        raise InputError("a plane needs two variables, and this system has one; use orbit with a radius")
    ranges = _assignments(plane, "the plane", "x=-1:1,y=0:2")
    fixed = [] if at is None or at == "" else _assignments(at, "--at", "z=0,w=1/2")
    names = [name for name, _ in ranges + fixed]
    for name in names:
        if name not in variables:
            raise InputError(f"{shown(name)} is not a variable; the variables are {', '.join(variables)}")
        if names.count(name) > 1:
            raise InputError(f"{name} is given twice")
    if len(ranges) != 2:
        raise InputError(f"the plane needs exactly two variables, and has {len(ranges)}")
    if missing := [name for name in variables if name not in names]:
        raise InputError(f"--at needs a value for {listed(missing)}")
    sides = {name: _side(name, given) for name, given in ranges}
    for name, given in fixed:
        value = exact_number(given, name)
        sides[name] = value, value
    return tuple(sides[name] for name in variables), (variables.index(names[0]), variables.index(names[1]))


def _default_jobs() -> int:
    """One for each core, where workers can be forked; elsewhere they would run the caller's script again."""
    forkable = sys.platform == "linux" and threading.active_count() == 1 and not current_process().daemon
    return min(len(os.sched_getaffinity(0)), MOST_DEFAULT_JOBS) if forkable else 1


def basins(
    system: object,
    *,
    plane: object,
    at: object = None,
    set: Settings | None = None,
    depth: int | None = None,
    plot: PathLike | None = None,
    out: PathLike | None = None,
    time_limit: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> BasinsResult:
    """Cut a rectangle of starts into cells, and prove for as many as possible to which attractor they lead.

    `plane` is "x=-1:1,y=0:2" or {"x": (-1, 1), "y": (0, 2)}, and `at` gives each other variable its value.
    """
    check_outputs(out, plot)
    depth = DEFAULT_DEPTH if depth is None else depth
    if isinstance(depth, bool) or not isinstance(depth, int) or not 0 <= depth <= MOST_DEPTH:
        raise InputError(f"the depth must be a whole number from 0 to {MOST_DEPTH}, not {shown(depth)}")
    workers = Workers(_default_jobs() if jobs is None and scheduler is None else jobs, scheduler, time_limit)
    problem = load_numeric_problem(system, set)
    if problem.leaf:
        raise InputError(f"each start fixes its own leaf; leave out --set {next(iter(problem.leaf))}")
    variables = problem.system.variables
    box, axes = _rectangle(variables, plane, at)
    check_size(box)
    with workers:
        derivation = derivation_for(problem, to_limits=True)
        prove_basins(derivation, box, axes, depth, workers)
        certificate = certify_sections([derivation.section()], result="basins", mapper=workers.mapper)
    (section,) = certificate.verdict.sections
    files = [] if out is None else [certificate.save(out)]
    if plot is not None:
        from ..reporting.basin_figure import basin_figure
        from ..reporting.figure_files import save_figure

        files.append(save_figure(basin_figure(section), plot))
    (fact,) = section.claimed(Basins)
    reason, shares = shortfall(fact), {region.label: share for region, share in fact.shares}
    return BasinsResult(
        status="undecided" if reason else "proved",
        reason=reason,
        variables=variables,
        plane=(variables[fact.plane[0]], variables[fact.plane[1]]),
        decided=sum(shares.values(), Fraction(0)),
        shares=shares,
        cells=tuple(Cell(sides, region.label if region else None) for sides, region in fact.cells),
        certificate=certificate,
        files=tuple(files),
    )
