"""A named certificate's own statement, and its proof from the theorems of the sections.

named/NAME.statement.v follows the definitions, and named/NAME.proof.v ends the file. Steps may be numbered in any way,
so the proof cites one as <<Kind>>, or as <<Kind label>> with the label of its set; <<set label>> is a set itself, and
<<section>> the module.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..checker.present.verdict import Verdict
from .library import held
from .module import Module

CITATION = re.compile(r"<<(\w+)(?: (\S+))?>>")


@dataclass(frozen=True)
class NamedTheorem:
    statement: str
    proof: str

    @property
    def titles(self) -> list[str]:
        return re.findall(r"^Theorem (\w+)", self.proof, re.MULTILINE)


def _cited(module: Module, kind: str, label: str) -> str | None:
    """What a citation stands for. A step must be proved outright, on the whole domain; a claim is preferred."""
    section = module.section
    if kind == "section":
        return module.name
    region = section.context.regions.get(label)
    if kind == "set":
        sets = module.flow.setting.sets if module.flow else {}
        return f"{module.name}.{sets[region]}" if region is not None and region in sets else None
    fitting = [
        index
        for index, step in enumerate(section.steps)
        if step.fact.format_name() == kind
        and (not label or getattr(step.fact, "region", None) == region)
        and not step.case
        and module.coverage(index).outright
    ]
    best = min(fitting, key=lambda index: section.steps[index] not in section.claims, default=None)
    return None if best is None else f"{module.name}.step_{best}"


def named_theorem(verdict: Verdict, modules: Sequence[Module]) -> NamedTheorem | None:
    """None if the package holds no statement under the certificate's name, or Coq lacks a step that its proof cites."""
    if verdict.name is None:
        return None
    statement, proof = (held("named", f"{verdict.name}.{part}") for part in ("statement", "proof"))
    if statement is None or proof is None:
        return None
    module = modules[verdict.parts[0].section]
    titles = {match[0]: _cited(module, match[1], match[2] or "") for match in CITATION.finditer(proof)}
    if None in titles.values():
        return None
    return NamedTheorem(statement, CITATION.sub(lambda match: str(titles[match[0]]), proof))
