"""`verify`: check certificates and say what each proves."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..checker.present.verify import Checked, certificate_files, check_file, failure
from ..files import PathLike
from .result import Result


@dataclass(frozen=True, kw_only=True)
class VerifyResult(Result):
    certificates: tuple[Checked, ...]

    def _details(self) -> dict[str, object]:
        return {"certificates": [file.to_json() for file in self.certificates]}

    def __str__(self) -> str:
        return "\n\n".join([*map(str, self.certificates), *([f"FAILED: {self.reason}"] if self.reason else [])])


def as_paths(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]


def verify(paths: PathLike | Iterable[PathLike], *, expect: str | Iterable[str] = ()) -> VerifyResult:
    """Check files or folders. The status is "rejected" if a file is wrong or an expected name is not earned."""
    files = tuple(check_file(path) for path in certificate_files(as_paths(paths)))
    reason = failure(files, [expect] if isinstance(expect, str) else expect)
    return VerifyResult(status="rejected" if reason else "proved", reason=reason, certificates=files)
