"""The text files of a report, and its bundle."""

import hashlib
import re
from collections.abc import Sequence
from itertools import chain

from .. import __version__
from ..checker.core.layers import LAYERS
from ..checker.core.syntax import write_poly
from ..checker.core.theorem import Theorem
from ..checker.core.wording import listed, plain
from ..checker.dynamics import theorems as dynamics
from ..checker.dynamics.sets import CriticalList
from ..checker.dynamics.stability import Attracts
from ..checker.elimination.lists import ELIMINATION
from ..checker.enclosures import theorems as enclosures
from ..checker.enclosures.points import Enclosed
from ..checker.icl.models import ISSERLIS
from ..checker.iterates import theorems as iterates
from ..checker.tubes import theorems as tubes
from ..checker.tubes.orbits import Orbit
from .bundle import bundle, command_words, coq_files
from .byline import Byline
from .constants_table import constants_macros, constants_table
from .evidence import Evidence
from .figures import paper_figures, plates_of
from .macros import macros_of
from .prose import Prose, template
from .sources import Source
from .standalone import checker_archive
from .tex import tex_text
from .theorems import theorems_of

# The files of the supplement's own sections, each with the words that call for it.
SECTIONS = {
    "model.tex": ("built-in",),
    "lemmas.tex": ("lemmas first",),
    "one_dimension.tex": ("remark-5.4-convergence", "remark-5.4"),
    "scaling.tex": ("scaling",),
    "simplified.tex": ("remark-4.3", "remark-4.3-example"),
    "descent.tex": ("remark-5.4-descent", "remark-4.3-descent"),
    "checks.tex": ("review-checks",),
    "full.tex": ("full-model", "spurious-minimum"),
}
# The texts for the paper itself: the file of each, and its heading in remarks.tex.
PIECES = {"remark-4-3.tex": "Remark 4.3", "remark-5-4.tex": "Remark 5.4", "errata.tex": "Errata"}
CITATIONS = {
    dynamics.LOJASIEWICZ: "absil2005convergence",
    dynamics.STABLE_MANIFOLD: "palis1982geometric",
    dynamics.CENTRE_STABLE: "hirsch1977invariant,panageas2016gradient",
    dynamics.NORMALLY_HYPERBOLIC: "aulbach1984continuous,hirsch1977invariant",
    enclosures.KRAWCZYK: "rump2010verification",
    iterates.DESCENT_CONVERGES: "absil2005convergence",
    iterates.CENTRE_STABLE_MAP: "hirsch1977invariant,panageas2016gradient",
    ISSERLIS: "isserlis1918formula",
}
# The key of each lemma in lemmas.tex, by the theorem that calls for it.
LEMMAS = {
    dynamics.WALL: "wall",
    dynamics.CROSSING: "crossing",
    dynamics.SEPARATION: "separation",
    dynamics.BRIDGE: "bridge",
    dynamics.LENGTH: "embedded",
    tubes.TUBE: "tube",
    tubes.TRAP: "trap",
    ELIMINATION: "elimination",
}


def _alphabetical(theorem: Theorem) -> str:
    return theorem.name.casefold().replace("ł", "l").removeprefix("the ")


def _trusted(theorem: Theorem) -> str:
    text = tex_text(theorem.name[0].upper() + theorem.name[1:])
    if theorem in CITATIONS:
        return rf"\item {text}~\cite{{{CITATIONS[theorem]}}}."
    if not theorem.ours:
        return rf"\item {text}."
    place = rf"Lemma~\ref{{lem:{LEMMAS[theorem]}}}" if theorem in LEMMAS else r"proved in \texttt{anc/docs/rules}"
    return rf"\item {text} ({place})."


def _summary(source: Source) -> str:
    """What a certificate says of its first system, counted from its claims."""
    section = source.verdict.sections[0]
    model, orbits = section.context.system.model, len(list(section.claimed(Orbit)))
    parts = [f"{orbits} certified orbits or boxes of orbits"] if orbits else []
    for complete in section.claimed(CriticalList):
        if complete.box is None and {*complete.regions} <= {point.region for point in section.claimed(Enclosed)}:
            leaf = "".join(f" with κ = {write_poly(value)}" for value in section.context.leaf.values())
            attractors = {fact.region for fact in section.claimed(Attracts)} & {*complete.regions}
            parts.append(f"the leaf{leaf} has exactly {len(complete.regions)} critical points")
            parts += [f"{len(attractors)} of them are shown to attract"] if attractors else []
    system = f"For {plain(model.title)}: " if model else ""
    return system + ("; ".join(parts) or f"{len(section.claims)} certified statements")


def _theorem_numbers(supplement: str) -> dict[str, str]:
    labels = re.findall(r"\\begin\{theorem\}.*?\\label\{(.*?)\}", supplement)
    return {label: f"S{number}" for number, label in enumerate(labels, 1)}


