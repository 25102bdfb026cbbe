"""The checker on its own: as plain source, and as one file that Python runs."""

import io
import zipfile
from pathlib import Path

from .. import checker

EARLIEST_ZIP_DATE = (1980, 1, 1, 0, 0, 0)
# arXiv unpacks and removes a file that starts as a zip does.
FIRST_LINE = b"#!/usr/bin/env python3\n"


def checker_sources() -> dict[str, bytes]:
    """The files of a folder that Python runs as the checker, by their path in it."""
    root = Path(checker.__file__).parent
    files = {}
    for path in [*root.rglob("*.py"), *root.glob("names/*.*")]:
        name = "__main__.py" if path == root / "launcher.py" else f"checker/{path.relative_to(root).as_posix()}"
        files[name] = path.read_text(encoding="utf-8").encode()
    return dict(sorted(files.items()))


def checker_archive() -> bytes:
    """Uncompressed and with fixed dates, so that its hash depends on the source alone."""
    buffer = io.BytesIO()
    buffer.write(FIRST_LINE)
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in checker_sources().items():
            member = zipfile.ZipInfo(name, EARLIEST_ZIP_DATE)
            member.create_system, member.external_attr = 3, 0o100644 << 16
            archive.writestr(member, data)
    return buffer.getvalue()
