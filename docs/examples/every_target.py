"""For every a > 0, almost every orbit of (xy − a)²/2 converges to a global minimum."""

from rigorflow.builder import Proof, certify, eq, split

proof = Proof(
    {
        "variables": ["x", "y"],
        "loss": "(x*y - a)^2 / 2",
        "symbols": {"a": "> 0"},
        "invariants": {"kappa": "x^2 - y^2"},
    }
)
x, y = proof.variables
a = proof.symbol("a")

# A search for a sum of squares bounds the orbits. So they converge.
bound, converges = proof.bounded(), proof.converges()

# The critical points are the hyperbola M and the origin O.
M = proof.set("M", eq(x * y, a))
origin = proof.set("O", eq(x), eq(y))
proof.apply("critical", set=M)
proof.apply("critical", set=origin)
proof.apply("critical-list", sets=[M, origin], tree=split(eq(x * y, a), M, origin))

# M is where the loss is least.
proof.apply("level", set=M, value=0)
minima = proof.apply("global-minima", sets=[M], value=0, tree=M)

# At O the loss curves down along (1, 1), so only a null set of starts ends there.
proof.apply("curvature", set=origin, negative=[proof.vector(1, 1)])
proof.apply("avoided", set=origin)
proof.apply("partition", sets=[M, origin])

proof.claim(bound, converges, minima, proof.apply("almost-all", sets=[M]))
certify(proof).save("every-target.json")
