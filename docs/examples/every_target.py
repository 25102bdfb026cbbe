"""For every a > 0, almost every orbit of (xy − a)²/2 converges to a global minimum."""

from rigorflow.builder import Proof, certify, eq, ge, split

proof = Proof(
    {
        "variables": ["x", "y"],
        "loss": "(x*y - a)^2 / 2",
        "symbols": {"a": "> 0"},
        "invariants": {"kappa": "x^2 - y^2"},
    }
)
x, y = proof.variables
a, L, kappa = proof.symbol("a"), proof.loss, proof.invariants["kappa"]

# Orbits are bounded, because this slack is a square. So they converge.
slack = kappa**2 + 8 * a**2 + 16 * L - (x**2 + y**2) ** 2
proof.lemma(ge(slack), of=slack, because=[4 * (x * y - 2 * a) ** 2])
bound = proof.apply("bounded", power=2, offset=proof.symbol("kappa") ** 2 + 8 * a**2, slope=16)
converges = proof.apply("converges")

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
