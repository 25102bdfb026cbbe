"""Writing a certificate, and passing it through the checker."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..checker.core import limits
from ..checker.core.certificate import FORMAT, VERSION, Verdict, check
from ..checker.core.limits import Refusal
from ..checker.core.step import Mapper
from ..errors import Undecided
from ..files import PathLike, write_whole

GROWTH = 8


@dataclass(frozen=True)
class Certificate:
    """The bytes of a certificate that the checker has accepted."""

    data: bytes = field(repr=False)
    verdict: Verdict = field(repr=False)

    @property
    def statements(self) -> tuple[str, ...]:
        """What it proves, as `verify` prints it."""
        return tuple(line for section in self.verdict.statements for line in section)

    def save(self, path: PathLike) -> Path:
        return write_whole(path, self.data)


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _section_text(section: Mapping[str, object]) -> str:
    """One line for each step, so that a change shows well in a diff."""
    lines = []
    for key, value in section.items():
        rows = value if key == "steps" and isinstance(value, list) else None
        text = _compact(value) if rows is None else "[\n" + ",\n".join(map(_compact, rows)) + "\n]"
        lines.append(f"{_compact(key)}:{text}")
    return "{\n" + ",\n".join(lines) + "\n}"


def encode(sections: Iterable[Mapping[str, object]], name: str | None = None, result: str | None = None) -> bytes:
    head = {"format": FORMAT, "version": VERSION, "name": name, "result": result}
    opening = _compact({key: value for key, value in head.items() if value is not None})[:-1]
    return (opening + ',"sections":[' + ",".join(map(_section_text, sections)) + "]}\n").encode()


def certify_sections(
    sections: Iterable[Mapping[str, object]], name: str | None = None, result: str | None = None, mapper: Mapper = map
) -> Certificate:
    """A file earns the checker's work by its size. If a short proof is costly, blank lines are added until it fits."""
    data = encode(sections, name, result)
    while True:
        try:
            return Certificate(data, check(data, mapper))
        except Refusal as refusal:
            if limits.OUT_OF_WORK not in str(refusal) or len(data) >= limits.FILE_BYTES:
                raise Undecided(f"the checker refused the prover's certificate: {refusal}") from None
        earned = len(data) + limits.BASE_WORK // limits.WORK_PER_BYTE
        data = data.ljust(min(GROWTH * earned, limits.FILE_BYTES), b"\n")
