"""Coverage-guided fuzzing of the checker: python -m tests.fuzz.fuzz_certificates -max_total_time=300"""

import contextlib
import random
import shutil
import sys
import tempfile

import atheris

with atheris.instrument_imports(include=["rigorflow"]):
    from rigorflow.checker.core import layers
    from rigorflow.checker.core.limits import Refusal
    from rigorflow.checker.present.verdict import check

    for module in (
        *(f"{layer}.rules" for layer in layers.LAYERS if layer != "icl"),
        "icl.models",
        *layers.RESULTS.values(),
    ):
        layers.load(module, set())

from tests.fuzz.mutants import SEEDS, mutated


def mutate(data, most_bytes, seed):
    """Most changes of bytes break the JSON, so half of the changes keep it."""
    if seed % 2:
        # The mutator expects the shape of a certificate, which earlier changes may have destroyed.
        with contextlib.suppress(Exception):
            return mutated(data, random.Random(seed))[:most_bytes]
    return atheris.Mutate(data, most_bytes)


def refused_or_accepted(data):
    try:
        printed = [line for section in check(data).statements for line in section]
    except Refusal as refusal:
        printed = [str(refusal)]
    assert all(line.isprintable() for line in printed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        shutil.copytree(SEEDS, corpus, dirs_exist_ok=True)
        atheris.Setup([sys.argv[0], "-timeout=60", *sys.argv[1:], corpus], refused_or_accepted, custom_mutator=mutate)
        atheris.Fuzz()
