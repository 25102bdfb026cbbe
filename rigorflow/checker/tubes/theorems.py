"""The theorems that the rules of tubes take on trust."""

TUBE = "the tube lemma, on logarithmic norms (proved in the rigorflow docs)"
TRAP = "the trap lemma (proved in the rigorflow docs)"
