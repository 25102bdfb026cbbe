"""The rules of the layer `enclosures`."""

from . import continua, degenerate, lists, minima, points, spectra

RULES = (
    points.krawczyk,
    degenerate.deflate,
    degenerate.blow_up,
    points.locate,
    points.point,
    points.regular,
    points.enclose,
    spectra.spectrum,
    spectra.curvature,
    continua.spectral_range,
    lists.confined,
    lists.cover,
    lists.restrict,
    minima.level,
    minima.mirror,
    minima.spurious_minimum,
    minima.no_spurious_minimum,
)
