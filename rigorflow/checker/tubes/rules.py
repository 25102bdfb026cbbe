"""The rules of the layer `tubes`."""

from . import basins, bowls, manifolds, orbits

RULES = (orbits.orbit, orbits.rest, manifolds.settle, basins.well, bowls.bowl, basins.basins)
