"""The guard of output files: each is written whole or not at all, and never costs an input or a better certificate."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations, count
from pathlib import Path

from .checker.core.certificate import FORMAT
from .checker.core.limits import FILE_BYTES, Refusal
from .checker.present.terminal import printable
from .checker.present.verdict import check
from .errors import InputError

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Saved:
    path: Path  # of the new certificate
    note: str | None = None  # for the user, if an earlier certificate was in the way


def _named(path: PathLike) -> str:
    return printable(os.fspath(path))


def _same_file(first: PathLike, second: PathLike) -> bool:
    try:
        first, second = os.path.realpath(first), os.path.realpath(second)
        return first == second or os.path.samefile(first, second)
    except (OSError, ValueError):
        return False


def check_writable(path: PathLike) -> Path:
    """Fail now, and not after a long search, if no file can be written at this path."""
    target = Path(path)
    try:
        if os.path.basename(path) in ("", ".", "..") or target.is_dir():
            raise InputError(f"cannot write a file at {_named(path)}: that names a folder")
        folder = next(parent for parent in target.resolve().parents if parent.exists())
        usable = os.access(target, os.W_OK) if target.exists() else folder.is_dir() and os.access(folder, os.W_OK)
    except (OSError, RuntimeError, StopIteration, ValueError):
        usable = False
    if not usable:
        raise InputError(f"cannot write a file at {_named(path)}")
    return target


def check_outputs(*outputs: PathLike | None, inputs: Iterable[object] = ()) -> None:
    """A command calls this before its work. Outputs that are None, and inputs that name no file, are passed over."""
    paths = [check_writable(path) for path in outputs if path is not None]
    sources = [source for source in inputs if isinstance(source, str | os.PathLike) and os.path.isfile(source)]
    for path in paths:
        if any(_same_file(path, source) for source in sources):
            raise InputError(f"{_named(path)} is an input of this command, and would be lost; write to another file")
    if any(_same_file(*pair) for pair in combinations(paths, 2)):
        raise InputError("the certificate and the plot need different files")


def write_whole(path: PathLike, data: bytes) -> Path:
    target = check_writable(path)
    try:
        if target.exists() and not target.is_file():
            # A device or a pipe must be written to, not replaced.
            target.write_bytes(data)
            return target
        destination = target.resolve()
        destination.parent.mkdir(parents=True, exist_ok=True)
        draft = destination.with_name(f".{os.urandom(8).hex()}.part")
        try:
            draft.write_bytes(data)
            draft.replace(destination)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {_named(path)}: {error.strerror}") from None
    return target


def _certificate_at(path: Path) -> bytes | None:
    """The file, if it calls itself a certificate."""
    try:
        if not path.is_file() or path.stat().st_size > FILE_BYTES:
            return None
        data = path.read_bytes()
        return data if json.loads(data)["format"] == FORMAT else None
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return None


def _share_a_system(first: bytes, second: bytes) -> bool:
    try:
        firsts, seconds = ([part["system"] for part in json.loads(data)["sections"]] for data in (first, second))
    except (LookupError, TypeError):
        return False
    return any(system in seconds for system in firsts)


def _outranks(old: bytes, unfinished: bytes) -> bool:
    """Whether the old certificate keeps its name: it holds more work, or it is that of a run that finished."""
    if len(old.rstrip()) >= len(unfinished.rstrip()):
        return True
    try:
        result = check(old).result
    except Refusal:
        return False
    return result is None or result["status"] == "proved"


def _write_beside(names: Iterable[Path], data: bytes) -> Path:
    return write_whole(next(name for name in names if not os.path.lexists(name) or _certificate_at(name) == data), data)


def save_certificate(data: bytes, path: PathLike, *, finished: bool) -> Saved:
    """Write a command's certificate. `finished` says that its status is "proved" and that nothing cut it short.

    Which of two certificates says more cannot be told in general, so both are kept, unless a finished run replaces
    one about another system.
    """
    target = check_writable(path)
    old = _certificate_at(target)
    if old is None or old == data or (finished and not _share_a_system(old, data)):
        return Saved(write_whole(target, data))
    if not finished and _outranks(old, data):
        beside = _write_beside((target.with_stem(f"{target.stem}.partial-{n}") for n in count(1)), data)
        return Saved(beside, f"Kept {_named(target)}, which may prove more; this run is in {_named(beside)}")
    # Not *.json, so that `verify` and `report` pass over it in a folder.
    beside = _write_beside((target.with_name(f"{target.name}.old-{n}") for n in count(1)), old)
    return Saved(write_whole(target, data), f"Kept the earlier {_named(target)} as {_named(beside)}")
