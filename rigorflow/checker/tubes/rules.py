"""The rules of the layer `tubes`."""

from . import basins, manifolds, orbits

RULES = (orbits.orbit, orbits.rest, manifolds.settle, basins.well, basins.basins)
