"""The layer for a Euclidean space of any dimension, with one positive definite operator."""
