"""Imports point one way, toward the checker, and the public API is what the docs say."""

import ast
import importlib.util
from pathlib import Path

import pytest

import rigorflow
from rigorflow import builder

ROOT = Path(__file__).resolve().parents[1]
ORDER = [
    "checker",
    "errors",
    "files",
    "exact",
    "models",
    "runtime",
    "prover",
    "builder",
    "icl",
    "proofs",
    "reporting",
    "coq",
    "api",
    "cli",
    "__main__",
]
# A script that runs alone hands over to the command line.
EXCEPTIONS = {("rigorflow/proofs/support.py", "cli")}
SOURCES = sorted([*ROOT.glob("rigorflow/*/**/*.py"), *ROOT.glob("rigorflow/[a-z]*.py"), *ROOT.glob("proofs/*.py")])


def imported_parts(path):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        names = []
        if isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        yield from (name.split(".")[1] for name in names if name.startswith("rigorflow."))


def test_imports_point_toward_the_checker():
    wrong = set()
    for path in SOURCES:
        parts = path.relative_to(ROOT).with_suffix("").parts
        own = ORDER.index(parts[1] if parts[0] == "rigorflow" else parts[0])
        wrong |= {
            (path.relative_to(ROOT).as_posix(), part) for part in imported_parts(path) if part in ORDER[own + 1 :]
        }
    assert wrong == EXCEPTIONS


def test_the_public_names():
    commands = {"prove", "verify", "show", "model", "compare", "critical", "orbit", "basins", "analyze", "report"}
    assert set(rigorflow.__all__) == commands | {"export_checker", "export_coq", "InputError", "Undecided"}
    assert all(callable(getattr(rigorflow, name)) for name in rigorflow.__all__)
    assert set(builder.__all__) == {"Certificate", "Proof", "certify", "split", "eq", "ne", "ge", "gt", "le", "lt"}
    with pytest.raises(AttributeError):
        rigorflow.no_such_name  # noqa: B018
