"""What a certificate proves, as lines: its sections, their numbered statements, and what they rest on."""

from collections.abc import Iterable

from ..core import layers
from ..core.wording import listed
from .main_theorem import runs
from .verdict import Verdict


def counted_noun(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def _beyond_the_name(verdict: Verdict, section: int) -> str | None:
    """The statements that a section of a named theorem adds to it."""
    named = verdict.named_claims(section)
    others = [index + 1 for index in range(len(verdict.sections[section].claims)) if index not in named]
    if not others:
        return None
    return f"{'statement' if len(others) == 1 else 'statements'} {listed(runs(others))}"


def outside_lines(verdict: Verdict) -> list[str]:
    """A warning of all that a named certificate claims beside its named theorem."""
    outside = []
    for section in range(len(verdict.sections)):
        if not verdict.named_claims(section):
            outside.append(f"section {section + 1}")
        elif beyond := _beyond_the_name(verdict, section):
            outside.append(f"{beyond} of section {section + 1}")
    return [f"  Also proved, and not part of {verdict.name}: {'; '.join(outside)}."] if outside else []


def _heading(verdict: Verdict, section: int) -> str:
    title = f"Section {section + 1} of {len(verdict.sections)}"
    if verdict.name is None:
        return f"{title}, with a setting of its own"
    if not verdict.named_claims(section):
        return f"{title}: not part of {verdict.name}, and with a setting of its own"
    beyond = _beyond_the_name(verdict, section)
    return f"{title}: part of {verdict.name}" + (f", but for {beyond}" if beyond else "")


def section_lines(verdict: Verdict, section: int) -> list[str]:
    """The setting, then the numbered statements."""
    claims = (f"  {number}. {line}" for number, line in enumerate(verdict.claims(section), 1))
    return [*(f"  {line}" for line in verdict.setting(section)), "", *claims]


def trusted_lines(verdicts: Iterable[Verdict]) -> list[str]:
    """One list of the theorems that these verdicts rest on."""
    theorems = sorted({theorem for verdict in verdicts for theorem in verdict.trusted}, key=str)
    lines = []
    for ours, title in ((False, "classical theorems"), (True, "lemmas of ours, proved in words in the rigorflow docs")):
        if names := [f"  - {theorem.name}" for theorem in theorems if theorem.ours == ours]:
            lines += [f"  Rests on these {title}:", *names]
    return lines or ["  Rests on exact algebra alone."]


def layers_line(verdicts: Iterable[Verdict]) -> str:
    used = {layer for verdict in verdicts for layer in verdict.layers}
    return f"  Layers of the checker: {', '.join(layer for layer in layers.LAYERS if layer in used)}"


def proof_lines(verdict: Verdict) -> list[str]:
    """Each section, under a heading if there is a name or another section to tell it from; then what they rest on."""
    lines = []
    for section in range(len(verdict.sections)):
        if verdict.name is not None or len(verdict.sections) > 1:
            lines += [f"  {_heading(verdict, section)}", ""]
        lines += [*section_lines(verdict, section), ""]
    return [*lines, *trusted_lines([verdict])]
