"""Running collected tests on a mutant. Each trial is a forked process, in which one function has other code."""

import ast
import builtins
import gc
import math
import os
import pickle
import signal
import time
import traceback
from collections import defaultdict
from importlib import import_module
from pathlib import Path
from types import FunctionType

import pytest
from _pytest.runner import runtestprotocol

KILLED, OUT_OF_TIME, UNREACHED, SURVIVED = "killed", "killed: ran out of time", "no test reaches it", "survived"
ENTRY = 1  # the line of `def`


def forked(job):
    """What the job returns in a child process, or None if the child is killed by a signal."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            with open(writing, "wb") as pipe:
                pickle.dump(job(), pipe)
            os._exit(0)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
    os.close(writing)
    with open(reading, "rb") as pipe:
        data = pipe.read()
    return None if os.WIFSIGNALED(os.waitpid(child, 0)[1]) else pickle.loads(data)


def passes(test, seconds):
    test.repr_failure = lambda *_: ""  # a traceback takes longer to write than most tests take to run
    signal.setitimer(signal.ITIMER_PROF, seconds)
    reports = runtestprotocol(test, log=False)
    signal.setitimer(signal.ITIMER_PROF, 0)
    return not any(report.failed for report in reports)


def statement_lines(function):
    return {node.lineno for node in ast.walk(ast.parse(function.text)) if isinstance(node, ast.stmt)}


class Marked(ast.NodeTransformer):
    """Has each statement of a function note that it is reached."""

    def __init__(self, number):
        self.number = number

    def visit(self, node):
        self.generic_visit(node)
        if not isinstance(node, ast.stmt):
            return node
        mark = ast.parse(f"_reached.add(({self.number}, {node.lineno}))").body[0]
        if node.lineno == ENTRY:
            node.body.insert(0, mark)
            return node
        return [mark, node]


class Trials:
    """Runs each test once, to learn its time and the statements that it reaches; then tries mutants."""

    def __init__(self, functions, tests, patience):
        self.tests, self.patience = tests, patience
        self.numbers = {function: number for number, function in enumerate(functions)}
        for path in {function.path for function in functions}:
            import_module(path.removesuffix(".py").removesuffix("/__init__").replace("/", "."))
        # Names that a mutant may use, and its module may lack.
        vars(builtins).update(_atoms=import_module("rigorflow.checker.core.atoms"), floor=math.floor, ceil=math.ceil)
        self.live = {
            (each.__code__.co_filename, each.__code__.co_firstlineno, each.__code__.co_name): each
            for each in gc.get_objects()
            if type(each) is FunctionType
        }
        self.caches = [
            value
            for function in functions
            for value in self.running(function).__globals__.values()
            if hasattr(value, "cache_clear")
        ]
        gc.freeze()
        self.seconds, self.reaching = forked(self.measure)
        self.killers = defaultdict(list)

    def running(self, function):
        return self.live[str(Path(function.path).resolve()), function.first_line, function.name]

    def install(self, function, text):
        # The class gives `super()` its cell.
        tree = ast.parse(f"class {function.owner or 'Owner'}: pass")
        tree.body[0].body = ast.parse(text).body
        old, made = self.running(function), {}
        if old.__code__.co_freevars:  # a mutant that drops `super()` must still take the cell
            tree.body[0].body[0].body += ast.parse("__class__").body
        exec(compile(tree, function.path, "exec"), old.__globals__, made)
        new = vars(made.popitem()[1])[function.name]
        new = getattr(new, "__func__", new)
        old.__code__, old.__defaults__, old.__kwdefaults__ = new.__code__, new.__defaults__, new.__kwdefaults__

    def run(self, index, seconds):
        for cache in self.caches:
            cache.cache_clear()
        return passes(self.tests[index], seconds)

    def measure(self):
        """A test that fails with no mutant, or that takes longer than our patience, is left out."""
        builtins._reached = reached = set()
        for function, number in self.numbers.items():
            self.install(function, ast.unparse(Marked(number).visit(ast.parse(function.text))))
        signal.signal(signal.SIGPROF, lambda *_: pytest.fail("too slow"))
        seconds, reaching = {}, defaultdict(list)
        for index in range(len(self.tests)):
            reached.clear()
            start = time.process_time()
            if self.run(index, self.patience):
                seconds[index] = time.process_time() - start
                for statement in reached:
                    reaching[statement].append(index)
        return seconds, reaching

    def in_order(self, function, indices):
        """First those that killed another mutant of the function. Then the fastest, favouring its own layer's."""
        layer = Path(function.path).parent.name
        killers = [index for index in self.killers[function] if index in indices]

        def cost(index):
            return self.seconds[index] * (1 if self.tests[index].path.parent.name == layer else 10)

        return killers + sorted(indices.difference(killers), key=cost)

    def first_to_fail(self, mutant, order):
        """The test that kills the mutant, if one does, and how many passed before it."""
        self.install(mutant.function, mutant.text)
        for count, index in enumerate(order):
            if time.process_time() > self.patience:
                return None, count
            if not self.run(index, 0.5 + 5 * self.seconds[index]):
                return index, count
        return None, len(order)

    def outcome(self, mutant):
        """The outcome, and a remark on it."""
        function = mutant.function
        line = mutant.line if mutant.line in statement_lines(function) else ENTRY
        order = self.in_order(function, set(self.reaching[self.numbers[function], line]))
        if not order:
            return UNREACHED, ""
        answer = forked(lambda: self.first_to_fail(mutant, order))
        if answer is None:
            return OUT_OF_TIME, ""
        killer, count = answer
        if killer is None:
            return SURVIVED, f"{count} of {len(order)} tests"
        self.killers[function] = [killer, *(index for index in self.killers[function] if index != killer)]
        return KILLED, self.tests[killer].nodeid
