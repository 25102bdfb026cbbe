"""What every command line shares: exit codes, bad input, and text that is safe to print."""

import io
import sys

EXIT_CODES = {"proved": 0, "rejected": 1, "error": 2, "undecided": 3}


class InputError(Exception):
    """Bad arguments or input. The message names the cause."""


def printable(text: str) -> str:
    """Text that cannot move the cursor or start a line of its own."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def write_any_letter() -> None:
    """Let the output streams carry mathematics whatever the locale."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
