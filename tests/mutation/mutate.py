"""Mutation testing of one layer of the checker with mutmut, on a copy of the tree. See docs/mutation.md."""

import argparse
import ast
import difflib
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MEMORY = 3 * 2**30
# Some branches are reached only by a model, or by a system in any dimension.
FURTHER_TESTS = {
    "core": ["icl", "vectors"],
    "dynamics": ["vectors"],
    "icl": ["vectors"],
    "present": ["core", "results"],
}
CHECKS = {"demand", "require", "require_all", "require_disjoint", "premise", "finish", "demand_numbers"}
SWAPS = {"gt": ["ge"], "ge": ["gt"], "lt": ["le"], "le": ["lt"], "eq": ["ge", "le"]}
BUILTIN_SWAPS = {"all": "any", "any": "all", "min": "max", "max": "min"}
OUTCOMES = {None: "not run", 0: "survived", 1: "killed", 3: "killed", 5: "no test calls it", 33: "no test calls it"}
OUTCOMES |= dict.fromkeys((-24, -9, 24, 36), "killed: ran out of time")
CONFIGURATION = """\
[tool.mutmut]
source_paths = ["rigorflow"]
only_mutate = ["rigorflow/checker/{layer}/*"]
also_copy = ["proofs", "certificates", "docs"]
pytest_add_cli_args_test_selection = {tests}
pytest_add_cli_args = ["-p", "no:cacheprovider", "-p", "no:xdist", "--assert=plain", "--tb=no"]
disable_mutation_types = ["string.lower", "string.upper"]
use_git_change_detection = false
timeout_multiplier = 5.0

[tool.pytest.ini_options]
pythonpath = ["."]
addopts = "--import-mode=importlib"
"""


def called(node):
    return getattr(node.func, "id", getattr(node.func, "attr", "")) if isinstance(node, ast.Call) else ""


class Expose(ast.NodeTransformer):
    """Rewrites code, without changing its meaning, so that mutmut's own operators make the faults that matter here."""

    def visit_FunctionDef(self, node):
        # mutmut skips decorated functions, and every rule is one. A cache would hide a mutant.
        self.generic_visit(node)
        decorators = [ast.unparse(decorator) for decorator in node.decorator_list]
        if decorators in (["staticmethod"], ["classmethod"]):
            return node
        node.decorator_list = []
        kept = [decorator for decorator in reversed(decorators) if not decorator.startswith(("lru_cache", "cache("))]
        return [node, *(ast.parse(f"{node.name} = {decorator}({node.name})").body[0] for decorator in kept)]

    def visit_Expr(self, node):
        # Mutating `if True` deletes a check.
        self.generic_visit(node)
        name = called(node.value).lstrip("_")
        is_check = name in CHECKS or name.startswith(("check", "require", "reserve", "pay"))
        return ast.If(ast.Constant(True), [node], []) if is_check else node

    def visit_Call(self, node):
        # Mutating the index of `(gt, ge)[0]` makes a strict hypothesis weak.
        self.generic_visit(node)
        name = getattr(node.func, "id", "")
        others = [f"_atoms().{other}" for other in SWAPS.get(name, [])]
        for other in [BUILTIN_SWAPS[name]] if name in BUILTIN_SWAPS else others:
            node.func = ast.parse(f"({ast.unparse(node.func)}, {other})[0]", mode="eval").body
        return node


class WithoutMessages(ast.NodeTransformer):
    def visit_Call(self, node):
        self.generic_visit(node)
        if called(node) == "demand":
            node.args = node.args[:1]
        elif called(node) in ("Refusal", "Unfinished", "InputError", "TypeError", "add_argument", "_Parser"):
            node.args = node.args if called(node) == "add_argument" else []
            node.keywords = [
                word for word in node.keywords if word.arg not in ("help", "metavar", "description", "prog")
            ]
        return node


class WithoutPrices(ast.NodeTransformer):
    def visit_Call(self, node):
        self.generic_visit(node)
        if called(node) in ("spend", "make_room"):
            node.args = []
        return node


