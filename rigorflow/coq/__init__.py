"""A checked certificate as a Coq file. `algebra.v` and `flow.v` hold the lemmas with which each file begins."""
