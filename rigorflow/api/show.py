"""`show`: check a certificate and print its proof, step by step."""

from dataclasses import asdict, dataclass
from pathlib import Path

from ..checker.core.rules import Notation
from ..checker.core.section import Section
from ..checker.core.wording import Wording, plain
from ..checker.present.verify import Checked, check_file
from ..files import PathLike
from ..reporting.identities import identity_of
from .result import Result


@dataclass(frozen=True)
class ShownStep:
    section: int
    step: int
    rule: str
    premises: tuple[int, ...]
    statement: str
    identity: str | None  # what a counterexample to the statement would have to satisfy
    theorems: tuple[str, ...]
    claimed: bool

    def __str__(self) -> str:
        source = f" from {', '.join(map(str, self.premises))}" if self.premises else ""
        lines = [f"{self.step:5} {'*' if self.claimed else ' '} {self.statement}", f"        by {self.rule}{source}"]
        lines[1] += f", since {self.identity}" if self.identity else ""
        return "\n".join([*lines, *(f"        using {theorem}" for theorem in self.theorems)])


@dataclass(frozen=True, kw_only=True)
class ShowResult(Result):
    certificate: Checked
    steps: tuple[ShownStep, ...]

    def _details(self) -> dict[str, object]:
        steps = [asdict(step) | {"premises": [*step.premises], "theorems": [*step.theorems]} for step in self.steps]
        return {"certificate": self.certificate.to_json(), "steps": steps}

    def __str__(self) -> str:
        lines = [str(self.certificate)]
        for step in self.steps:
            if step.step == 0:
                lines += ["", f"Steps of section {step.section}. A star marks a claim; identities use the definitions."]
            lines.append(str(step))
        return "\n".join(lines)


def _steps(number: int, section: Section) -> list[ShownStep]:
    say, claims, shown = Wording(section.context), set(map(id, section.claims)), []
    for index, step in enumerate(section.steps):
        found = identity_of(step, section.context)
        statement = plain(step.fact.words(say) if isinstance(step.fact, Notation) else step.words(say))
        identity = plain(found.words(say)) if found else None
        rule, theorems = step.rule, tuple(map(str, step.rule.theorems))
        shown.append(
            ShownStep(number, index, rule.name, step.premises, statement, identity, theorems, id(step) in claims)
        )
    return shown


def show(path: PathLike) -> ShowResult:
    """Check one certificate, and give each of its steps with its rule, its premises and what it proves."""
    checked = check_file(Path(path))
    if checked.verdict is None:
        return ShowResult(status="rejected", reason=checked.reason, certificate=checked, steps=())
    sections = enumerate(checked.verdict.sections)
    return ShowResult(certificate=checked, steps=tuple(step for pair in sections for step in _steps(*pair)))
