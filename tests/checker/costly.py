"""Files that ask for far more work than their size has earned, and a way to check one under caps."""

import resource
import subprocess
import sys
from pathlib import Path

from tests.checker.support import encoded

WORK = "past the limit on work"
RUN = "import sys; from rigorflow.checker.present.verify import main; sys.exit(main(sys.argv[1:]))"
TRUE = {"rule": "core.cut", "witness": {"then": ["1 > 0"]}}


def names(letter, count):
    return [f"{letter}{index}" for index in range(count)]


def file(steps, variables=("x",), loss="0", claims=(0,), **heading):
    return encoded({"system": {"variables": variables, "loss": loss}, "steps": steps, "claims": claims} | heading)


def product_of(polynomials, powers):
    strict = [index for index, power in enumerate(powers) for _ in range(power)]
    return {"rule": "core.refute", "witness": {"given": [f"{each} > 0" for each in polynomials], "strict": strict}}


def squarings(first, length=14):
    def define(symbol, value):
        return {
            "rule": "core.define",
            "witness": {"symbol": symbol, "numerator": value, "denominator": "1", "root": False},
        }

    chain = [define("s0", first), *(define(f"s{index + 1}", f"s{index}^2") for index in range(length))]
    return file([*chain, product_of([f"s{length}"], [1])], parameters=dict.fromkeys("abc", "1"))


def high_power(power, count):
    return file(
        [{"rule": "dynamics.bounded", "witness": {"power": power, "offset": "0", "slope": "0"}}], names("x", count)
    )


def wide_terms():
    x, y = names("x", 40), names("y", 100)
    return file([product_of(["*".join(y), " + ".join(x)], [1, 5])], x + y)


def deep_tree():
    tree = None
    for _ in range(70):
        tree = {"if": "x > 0", "then": tree, "else": None}
    return file([{"rule": "dynamics.critical-list", "witness": {"tree": tree}}])


def many_sets():
    steps = [
        {"rule": "core.set", "witness": {"label": "A", "conditions": ["0 > 0"]}},
        {"rule": "dynamics.critical", "witness": {"set": "A"}},
        {"rule": "dynamics.critical-list", "from": [1], "witness": {"sets": ["A"] * 900, "tree": None}},
    ]
    return file(steps)


def many_cases():
    cases = [{"sample": {"a": "9" * 90}}] * 12
    domain = [f"a^{power} > 0" for power in range(240, 256)]
    return file([TRUE], parameters={"a": "1"}, domain=domain, cases=cases)


def long_output():
    """The characteristic polynomial of a diagonal matrix of n different symbols has 2ⁿ terms."""
    x = names("x", 16)
    matrix = [[name if name == other else "0" for other in x] for name in x]
    witness = {"set": "A", "unknown": "m", "vectors": [{}] * len(x), "matrix": matrix}
    empty = {"rule": "core.set", "witness": {"label": "A", "conditions": ["0 > 0"]}}
    return file([empty, {"rule": "dynamics.eigenvalues", "witness": witness}], x, claims=[1], unknowns=["m"])


def many_invariants():
    x = names("x", 40)
    system = {"variables": x, "loss": "0", "invariants": {f"i{name}": name for name in x}}
    steps = [{"rule": "core.set", "witness": {"label": "A"}}, {"rule": "dynamics.regular", "witness": {"set": "A"}}]
    return file(steps, system=system, leaf=dict.fromkeys(system["invariants"], "0"))


def large_model():
    model = {"name": "icl-full", "cov": [["9" if i == j else "1" for j in range(8)] for i in range(8)]}
    return file([TRUE], system={"model": model, "variables": ["v"], "loss": "0"})


# For each, how to make it and the reason for which it is refused.
COSTLY = {
    "a power of 10^17": (lambda: high_power(10**17, 1), "past the limit"),
    "a high power of a sum": (lambda: high_power(100, 12), WORK),
    "squarings of a number": (lambda: squarings("7" * 400, 8), "bits"),
    "squarings of a sum": (lambda: squarings("a + b + c + 1"), "degree"),
    "fewer squarings of a sum": (lambda: squarings("a + b + c + 1", 8), WORK),
    "a long product": (lambda: file([product_of(["x + y + z + 1"], [250])], ("x", "y", "z")), WORK),
    "long coefficients": (lambda: file([product_of([f"{'7' * 100}*x + y + 1"], [250])], ("x", "y")), WORK),
    "terms in many symbols": (wide_terms, WORK),
    "a deep tree": (deep_tree, "64 levels"),
    "many sets": (many_sets, WORK),
    "many cases": (many_cases, WORK),
    "many invariants": (many_invariants, WORK),
    "long output": (long_output, WORK),
    "a large model": (large_model, WORK),
    "a million brackets": (lambda: b"[" * 10**6, "64 levels"),
    "a million digits": (lambda: file([TRUE], loss="9" * 10**6), "digits"),
    "a million terms": (lambda: file([TRUE], loss="x + " * 10**6 + "1"), "terms"),
    "five million values": (lambda: b"[" + b"[]," * 5 * 10**6 + b"0]", "values"),
}


def verify_under_caps(path, seconds, megabytes):
    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_AS, (megabytes << 20, megabytes << 20))

    command = [sys.executable, "-S", "-c", RUN, str(path)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    return subprocess.Popen(command, cwd=Path(__file__).parents[2], preexec_fn=cap, **pipes)
