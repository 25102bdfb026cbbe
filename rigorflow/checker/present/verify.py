"""The command `verify`: files in, verdicts out."""

import argparse
import json
import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from ..core import limits
from ..core.limits import Refusal
from ..core.step import Mapper
from .terminal import EXIT_CODES, InputError, printable, write_any_letter
from .verdict import Verdict, check


@dataclass(frozen=True)
class Checked:
    """One file, with its verdict or the reason why it has none."""

    path: Path
    verdict: Verdict | None
    reason: str | None = None

    def to_json(self) -> dict[str, object]:
        verdict = self.verdict
        if verdict is None:
            empty: dict[str, object] = {"name": None, "statements": [], "theorems": [], "layers": [], "result": None}
            return {"path": str(self.path), "status": "rejected", "reason": self.reason, **empty}
        return {
            "path": str(self.path),
            "status": "proved",
            "name": verdict.name,
            "statements": [line for section in verdict.statements for line in section],
            "theorems": list(verdict.theorems),
            "layers": list(verdict.layers),
            "result": verdict.result,
        }

    def __str__(self) -> str:
        path, verdict = printable(str(self.path)), self.verdict
        if verdict is None:
            return f"REJECTED {path}\n  {self.reason}"
        lines = [f"PROVED {verdict.name or '(unnamed)'}: {path}"]
        for section, statements in zip(verdict.sections, verdict.statements, strict=True):
            first_claim = len(statements) - len(section.claims)
            lines += ["", *(f"  {line}" for line in statements[:first_claim]), ""]
            lines += (f"  {number}. {line}" for number, line in enumerate(statements[first_claim:], 1))
        lines += ["", "  Rests on:", *(f"  - {name}" for name in verdict.theorems or ["exact algebra alone"])]
        return "\n".join([*lines, f"  Layers of the checker: {', '.join(verdict.layers)}"])


def certificate_files(paths: Iterable[Path]) -> list[Path]:
    files = []
    try:
        for path in paths:
            found = sorted(path.rglob("*.json")) if path.is_dir() else [path]
            if not found:
                raise InputError(f"no certificate (*.json) was found in {printable(str(path))}")
            files += found
    except OSError as error:
        raise InputError(f"cannot read {printable(str(error.filename))}: {error.strerror}") from None
    if not files:
        raise InputError("no certificate was given")
    return files


def check_file(path: Path, mapper: Mapper = map) -> Checked:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {printable(str(path))}: {error.strerror}") from None
    except ValueError:
        raise InputError(f"{printable(str(path))} is not a path") from None
    try:
        return Checked(path, check(data, mapper))
    except Refusal as refusal:
        return Checked(path, None, str(refusal))


def failure(files: Sequence[Checked], expected: Iterable[str]) -> str | None:
    """Why the run as a whole fails, if it does."""
    earned = {file.verdict.name for file in files if file.verdict}
    reasons = [f"{printable(str(file.path))} was rejected" for file in files if file.verdict is None]
    reasons += [f"no certificate earned the name '{printable(name)}'" for name in expected if name not in earned]
    return "; ".join(reasons) or None


def summary(files: Sequence[Checked], reason: str | None) -> dict[str, object]:
    status = {"status": "rejected", "reason": reason} if reason else {"status": "proved"}
    return {**status, "certificates": [file.to_json() for file in files]}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(printable(message))


def main(arguments: Sequence[str]) -> int:
    write_any_letter()
    parser = _Parser(prog="verify", description="Check rigorflow certificates and print what they prove.")
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a certificate, or a folder of them")
    parser.add_argument("--expect", action="append", default=[], metavar="NAME", help="fail unless NAME is earned")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    try:
        options = parser.parse_intermixed_args(arguments)
        files = [check_file(path) for path in certificate_files(options.paths)]
    except InputError as error:
        if "--json" in arguments:
            print(json.dumps({"status": "error", "reason": str(error), "certificates": []}))
        else:
            print(f"error: {error}", file=sys.stderr)
        return EXIT_CODES["error"]
    reason = failure(files, options.expect)
    report = [json.dumps(summary(files, reason))] if options.json else [*files, *[f"FAILED: {reason}"] * bool(reason)]
    try:
        print(*report, sep="\n\n", flush=True)
    except BrokenPipeError:
        # The reader has gone, as `head` does. The exit code still gives the verdict.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return EXIT_CODES["rejected" if reason else "proved"]
