"""What `descent` returns, and how it prints."""

from dataclasses import dataclass

from ..checker.core.wording import exact, listed
from ..checker.present.results.descent import DescentFindings
from ..checker.present.statements import proof_lines
from .analyze_result import ANSWERS
from .certified import CertifiedResult


@dataclass(frozen=True, kw_only=True)
class DescentResult(DescentFindings, CertifiedResult):
    notes: tuple[str, ...] = ()  # why an answer is None
    stopped: str | None = None  # why the search was cut short, if it was
    unused: tuple[str, ...] = ()  # the invariants of a loss file whose degree is above 2

    def _finished(self) -> bool:
        return super()._finished() and self.stopped is None

    def _details(self) -> dict[str, object]:
        return super()._details() if self.stopped is None else {**super()._details(), "stopped": self.stopped}

    def _lines(self) -> list[str]:
        if self.certificate is None or self.step is None:
            return [f"UNDECIDED: {self.reason}."]
        start = f"({', '.join(map(exact, self.start))})".replace("-", "−")
        starts = f"every start within {exact(self.radius)} of {start}" if self.radius else start
        lines = [f"PROVED: from {starts}, gradient descent converges for each step size up to {exact(self.step)}.", ""]
        lines += (f"  {line}" for line in self._invariant_lines())
        lines += (f"  {name} drifts by at most {exact(most)} times the step size" for name, most in self.drift.items())
        lines.append(f"  Almost every start reaches a global minimum: {ANSWERS[self.almost_all_reach_global_minimum]}")
        lines += (f"\nWhy undecided: {note}." for note in self.notes)
        if self.unused:
            lines.append(f"\nLeft out, for a degree above 2: {listed(self.unused)}.")
        if self.stopped is not None:
            lines.append(f"\nThe search was cut short: {self.stopped}.")
        return [*lines, "", "Theorem", *proof_lines(self.certificate.verdict)]
