"""The prover's exact algebra, on FLINT. Nothing here is trusted, and nothing knows of flows."""
