"""What every command returns."""

import html
from dataclasses import dataclass
from typing import Literal

Status = Literal["proved", "rejected", "error", "undecided"]


@dataclass(frozen=True, kw_only=True)
class Result:
    """`str` gives the command's readable output, and `to_json` the object that `--json` prints."""

    status: Status = "proved"
    reason: str | None = None

    def to_json(self) -> dict[str, object]:
        reason = {} if self.status == "proved" else {"reason": self.reason}
        return {"status": self.status, **reason, **self._details()}

    def _details(self) -> dict[str, object]:
        return {}

    def __str__(self) -> str:
        return f"{self.status}: {self.reason}"

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre-wrap">{html.escape(str(self))}</pre>'
