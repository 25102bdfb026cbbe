"""The __main__.py of the stand-alone checker. Any Python can read this file, so an old one can be told that it is."""

import importlib
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.stderr.write("error: this checker needs Python 3.11 or later, and this is " + sys.version.split()[0] + "\n")
        sys.exit(2)
    try:
        command = importlib.import_module("checker.present.verify")
    except Exception as error:
        # Python's own exit code for this would be 1, which means "rejected".
        sys.stderr.write("error: this copy of the checker is damaged: " + repr(error) + "\n")
        sys.exit(2)
    sys.exit(command.main(sys.argv[1:]))
