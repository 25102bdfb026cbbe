"""The layer that encloses critical points, their losses and their spectra, and shows that a list of them is whole."""
