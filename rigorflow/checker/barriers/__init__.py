"""Functions that hold orbits in, and open sets of starts that escape or miss the global minimum."""
