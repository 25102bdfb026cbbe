"""A result gives a limit by its name alone, so the name may suggest nothing that has not been shown."""

import re

from ...core.context import Context, Region

# The rules of tubes check the signs in a label. By Remarks 5.4 and 4.3, a critical point of these systems that has
# these signs is a global minimum of its leaf.
GLOBAL_MINIMA = {"icl-1d": ("A(+00+)", "A(-00-)", "A(0++0)", "A(0--0)"), "icl-simplified": ("A(+)", "A(-)")}


def names_global_minimum(region: Region, context: Context) -> bool:
    model = context.system.model
    return model is not None and region.label in GLOBAL_MINIMA.get(model.name, ())


def names_local_minimum(region: Region) -> bool:
    """Whether the label is M and a number, which the caller must then justify."""
    return re.fullmatch(r"M[0-9]+", region.label) is not None
