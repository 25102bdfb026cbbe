"""Mutation testing of the checker, on a copy of the tree. See docs/mutation.md."""

import argparse
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import chdir
from itertools import takewhile
from operator import eq
from pathlib import Path

import pytest
from mutants import functions, harmless_kinds, mutants
from trials import KILLED, SURVIVED, UNREACHED, Trials

ROOT = Path(__file__).resolve().parents[2]
CHECKER = "rigorflow/checker"
MEMORY = 3 * 2**30
CONTEXT = 40  # characters
NOT_RUN = "not run"
# These read the source, or run it in another process, and so never meet a mutant.
BLIND_TESTS = ["tests/checker/test_source.py", "tests/checker/test_costly_files.py"]


def git(*words):
    return subprocess.run(["git", *words], cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def code_at(revision):
    paths = [path for path in git("ls-tree", "-r", "--name-only", revision, CHECKER).split() if path.endswith(".py")]
    return {function.code for path in paths for function in functions(path, git("show", f"{revision}:{path}"))}


def chosen_functions(places, revision, skipped):
    old = code_at(revision) if revision else set()
    paths = [path for place in places for path in (sorted(place.rglob("*.py")) if place.is_dir() else [place])]
    return [
        function
        for path in dict.fromkeys(paths)
        for function in functions(str(path.relative_to(ROOT)), path.read_text(encoding="utf-8"))
        if function.code not in old and function.name not in skipped
    ]


def place_in_checker(text):
    place = ROOT / CHECKER / text.removeprefix(f"{CHECKER}/")
    if not place.exists():
        raise argparse.ArgumentTypeError(f"{CHECKER} has no '{text}'")
    return place


def recorded(record):
    """The latest outcome of each mutant. A later run, with other tests, does not make a survivor unreached."""
    outcomes = {}
    for key, outcome, remark in map(json.loads, record.read_text().splitlines() if record.exists() else []):
        if outcome != UNREACHED or key not in outcomes:
            outcomes[key] = outcome, remark
    return outcomes


class Campaign:
    """A pytest plugin that takes over once the tests are collected."""

    def __init__(self, waiting, options):
        self.waiting, self.options = waiting, options

    def pytest_runtestloop(self, session):
        if session.testsfailed or not session.items:
            return None
        trials = Trials({mutant.function for mutant in self.waiting}, session.items, self.options.patience)
        used = f"{len(trials.seconds)} of {len(session.items)} tests"
        print(f"{len(self.waiting)} mutants to run. {used} pass in time, and are used.", flush=True)
        with self.options.record.open("a", buffering=1) as record:
            for mutant in self.waiting:
                print(json.dumps([mutant.key, *trials.outcome(mutant)]), file=record)
        return True


def run(waiting, options):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    os.nice(5)
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(ROOT, Path(folder).resolve() / "tree", ignore=shutil.ignore_patterns(".*"))
        sys.path.insert(0, str(copy))
        arguments = ["-qq", "--assert=plain", f"--basetemp={folder}/tests", *options.tests]
        arguments += [f"--ignore={path}" for path in BLIND_TESTS]
        with chdir(copy):
            if pytest.main(arguments, plugins=[Campaign(waiting, options)]):
                sys.exit("The tests could not be run.")


def shared(first, second):
    """The length of their common beginning."""
    return sum(takewhile(bool, map(eq, first, second)))


def change(mutant):
    """What differs, as ⟦old → new⟧, with a little of the line on each side."""
    old, new = (re.findall(r"\w+|\s+|.", text) for text in (mutant.function.text, mutant.text))
    start = shared(old, new)
    end = shared(old[start:][::-1], new[start:][::-1])
    was, becomes = (" ".join("".join(words[start : len(words) - end]).split()) for words in (old, new))
    before, after = "".join(old[:start]).rpartition("\n")[2], "".join(old[len(old) - end :]).partition("\n")[0]
    return f"{before.lstrip()[-CONTEXT:]}⟦{was} → {becomes}⟧{after[:CONTEXT]}"


def report(kinds, outcomes):
    counts, last = defaultdict(Counter), None
    for mutant, kind in kinds.items():
        outcome, remark = (f"only {kind}", "") if kind else outcomes.get(mutant.key, (NOT_RUN, ""))
        counts[Path(mutant.function.path).parent][outcome] += 1
        if outcome in (SURVIVED, UNREACHED):
            if mutant.function != last:
                print(last := mutant.function)
            print(f"    {change(mutant)}    # {remark or outcome}")
    for folder, count in counts.items():
        print(f"\n{folder}: {count.total()} mutants")
        for outcome, number in sorted(count.items()):
            print(f"{number:6}  {outcome}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("places", nargs="*", type=place_in_checker, help="files or folders of the checker, in the order wanted")
    add("--since", metavar="REVISION", help="only functions whose code was nowhere in the checker at this revision")
    add("--skip", nargs="+", default=[], metavar="NAME", help="leave out the functions with these names")
    add("--tests", nargs="+", default=["tests/checker"], metavar="PATH", help="the tests to use")
    add("--patience", type=float, default=2, metavar="SECONDS", help="start no more tests on a mutant after this time")
    add("--record", type=Path, default=ROOT / ".mutation.jsonl", metavar="FILE", help="where outcomes are kept")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--resume", action="store_true", help="run only the mutants that have no outcome on record")
    mode("--again", action="store_true", help="run only the mutants that are not on record as killed")
    mode("--report", action="store_true", help="run nothing")
    options = parser.parse_args()
    options.record = options.record.resolve()

    kinds = {}
    for function in chosen_functions(options.places or [ROOT / CHECKER], options.since, options.skip):
        made = list(mutants(function))
        kinds.update(zip(made, harmless_kinds(function, made), strict=True))
    known = recorded(options.record) if options.resume or options.again else {}
    done = {key for key, (outcome, _) in known.items() if options.resume or outcome.startswith(KILLED)}
    waiting = [mutant for mutant, kind in kinds.items() if not kind and mutant.key not in done]
    if waiting and not options.report:
        run(waiting, options)
    report(kinds, recorded(options.record))


if __name__ == "__main__":
    main()
