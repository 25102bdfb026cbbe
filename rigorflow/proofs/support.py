"""What the scripts share that is not mathematics."""

import sys
from typing import NoReturn


def run_alone(name: str) -> NoReturn:
    """A script that is run by itself does `rigorflow prove NAME`, and takes that command's options."""
    from ..cli import main

    sys.argv[1:1] = ["prove", name]
    main()
