"""Running Coq, and small certificates that between them take every path of the exporter."""

import os
import re
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import pytest

from tests.checker.support import Toy, expanded, written_atoms

STANDARD_AXIOMS = {
    "ClassicalDedekindReals.sig_forall_dec",
    "ClassicalDedekindReals.sig_not_dec",
    "Classical_Prop.classic",
    "FunctionalExtensionality.functional_extensionality_dep",
}


def _compile(text: str, folder: Path) -> subprocess.CompletedProcess[str]:
    (folder / "Exported.v").write_text(text, encoding="utf-8")
    return subprocess.run(["coqc", "-q", "Exported.v"], cwd=folder, capture_output=True, encoding="utf-8", timeout=900)


@cache
def _missing() -> str | None:
    if not shutil.which("coqc"):
        return "coqc is not installed (Debian: coq)"
    with tempfile.TemporaryDirectory() as folder:
        found = _compile("From Coquelicot Require Rcomplements.", Path(folder)).returncode == 0
    return None if found else "Coquelicot is not installed (Debian: libcoq-coquelicot)"


def need_coq() -> None:
    if reason := _missing():
        (pytest.fail if os.environ.get("RIGORFLOW_REQUIRE_TOOLS") else pytest.skip)(reason)


def run_coq(text: str, folder: Path) -> subprocess.CompletedProcess[str]:
    need_coq()
    return _compile(text, folder)


def axioms(output: str) -> set[str]:
    """The names that `Print Assumptions` lists."""
    return set(re.findall(r"^(\S+)", output.replace("Closed under the global context", ""), re.MULTILINE)) - {"Axioms:"}


def failing_statement(text: str, folder: Path) -> str | None:
    """The name of the theorem or lemma in whose proof Coq stops, or None if the file compiles."""
    run = run_coq(text, folder)
    if run.returncode == 0:
        return None
    line = int(re.findall(r"line (\d+), characters [\d-]+:\nError", run.stderr)[0])
    return re.findall(r"^(?:Theorem|Lemma) (\S+)", "\n".join(text.split("\n")[:line]), re.MULTILINE)[-1]


def step(rule, *premises, case=None, **witness):
    return {"rule": rule, "from": premises, "witness": witness} | ({} if case is None else {"case": case})


def square(base, weight="1", *factors):
    return {"weight": weight, "square": expanded(base), "factors": factors}


def refute(given, then, strict, *squares, multiples=(), case=None):
    times = [{"times": expanded(multiplier), "atom": atom} for multiplier, atom in multiples]
    clause = {"given": written_atoms(given), "then": written_atoms(then)}
    return step("core.refute", case=case, **clause, strict=strict, squares=squares, multiples=times)


def cut(given, then, *premises, case=None):
    return step("core.cut", *premises, case=case, given=written_atoms(given), then=written_atoms(then))


def define(symbol, numerator, denominator, *premises, root=False):
    parts = {"numerator": expanded(numerator), "denominator": expanded(denominator)}
    return step("core.define", *premises, symbol=symbol, root=root, **parts)


def quartic():
    """x' = −x³, whose orbits other than 0 blow up backward."""
    return Toy("x^4/4", "x").section([step("dynamics.bounded", power=2, offset="0", slope="4")])