class Report:
    def __init__(self, sources: Sequence[Source], byline: Byline | None = None) -> None:
        self._sources = sources
        self._byline = byline or Byline()
        self._theorems = sorted({each for source in sources for each in source.verdict.trusted}, key=_alphabetical)
        self._plates = {source.stem: list(plates_of(source)) for source in sources}
        self._further = {source.stem: theorems_of(source) for source in sources if not source.narrated}
        self._prose = prose = Prose(sources)
        self.figures = paper_figures(prose.named)
        for plate in chain.from_iterable(self._plates.values()):
            self.figures |= plate.panels
        modelled = [source for source in sources if any(s.context.system.model for s in source.verdict.sections)]
        lemmas = {LEMMAS[theorem] for theorem in self._theorems if theorem in LEMMAS}
        flags = {
            "built-in": modelled,
            "paper": any(source.verdict.name for source in modelled),
            "narrated": any(source.narrated for source in sources),
            "theorems": self._theorems,
            "figures": self.figures,
            "coq": any(source.coq for source in sources),
            "leaf": any(section.context.leaf for source in sources for section in source.verdict.sections),
            "final": self._byline.final,
            "lemmas": lemmas or prose.given & {*chain.from_iterable(SECTIONS.values())},
        }
        prose.given |= {*lemmas, *(word for word, holds in flags.items() if holds)}
        prose.given |= {"lemmas first"} if {"narrated", "lemmas"} <= prose.given else set()
        scalar = prose.named.get("remark-5.4-convergence") or prose.named.get("remark-5.4")
        self._scalar = Evidence(scalar) if scalar else None

    def _body(self) -> str:
        prose = self._prose
        parts = [prose.render(template(name), {}) for name, calls in SECTIONS.items() if prose.given & {*calls}]
        parts += (plate.latex for source in self._sources if source.narrated for plate in self._plates[source.stem])
        if others := [source for source in self._sources if not source.narrated]:
            parts.append(prose.render(template("further.tex"), {}))
            for source in others:
                parts += [self._further[source.stem].text, *(plate.latex for plate in self._plates[source.stem])]
        if "lemmas" in prose.given and "lemmas first" not in prose.given:
            parts.append(prose.render(template("lemmas.tex"), {}))
        return "\n\n".join(part.strip() for part in parts)

    def _appendix(self) -> str:
        parts = [self._prose.render(template("moments.tex"), {})] if "paper" in self._prose.given else []
        tables = [constants_table(self._scalar)] if self._scalar else []
        tables += (table for theorems in self._further.values() for table in theorems.appended)
        if tables:
            # A long table may move to the next page, and would leave the heading behind.
            parts += [r"\clearpage\section{Tables}", *tables]
        return "\n\n".join([r"\appendix", *parts]) if parts else ""

    def _for_the_paper(self, slots: dict[str, str]) -> dict[str, str]:
        """Each remark and the errata alone, all of them under headings, and the response."""
        prose = self._prose
        bodies = {name: body for name in PIECES if (body := prose.render(template(name), slots).strip())}
        texts = {name: prose.render(template("piece.tex"), {"body": body}) for name, body in bodies.items()}
        headed = (rf"\medskip\noindent\textbf{{{PIECES[name]}.}}" + f"\n{body}" for name, body in bodies.items())
        texts["remarks.tex"] = prose.render(template("remarks.tex"), {"body": "\n\n".join(headed)})
        return texts | {"response.md": prose.render(template("response.md"), slots, latex=False)}

    def _supplement(self) -> str:
        used = {layer for source in self._sources for layer in source.verdict.layers}
        slots = self._byline.slots("paper" in self._prose.given) | {
            "version": __version__,
            "appendix": self._appendix(),
            "body": self._body(),
            "command": "\n".join(rf"\mbox{{{word.replace('--', '-{}-')}}}" for word in command_words(self._sources)),
            "layers": listed(rf"\texttt{{{layer}}}" for layer in LAYERS if layer in used),
            "checker hash": hashlib.sha256(checker_archive()).hexdigest(),
            "theorems": "\n".join(map(_trusted, self._theorems)),
        }
        return self._prose.render(template("supplement.tex"), slots)

    def files(self) -> dict[str, bytes]:
        """All but the figures, by their paths in the folder."""
        sources, texts = self._sources, {"supplement.tex": self._supplement()}
        numbers = _theorem_numbers(texts["supplement.tex"])
        rows = (
            f"| {numbers[s.label]} | `{s.bundled_name}` | {s.verdict.name or '(none)'} | `{s.sha256}` |"
            for s in sources
        )
        slots = {label.removeprefix("thm:"): number for label, number in numbers.items()}
        slots |= {"version": __version__, "command": " ".join(command_words(sources)), "certificates": "\n".join(rows)}
        slots |= {name: numbers[source.label] for name, source in self._prose.named.items()}
        slots["further rows"] = "".join(
            f"| Beyond the review: `{name}` | {_summary(source)} (Theorem {numbers[source.label]}). |\n"
            for name, source in sorted(self._prose.named.items())
            if not source.narrated
        )
        slots["macros"] = macros_of(sources, numbers, constants_macros(self._scalar) if self._scalar else ())
        for name in ("results.tex", "references.bib"):
            texts[name] = self._prose.render(template(name), slots, latex=name.endswith(".tex"))
        if "paper" in self._prose.given:
            texts |= self._for_the_paper(slots)
        slots["coq commands"] = "\n".join(f"    coqc coq/{name}" for name in coq_files(sources))
        slots["first certificate"] = sources[0].bundled_name
        ancillary = bundle(sources, self._prose.render(template("bundle.md"), slots, latex=False))
        return {name: text.encode() for name, text in texts.items()} | {f"anc/{k}": v for k, v in ancillary.items()}
