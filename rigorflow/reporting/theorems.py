"""The theorems of any certificate, from the checker's own sentences, with tables of their enclosures."""

from collections.abc import Iterator, Sequence

from ..checker.core.context import Region
from ..checker.core.section import Derived, Section
from ..checker.core.wording import Wording, listed
from ..checker.enclosures.intervals import Interval
from ..checker.enclosures.points import Enclosed
from ..checker.enclosures.spectra import Spectrum
from .enclosures import joined, table, tex_interval, tex_member
from .sources import Source
from .tex import tex_math, tex_name, tex_sentence, tex_text

LONGEST = 20_000  # characters of one sentence; TeX must hold a whole paragraph in its memory
ROOMY = 60  # a table with more enclosures than this gives fewer digits of each
FEW_DIGITS = 7
ROW_ENTRIES = 12  # a row of a table cannot break across pages
ALIKE = 3  # so many sentences that differ only in their set are said once
ANY_SET = "\0"


def sentence(words: str) -> str:
    if len(words) > LONGEST:
        return rf"\emph{{[A sentence of {len(words)} characters is left out here. The checker prints it.]}}"
    return tex_sentence(words)


def _labels(regions: Sequence[Region]) -> str:
    return sentence(listed(f"${region.label}$" for region in regions))


def _statements(claims: Sequence[Derived], say: Wording) -> Iterator[str]:
    groups: dict[str, list[Derived]] = {}
    for claim in claims:
        region, words = getattr(claim.fact, "region", None), claim.words(say)
        groups.setdefault(words.replace(f"${region.label}$", ANY_SET) if region else words, []).append(claim)
    for pattern, group in groups.items():
        if len(group) < ALIKE or ANY_SET not in pattern:
            yield from (sentence(claim.words(say)) for claim in group)
        else:
            regions = [vars(claim.fact)["region"] for claim in group]
            common = sentence(pattern).replace(tex_text(ANY_SET), r"$\mathcal{X}$")
            yield rf"Let $\mathcal{{X}}$ be any of {_labels(regions)}. {common}"


def _rows(title: str, cells: Sequence[str]) -> Iterator[list[str]]:
    for start in range(0, len(cells), ROW_ENTRIES):
        yield ["", title * (start == 0), joined(cells[start : start + ROW_ENTRIES])]


def _point_table(label: str, section: Section, points: Sequence[Enclosed], spectra: dict[Region, Spectrum]) -> str:
    variables = section.context.system.variables
    digits = FEW_DIGITS if len(points) * (2 * len(variables) + 1) > ROOMY else None

    def value(interval: Interval) -> str:
        return "$0$" if interval == (0, 0) else f"${tex_interval(interval, digits)}$"

    rows: list[list[str]] = []
    for point in points:
        rows.append([f"${tex_math(point.region.label)}$", "loss", value(point.loss)])
        sides = zip(variables, point.box, strict=True)
        rows += _rows("position", [tex_member(tex_math(name), side, digits) for name, side in sides])
        if point.region in spectra:
            rows += _rows("spectrum", list(map(value, spectra[point.region].intervals)))
    caption = (
        r"Certified enclosures, rounded outward. A spectrum lists the eigenvalues of $+\partial^2L$ in the whole space, "
        "ascending and with multiplicity." + r" The file \texttt{results.tex} has more digits." * bool(digits)
    )
    columns = r"P{0.11\textwidth}lP{0.72\textwidth}"
    return table(label, caption, columns, ["point", "", "enclosures"], rows)


def theorem_label(source: Source, section: int) -> str:
    return source.label + f":{section + 1}" * (section > 0 and not source.narrated)


def _theorem(source: Source, number: int, section: Section) -> str:
    say, label = Wording(section.context), theorem_label(source, number)
    points = list({point.region: point for point in section.claimed(Enclosed)}.values())
    regions = [point.region for point in points]
    spectra = {spectrum.region: spectrum for spectrum in section.claimed(Spectrum) if spectrum.region in regions}
    tabled = {id(fact) for fact in (*points, *spectra.values())}

    # A set that is only "the critical point in this box" is better met in the table than by its definition.
    boxed = [region for region in regions if region.critical and region.box is not None and not region.conditions]
    setting = [line for line in say.setting() if line not in set(map(say.region, boxed))]
    opening = list(map(sentence, setting))
    for on_leaf in (False, True):
        if chosen := [region for region in boxed if region.on_leaf == on_leaf]:
            kind = "are critical points" if len(chosen) > 1 else "is a critical point"
            opening.append(f"Here {_labels(chosen)} {kind}{' of the leaf' * on_leaf}, defined in the certificate.")
    items = list(_statements([claim for claim in section.claims if id(claim.fact) not in tabled], say))
    if points:
        subject = f"Each of {_labels(regions)}" if len(regions) > 1 else _labels(regions)
        items.insert(0, rf"{subject} is exactly one point, with the enclosures of Table~\ref{{tab:{label}}}.")

    title = f"[{{{tex_name(source.verdict.name)}}}]" if source.verdict.name else ""
    lines = [rf"\begin{{theorem}}{title}\label{{{label}}}\normalfont\raggedright", *opening]
    lines += [r"\begin{enumerate}\renewcommand{\labelenumi}{(\arabic{enumi})}\setlength{\itemsep}{0pt}"]
    lines += [*(rf"\item\relax {item}" for item in items), r"\end{enumerate}", source.citation, r"\end{theorem}"]
    return "\n".join([*lines, _point_table(f"tab:{label}", section, points, spectra) if points else ""])


def theorems_of(source: Source) -> str:
    """One theorem for each section of the certificate."""
    parts = [_theorem(source, *pair) for pair in enumerate(source.verdict.sections)]
    result = source.verdict.result or {}
    if result.get("status") == "undecided":
        note = "The search that made this certificate left part of its question undecided, which is not claimed above:"
        parts.append(rf"{{\raggedright\noindent {note} {tex_text(str(result['reason'])[:2000])}.\par}}")
    return "\n\n".join(parts)
