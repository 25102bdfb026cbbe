"""Which figures a report has, and the captions of those that are drawn for any certificate."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from matplotlib.figure import Figure

from ..checker.tubes.basins import Basins
from ..checker.tubes.orbits import Orbit
from .basin_figure import basin_figure
from .evidence import named_section
from .figure_files import save_figure
from .gap_figure import gap_figure
from .orbit_figure import orbit_figure
from .portrait_figures import portrait_figure, surfaces_figure
from .sources import Source
from .theorems import theorem_label

Draw = Callable[[], Figure]
ORBIT = (
    r"The orbits of Theorem~\ref{%s}%s. \emph{Certified}: the orbits stay in the tubes of the "
    "certificate, and have the limit that is marked, if one is. "
    r"\emph{Only drawn}: the curves and bands, which are those tubes sampled in floating point, and the loss along them."
)
BASINS = (
    r"The basins of Theorem~\ref{%s}%s. \emph{Certified}: the limit of every orbit from each "
    r"coloured cell, as that theorem states it. Nothing is claimed of the dark cells. \emph{Only drawn}: the corners of "
    "the cells, rounded to floating point."
)


@dataclass(frozen=True)
class Plot:
    name: str
    draw: Draw
    caption: str

    @property
    def latex(self) -> str:
        picture = rf"\includegraphics[width=0.66\textwidth]{{figures/{self.name}.pdf}}"
        return f"\\begin{{figure}}[htp]\n\\centering{picture}\n\\caption{{{self.caption}}}\n\\end{{figure}}"


def figure_files(name: str, figure: Figure) -> dict[str, bytes]:
    """By their paths in the report."""
    with TemporaryDirectory() as scratch:
        saved = (save_figure(figure, Path(scratch, f"{name}.{kind}")) for kind in ("pdf", "png"))
        return {f"figures/{path.name}": path.read_bytes() for path in saved}


def paper_figures(named: Mapping[str, Source]) -> dict[str, Draw]:
    """Their captions are in the text."""
    figures: dict[str, Draw] = {}
    if "remark-5.4" in named:
        section, _ = named_section(named["remark-5.4"], 0)
        figures |= {"portrait": partial(portrait_figure, section), "surfaces": partial(surfaces_figure, section)}
    if source := named.get("remark-4.3-example") or named.get("remark-4.3"):
        figures["gap"] = partial(gap_figure, named_section(source, 0)[0])
    return figures


def plots_of(source: Source) -> Iterator[Plot]:
    """A figure for each claim about orbits or basins."""
    for kind, draw, word, caption in ((Orbit, orbit_figure, "orbit", ORBIT), (Basins, basin_figure, "basins", BASINS)):
        claims = [
            (number, section, claim)
            for number, section in enumerate(source.verdict.sections)
            for claim, _ in enumerate(section.claimed(kind))
        ]
        for count, (number, section, claim) in enumerate(claims, 1):
            which = f" (claim {claim + 1} of this kind)" * (len(list(section.claimed(kind))) > 1)
            text = caption % (theorem_label(source, number), which)
            yield Plot(f"{word}-{source.stem}-{count}", partial(draw, section, claim), text)
