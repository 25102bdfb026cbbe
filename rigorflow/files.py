"""Files are written whole or not at all."""

import os
import secrets
from pathlib import Path

from .checker.present.terminal import printable
from .errors import InputError

PathLike = str | os.PathLike[str]


def check_writable(path: PathLike) -> Path:
    """Fail now, and not after a long search, if no file can be written at this path."""
    target = Path(path)
    try:
        folder = next(parent for parent in target.absolute().parents if parent.exists())
        usable = not target.is_dir() and folder.is_dir() and os.access(folder, os.W_OK)
    except (OSError, StopIteration, ValueError):
        usable = False
    if not usable:
        raise InputError(f"cannot write a file at {printable(str(path))}")
    return target


def write_whole(path: PathLike, data: bytes) -> Path:
    target = check_writable(path)
    try:
        if target.exists() and not target.is_file():
            # A device or a pipe must be written to, not replaced.
            target.write_bytes(data)
            return target
        destination = target.resolve()
        destination.parent.mkdir(parents=True, exist_ok=True)
        draft = destination.with_name(f".{secrets.token_hex(8)}.part")
        try:
            draft.write_bytes(data)
            draft.replace(destination)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {printable(str(path))}: {error.strerror}") from None
    return target
