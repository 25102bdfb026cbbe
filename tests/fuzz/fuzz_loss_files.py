"""Coverage-guided fuzzing of the reader of loss files: python -m tests.fuzz.fuzz_loss_files -max_total_time=300"""

import json
import random
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["rigorflow"]):
    from rigorflow.errors import InputError
    from rigorflow.loading.systems import load_problem

EXAMPLES = Path(__file__).resolve().parents[2] / "docs" / "examples"
TEMPLATE = """variables = ["x", "y"]
loss = {}
[parameters]
a = {}
[symbols]
b = {}
[invariants]
k = {}
"""
DEFAULTS = ["(x*y - a)^2 / b", "1/10", "> 0", "x^2 - y^2"]
WORDS = [*"xyabk()^*/+-−·²½⁻.,<>=≠κ \n0", "**", "1e9", "1e-999", "^99", "!= 0", "/b", "/(b+1)", "[", "]", '"', "real"]


def mutate(data, most_bytes, seed):
    generator = random.Random(seed)
    if generator.random() < 0.5:
        return atheris.Mutate(data, most_bytes)
    at = generator.randint(0, len(data))
    return (data[:at] + generator.choice(WORDS).encode() + data[at:])[:most_bytes]


def loaded_or_explained(data):
    """An input that starts with a digit is one formula of a valid file; any other is a whole file."""
    if data[:1].isdigit():
        formulas = DEFAULTS.copy()
        formulas[data[0] % len(formulas)] = data[1:].decode(errors="ignore")
        data = TEMPLATE.format(*(json.dumps(formula, ensure_ascii=False) for formula in formulas)).encode()
    path.write_bytes(data)
    try:
        load_problem(path)
    except InputError as error:
        assert all(line.isprintable() for line in str(error).split("\n"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path, corpus = Path(folder, "loss.toml"), Path(folder, "corpus")
        corpus.mkdir()
        seeds = [example.read_bytes() for example in EXAMPLES.glob("*.toml")]
        seeds += (f"{place}{formula}".encode() for place, formula in enumerate(DEFAULTS))
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_bytes(seed)
        options = [sys.argv[0], "-timeout=60", "-max_len=1000", *sys.argv[1:], str(corpus)]
        atheris.Setup(options, loaded_or_explained, custom_mutator=mutate)
        atheris.Fuzz()