class WithoutStrictZips(ast.NodeTransformer):
    def visit_Call(self, node):
        self.generic_visit(node)
        if called(node) == "zip":
            node.keywords = []
        return node


KINDS = {"a message": WithoutMessages, "a price": WithoutPrices, "zip's strict": WithoutStrictZips}


def prepare(layer, folder):
    shutil.rmtree(folder / "mutants", ignore_errors=True)
    for name in ("rigorflow", "proofs", "certificates", "docs", "tests"):
        shutil.rmtree(folder / name, ignore_errors=True)
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for path in (folder / "rigorflow/checker" / layer).rglob("*.py"):
        text = ast.unparse(ast.fix_missing_locations(Expose().visit(ast.parse(path.read_text()))))
        path.write_text(f"{text}\n_atoms = lambda: __import__('rigorflow.checker.core.atoms', fromlist=['eq'])\n")
    tests = [f"tests/checker/{name}" for name in (layer, *FURTHER_TESTS.get(layer, []))]
    tests = [path for path in tests if (ROOT / path).is_dir()]
    (folder / "pyproject.toml").write_text(CONFIGURATION.format(layer=layer, tests=json.dumps(tests)))


def restrain():
    os.nice(5)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


def without_name(function):
    return ast.unparse(function).replace(function.name, "f", 1)


def kind_of_change(before, after):
    for kind, blind in KINDS.items():
        if ast.dump(blind().visit(ast.parse(before))) == ast.dump(blind().visit(ast.parse(after))):
            return kind
    return None


def mutants(layer, folder):
    """Each mutant's name and outcome, with its change unless it was killed or is of a harmless kind."""
    for meta in sorted((folder / "mutants/rigorflow/checker" / layer).rglob("*.py.meta")):
        tree = ast.parse(meta.with_suffix("").read_text())
        functions = {node.name: node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
        for key, code in json.loads(meta.read_text())["exit_code_by_key"].items():
            outcome = OUTCOMES.get(code, f"not decided: exit code {code}")
            if outcome.startswith("killed"):
                yield key, outcome, None
                continue
            name = key.rpartition(".")[2]
            before, after = (without_name(functions[each]) for each in (f"{name.rpartition('_')[0]}_orig", name))
            if kind := kind_of_change(before, after):
                yield key, f"not killed, and changes only {kind}", None
            else:
                lines = difflib.unified_diff(before.splitlines(), after.splitlines(), n=1, lineterm="")
                yield key, outcome, "\n".join(list(lines)[3:])


def report(layer, folder):
    counts = Counter()
    for key, outcome, change in mutants(layer, folder):
        counts[outcome] += 1
        if change and outcome != OUTCOMES[None]:
            print(f"{key}: {outcome}\n{change}\n")
    for outcome, count in sorted(counts.items()):
        print(f"{count:6}  {outcome}")
    print(f"{counts.total():6}  in all")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("layer", choices=[path.parent.name for path in ROOT.glob("rigorflow/checker/*/__init__.py")])
    parser.add_argument("--again", action="store_true", help="run the present tests on what the last run left alive")
    parser.add_argument("--report", action="store_true", help="only print the outcome of the last run")
    options = parser.parse_args()
    folder = Path(tempfile.gettempdir()) / f"rigorflow-mutation-{options.layer}"
    if not options.report:
        command = [sys.executable, "-m", "mutmut", "run", "--max-children", "1"]
        if options.again:
            shutil.copytree(ROOT / "tests", folder / "tests", dirs_exist_ok=True)
            (folder / "mutants/mutmut-stats.json").unlink(missing_ok=True)
            command += [key for key, _, change in mutants(options.layer, folder) if change]
        else:
            prepare(options.layer, folder)
        with (folder / "log").open("w") as log:
            finished = subprocess.run(command, cwd=folder, stdout=log, stderr=log, preexec_fn=restrain, check=False)
        if finished.returncode:
            sys.exit(f"mutmut failed: see {folder / 'log'}")
    report(options.layer, folder)


if __name__ == "__main__":
    main()
