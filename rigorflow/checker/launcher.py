"""The __main__.py of the stand-alone checker. Any Python can read this file, so an old one can be told that it is."""

import importlib
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.stderr.write("error: this checker needs Python 3.11 or later, and this is " + sys.version.split()[0] + "\n")
        sys.exit(2)
    sys.exit(importlib.import_module("checker.present.verify").main(sys.argv[1:]))
