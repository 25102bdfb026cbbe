"""The theorems of any certificate, from the checker's own sentences, with tables of their enclosures."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ..checker.core.context import Region
from ..checker.core.letters import PRIME
from ..checker.core.reader import IDENTIFIER
from ..checker.core.section import Derived, Section
from ..checker.core.wording import Wording, plain
from ..checker.dynamics.sets import Critical
from ..checker.enclosures.intervals import Side
from ..checker.enclosures.points import Enclosed
from ..checker.enclosures.spectra import Spectrum
from .enclosures import joined, table, tex_enclosure
from .sources import Source
from .tex import tex_math, tex_name, tex_sentence, tex_text

LONGEST = 20_000  # characters of one sentence; TeX must hold a whole paragraph in its memory
ROOMY = 60  # a table with more enclosures than this gives fewer digits of each
FEW_DIGITS, MANY_DIGITS = 7, 40
ROW_ENTRIES = 12  # a row of a table cannot break across pages
ALIKE = 3  # so many sentences that differ only in their set are said once
SYMBOL = re.compile(f"{IDENTIFIER}{PRIME}*")
ANY_SET = "\0"
CAPTION = (
    r"Certified enclosures, rounded outward to at most %d digits; \texttt{results.tex} has them in full. A spectrum "
    r"lists the eigenvalues of the Hessian in the whole space, ascending and with multiplicity."
)
ABRIDGED = " The points that are alike share these enclosures of the loss and the spectrum, but not the position."


def sentence(words: str) -> str:
    if len(words) > LONGEST:
        return rf"\emph{{[A sentence of {len(words)} characters is left out here. The checker prints it.]}}"
    return tex_sentence(words)


def _with_runs_cut(words: str) -> str:
    """P1, P2, P3, P4 and P5 becomes P1, …, P4 and P5."""

    def cut(match: re.Match[str]) -> str:
        numbers = enumerate(map(int, re.findall(r"([0-9]+)\$", match[0])))
        runs = ([f"${match[1]}{n}$, " for _, n in run] for _, run in groupby(numbers, lambda pair: pair[1] - pair[0]))
        return "".join("".join([run[0], "$…$, ", run[-1]] if len(run) > ALIKE else run) for run in runs)

    return re.sub(r"\$([A-Z])[1-9][0-9]*\$, (?:\$\1[1-9][0-9]*\$, )+", cut, words)


def _labels(regions: Sequence[Region], say: Wording) -> str:
    return sentence(_with_runs_cut(say.sets(regions)))


def _setting(section: Section, say: Wording, left_out: Sequence[Region]) -> list[str]:
    """The setting, less the definitions that only the proof has use for."""
    context = section.context
    meanings = {say.definition(definition): say.symbol(name) for name, definition in context.definitions.items()}
    meanings |= {say.region(region): plain(say.label(region)) for region in context.regions.values()}
    lines = [line for line in say.setting() if line not in set(map(say.region, left_out))]

    def names(words: str) -> set[str]:
        return {name for formula in words.split("$")[1::2] for name in (formula, *SYMBOL.findall(formula))}

    stated = [*(claim.words(say) for claim in section.claims), *(line for line in lines if line not in meanings)]
    used = {name for words in stated for name in names(words)}
    # A definition uses only earlier ones.
    for line in reversed(lines):
        used |= names(line) if meanings.get(line) in used else set()
    return [line for line in lines if line not in meanings or meanings[line] in used]


def _statements(claims: Sequence[Derived], say: Wording) -> Iterator[str]:
    groups: dict[str, list[Derived]] = {}
    for claim in claims:
        region, words = getattr(claim.fact, "region", None), claim.words(say)
        groups.setdefault(words.replace(say.label(region), ANY_SET) if region else words, []).append(claim)
    for pattern, group in groups.items():
        if len(group) < ALIKE or ANY_SET not in pattern:
            yield from (sentence(_with_runs_cut(claim.words(say))) for claim in group)
        else:
            regions = [vars(claim.fact)["region"] for claim in group]
            common = sentence(pattern).replace(tex_text(ANY_SET), r"$\mathcal{X}$")
            yield rf"Let $\mathcal{{X}}$ be any of {_labels(regions, say)}. {common}"


def _rows(title: str, cells: Sequence[str]) -> Iterator[list[str]]:
    for start in range(0, len(cells), ROW_ENTRIES):
        yield ["", "" if start else title, joined(cells[start : start + ROW_ENTRIES])]


def _point_table(label: str, say: Wording, points: Sequence[Enclosed], spectra: dict[Region, Spectrum]) -> str:
    variables = [say.symbol(name) for name in say.context.system.variables]
    crowded = len(points) * (2 * len(variables) + 1) > ROOMY
    digits = FEW_DIGITS if crowded else MANY_DIGITS

    def value(interval: Side) -> str:
        return f"${tex_enclosure(interval, digits)}$"

    def member(name: str, interval: Side) -> str:
        text = tex_enclosure(interval, digits)
        relation = r"\in" if text.startswith("[") else "="
        return rf"$\mbox{{${tex_math(name)} {relation} {{}}$}}{text}$"

    groups: dict[object, list[Enclosed]] = {}
    described = {
        point.region: (
            value(point.loss),
            *map(value, spectra[point.region].intervals if point.region in spectra else ()),
        )
        for point in points
    }
    for point in points:
        groups.setdefault(described[point.region] if crowded else point.region, []).append(point)
    rows: list[list[str]] = []
    for first, *others in groups.values():
        loss, *spectrum = described[first.region]
        rows.append([_labels([first.region], say), "loss", loss])
        sides = zip(variables, first.box, strict=True)
        rows += _rows("position", [member(name, side) for name, side in sides])
        rows += _rows("spectrum", spectrum)
        rows += _rows("alike", [_labels([point.region], say) for point in others])
    caption = CAPTION % digits + (ABRIDGED if len(groups) < len(points) else "")
    columns = r"P{0.14\textwidth}lP{0.69\textwidth}"
    return table(label, caption, columns, ["point", "", "enclosures"], rows)


def theorem_label(source: Source, section: int) -> str:
    return f"{source.label}:{section + 1}" if section > 0 and not source.narrated else source.label


def _theorem(source: Source, number: int, section: Section) -> str:
    say, label = Wording(section.context), theorem_label(source, number)
    points = list({point.region: point for point in section.claimed(Enclosed)}.values())
    regions = [point.region for point in points]
    spectra = {spectrum.region: spectrum for spectrum in section.claimed(Spectrum) if spectrum.region in regions}
    tabled = {id(fact) for fact in (*points, *spectra.values())}

    # A set that is only "the critical point in this box" is better met in the table than by its definition.
    boxed = [region for region in regions if region.critical and region.box is not None and not region.conditions]
    tabled |= {id(fact) for fact in section.claimed(Critical) if fact.region in boxed}
    opening = list(map(sentence, _setting(section, say, boxed)))
    for on_leaf in (False, True):
        if chosen := [region for region in boxed if region.on_leaf == on_leaf]:
            kind = "are critical points" if len(chosen) > 1 else "is a critical point"
            kind += " of the leaf" if on_leaf else ""
            opening.append(f"Here {_labels(chosen, say)} {kind}, defined in the certificate.")
    items = list(_statements([claim for claim in section.claims if id(claim.fact) not in tabled], say))
    if points:
        subject = f"Each of {_labels(regions, say)}" if len(regions) > 1 else _labels(regions, say)
        items.insert(0, rf"{subject} is exactly one point, with the enclosures of Table~\ref{{tab:{label}}}.")

    title = f"[{{{tex_name(source.verdict.name)}}}]" if source.verdict.name else ""
    lines = [rf"\begin{{theorem}}{title}\label{{{label}}}\normalfont\raggedright", *opening]
    lines += [r"\begin{enumerate}\renewcommand{\labelenumi}{(\arabic{enumi})}\setlength{\itemsep}{0pt}"]
    lines += [*(rf"\item\relax {item}" for item in items), r"\end{enumerate}", source.citation, r"\end{theorem}"]
    return "\n".join([*lines, _point_table(f"tab:{label}", say, points, spectra) if points else ""])


def theorems_of(source: Source) -> str:
    """One theorem for each section of the certificate."""
    parts = [_theorem(source, *pair) for pair in enumerate(source.verdict.sections)]
    result = source.verdict.result or {}
    if result.get("status") == "undecided":
        note = "The search that made this certificate left part of its question undecided, which is not claimed above:"
        parts.append(rf"{{\raggedright\noindent {note} {tex_text(str(result['reason'])[:2000])}.\par}}")
    return "\n\n".join(parts)
