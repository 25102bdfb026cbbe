"""LaTeX and figures, from checked facts."""
