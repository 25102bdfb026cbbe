"""The theorems that the rules of landscapes take on trust."""

from ..core.theorem import Theorem

STURM = Theorem("Sturm's theorem on the number of real roots", "Sturm's theorem")
NULL_ZEROS = Theorem("the zeros of a polynomial that is not 0 form a null set", "zeros of a polynomial")
GRADIENT_INEQUALITY = Theorem("Łojasiewicz's gradient inequality", "gradient inequality")

SLICE = Theorem("the slice lemma", "slice lemma", ours=True)
