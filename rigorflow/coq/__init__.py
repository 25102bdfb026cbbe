"""A checked certificate as a Coq file. `theory/` holds the theory of flows, and `named/` the named theorems."""
