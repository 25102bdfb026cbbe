"""The theorems that the rules of enclosures take on trust."""

KRAWCZYK = "Banach's fixed point theorem, in the form of Krawczyk's test"
WEYL = "Weyl's inequality for the eigenvalues of symmetric matrices"
SYLVESTER = "Sylvester's law of inertia, with Ostrowski's quantitative form"
