"""The global picture of a flow: a bound on its orbits, and where almost all of them end."""
