"""The theorems that the rules of enclosures take on trust."""

from ..core.theorem import Theorem

KRAWCZYK = Theorem("Banach's fixed point theorem, in the form of Krawczyk's test", "Krawczyk's test")
WEYL = Theorem("Weyl's inequality for the eigenvalues of symmetric matrices", "Weyl's inequality")
SYLVESTER = Theorem("Sylvester's law of inertia, with Ostrowski's quantitative form", "Sylvester's law")
