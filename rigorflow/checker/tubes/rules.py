"""The rules of the layer `tubes`."""

from . import basins, orbits

RULES = (orbits.orbit, orbits.rest, basins.well, basins.basins)
