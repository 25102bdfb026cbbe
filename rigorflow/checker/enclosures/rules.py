"""The rules of the layer `enclosures`."""

from . import lists, points, spectra

RULES = (
    points.krawczyk,
    points.locate,
    points.point,
    points.regular,
    points.enclose,
    spectra.spectrum,
    spectra.curvature,
    lists.confined,
    lists.cover,
    lists.restrict,
)
