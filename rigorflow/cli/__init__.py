"""The command line: arguments in, facts out. Each command imports its work only when it runs."""

import json
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from .. import __version__
from ..api.result import Result
from ..checker.core.limits import Refusal
from ..checker.present.terminal import EXIT_CODES, write_any_letter
from ..errors import InputError, Undecided
from . import commands


@click.group(commands=commands.ALL, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="rigorflow")
def rigorflow() -> None:
    """Computer-assisted proofs about gradient flows.

    SYSTEM is icl-1d, icl-simplified, icl-full or a loss file. Exit codes: 0 proved, 1 rejected, 2 error, 3 undecided.
    """


def _outcome(arguments: Sequence[str]) -> Result | None:
    """The command's result, or None if it only printed help."""
    try:
        result = rigorflow.main(list(arguments), prog_name="rigorflow", standalone_mode=False)
    except click.ClickException as error:
        return Result(status="error", reason=error.format_message())
    except (InputError, Refusal) as error:
        # A certificate's refusal is a result. One that gets here is a limit that the user's input went past.
        return Result(status="error", reason=str(error))
    except Undecided as failure:
        return Result(status="undecided", reason=str(failure))
    except (click.Abort, KeyboardInterrupt):
        return Result(status="undecided", reason="interrupted")
    return result if isinstance(result, Result) else None


def run(arguments: Sequence[str]) -> int:
    """Run one command, print its result, and give the exit code."""
    result = _outcome(arguments or ["--help"])
    if result is None:
        return 0
    if "--json" in arguments:
        print(json.dumps(result.to_json()))
    else:
        print(result, file=sys.stderr if result.status == "error" else sys.stdout)
    return EXIT_CODES[result.status]


def main() -> NoReturn:
    write_any_letter()
    try:
        code = run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has gone; without this, Python complains again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 141
    sys.exit(code)
