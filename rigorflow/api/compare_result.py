"""What `compare` returns, and how it prints."""

from dataclasses import astuple, dataclass

from ..checker.present.results.compare import CompareFindings
from ..reporting.formulas import typeset
from .certified import CertifiedResult


@dataclass(frozen=True, kw_only=True)
class CompareResult(CompareFindings, CertifiedResult):
    def _lines(self) -> list[str]:
        if self.certificate is not None:
            times = "" if self.factor == "1" else f" times {typeset(str(self.factor))}"
            headline = f"PROVED: the typed loss is the system's{times}, up to a constant."
            return [headline, "", *(f"  {line}" for line in self.certificate.statements)]
        headline = f"{self.status.upper()}: {self.reason}"
        if not self.differences:
            return [headline]
        rows = [["term", "in the file", "expected"], *(list(map(typeset, astuple(row))) for row in self.differences)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return [headline, "", *("  " + "   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)]
