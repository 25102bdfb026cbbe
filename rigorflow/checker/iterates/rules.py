"""The rules of the layer `iterates`."""

from . import ends, steps, termwise

RULES = (termwise.termwise, steps.descends, ends.avoids_saddles, ends.listed_minima, ends.limit)