def logic():
    toy = Toy("0", parameters={"a": 1}, domain="a > 0", unknowns="s")
    steps = [
        refute("x*y = 0", "x = 0, y = 0", [1, 2], multiples=[("-1", 0)]),
        refute("x != 0", "x^2 > 0", [0, 0], square("1", "1", 1)),
        refute("x > 0, x*y = 0", "y = 0", [0, 2], multiples=[("-1", 1)]),
        refute("x^2 + 1 = 0", "", [], square("2/3*x", "9/4"), square("0"), multiples=[("-1", 0)]),
        refute("", "1 > 0", [], square("1", "1", 0)),
        refute("x > 0", "x^3 > 0", [0, 0, 0], square("1", "1", 1)),
        cut("x*y = 0, y < 0", "x >= 0", 0),
        cut("x^2 <= 0", "x <= 0", 1),
        cut("", "0 = 0"),
        cut("0 > 0", "s > 0"),
        cut("", "s > 0, s <= 0"),
        cut("x = 0, x = 0, 1 > 0", "x >= 0, x >= 0"),
        cut("y > 0, x*y = 0, x^2 > 0, 1 >= 0", "x = 0, 0 > 1", 0, 4),
        refute("s^2 + a <= 0, a > 0", "", [1], square("s"), square("1", "1", 0)),
        refute("s^2 + a > 0", "a > -s^2 - 1", [0], square("1"), square("1", "1", 1)),
        cut("", "a >= 0", 13, 14),
        cut("", "a != 1", case=0),
        cut("", "a != 1, y = 0", 16, case=0),
        step("core.loss-form", form="a", factor="2/3", constant="a"),
        step("dynamics.invariant", function="x^2 - 1/2*a*y"),
        step("dynamics.invariant", function="0"),
        step("dynamics.flow", variable="y", velocity="0"),
    ]
    cases = [{"when": ["a - 1 > 0"], "sample": {"a": "2"}}]
    return toy.section(steps, list(range(len(steps))), cases=cases)


def definitions():
    """The invariant is constant only because r = 1/b."""
    system = {"variables": ["x", "y"], "loss": expanded("(r*x + y)^2/3"), "invariants": {"k": expanded("b*x - y")}}
    heading = {"system": system, "parameters": {"b": "1"}, "domain": ["b > 0"], "reciprocals": {"r": "b"}}
    steps = [
        define("p", "b/2", "1/3", root=True),
        define("q", "-1/2", "-p/3", root=True),
        define("w", "q/5", "-2*p"),
        define("two", "2", "1", root=True),
        refute("", "2*q^4 = 3*r", [0]),
        refute("", "10*w*p + q = 0", [0]),
        refute("", "two^5 = 4*two", [0]),
    ]
    return heading | {"steps": steps, "claims": [4, 5, 6]}


def rates():
    """x' = −a·x, y' = 0. The second bound and rate hold only in a case, the last only on the leaf, below a ceiling."""
    toy = Toy("a*x^2/2", parameters={"a": 1}, domain="a > 0", invariants={"k": "-2*y"}, leaf={"k": 3})
    steps = [
        define("c", "2", "a"),
        refute("a > 0", "c >= 0", [0, 1], square("1", "2")),
        refute("", "a*c*x^2 >= 2*x^2", [0]),
        step("dynamics.bounded", 1, 2, power=1, offset="1/4*k^2", slope="c"),
        step("dynamics.rate", 3, floor="0", speed="2*a"),
        refute("a > 1", "a*x^2 >= x^2", [1], square("x", "1", 0)),
        step("dynamics.bounded", 5, case=0, power=1, offset="1/4*k^2", slope="2"),
        refute("a > 1, a > 0", "a^2*x^2 >= a*x^2", [2], square("x", "1", 0, 1)),
        step("dynamics.rate", 6, 7, case=0, floor="0", speed="2"),
        step("dynamics.rate", 3, floor="0", speed="2*a", on_leaf=True, ceiling="1/2*a"),
        step("dynamics.flow", case=0, variable="x", velocity="-a*x"),
        step("dynamics.invariant", case=0, function="y^3"),
    ]
    cases = [{"when": ["a - 1 > 0"], "sample": {"a": "2"}}]
    return toy.section(steps, [3, 4, 6, 8, 9, 10, 11], cases=cases)


def named(variables, parameter, defined, unknown, invariant):
    """L is the squared norm without its last coordinate, which is the invariant."""
    *moving, last = variables
    loss = " + ".join(f"{name}^2" for name in moving)
    toy = Toy(loss, " ".join(variables), parameters={parameter: 1}, domain=f"{parameter} > 0", unknowns=unknown)
    toy.heading["system"]["invariants"] = {invariant: last}
    steps = [
        define(defined, parameter, "1", root=True),
        refute("", f"({unknown}*{defined})^2 = {unknown}^2*{parameter}", [0]),
        step("dynamics.bounded", power=1, offset=f"{invariant}^2", slope="1"),
    ]
    return toy.section(steps, [1, 2])
