"""What every command returns."""

import html
from dataclasses import dataclass

from ..checker.present.results.findings import Findings


@dataclass(frozen=True, kw_only=True)
class Result(Findings):
    """`str` gives the command's readable output, and `to_json` the object that `--json` prints."""

    def __str__(self) -> str:
        return f"{self.status}: {self.reason}"

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre-wrap">{html.escape(str(self))}</pre>'
