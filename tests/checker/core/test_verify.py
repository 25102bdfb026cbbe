"""The checker's own command."""

import json
import os
import sys
from pathlib import Path

import pytest

from rigorflow.checker.core import names
from rigorflow.checker.present.checked import certificate_files, check_file
from rigorflow.checker.present.terminal import InputError
from rigorflow.checker.present.verify import main
from tests.checker.support import Toy, encoded

TRIVIAL = {"rule": "core.cut", "witness": {"given": ["x > 0"], "then": ["x >= 0"]}}
BOUNDED = {"rule": "dynamics.bounded", "witness": {"power": 1, "offset": "0", "slope": "1"}}
SETTING = ["The state is 𝐱 = (x).", "The loss is L(𝐱) = x².", "Orbits solve d𝐱/dt = −∇L(𝐱), and the Hessian is +∂²L."]
CLAIMS = ["For all 𝐱: if x > 0, then x ≥ 0.", "Every orbit exists for all t ≥ 0 and obeys |𝐱(t)|² ≤ L(𝐱(0))."]
THEOREM = "a bounded solution of a smooth ODE exists for all time"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(names.pkgutil, "get_data", lambda *_: CLAIMS[1].encode())
    toy = Toy("x^2", "x")
    Path("good/inner").mkdir(parents=True)
    Path("empty").mkdir()
    Path("good/named.json").write_bytes(encoded(toy.section([TRIVIAL, BOUNDED], [0, 1]), name="bound"))
    Path("good/inner/plain.json").write_bytes(encoded(toy.section([TRIVIAL])))
    Path("good/notes.txt").write_text("not a certificate")
    Path("bad.json").write_text("[]")


def run(capsys, *arguments):
    code = main(arguments)
    return code, *capsys.readouterr()


def test_a_proof_is_printed(capsys):
    lines = [
        "PROVED bound: good/named.json",
        "",
        *(f"  {line}" for line in SETTING),
        "",
        f"  1. {CLAIMS[0]}",
        f"  2. {CLAIMS[1]}",
        "",
        "  Rests on:",
        f"  - {THEOREM}",
        "  Layers of the checker: core, dynamics",
    ]
    assert run(capsys, "--expect", "bound", "good/named.json") == (0, "\n".join(lines) + "\n", "")


def test_a_folder_is_searched(capsys):
    code, out, _ = run(capsys, "good")
    assert code == 0
    assert out.startswith("PROVED (unnamed): good/inner/plain.json\n")
    assert "  - exact algebra alone\n  Layers of the checker: core\n\nPROVED bound" in out


def test_json(capsys):
    proved = {
        "path": "good/named.json",
        "status": "proved",
        "name": "bound",
        "statements": SETTING + CLAIMS,
        "theorems": [THEOREM],
        "layers": ["core", "dynamics"],
        "result": None,
    }
    code, out, _ = run(capsys, "good/named.json", "--json")
    assert (code, json.loads(out)) == (0, {"status": "proved", "certificates": [proved]})
    rejected = {"path": "bad.json", "status": "rejected", "reason": "expected an object", "name": None, "result": None}
    rejected |= {"statements": [], "theorems": [], "layers": []}
    code, out, _ = run(capsys, "bad.json", "--json", "good/named.json")
    expected = {"status": "rejected", "reason": "bad.json was rejected", "certificates": [rejected, proved]}
    assert (code, json.loads(out)) == (1, expected)


def test_one_bad_file_or_missing_name_fails_the_run(capsys):
    code, out, _ = run(capsys, "good", "bad.json", "--expect", "bound", "--expect", "other")
    assert code == 1
    assert out.endswith(
        "REJECTED bad.json\n  expected an object\n\n"
        "FAILED: bad.json was rejected; no certificate earned the name 'other'\n"
    )
    assert run(capsys, "good/inner", "--expect", "bound")[0] == 1


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["good", "empty"], "no certificate (*.json) was found in empty"),
        (["missing.json"], "cannot read missing.json: No such file or directory"),
        (["a\0"], "a\\x00 is not a path"),
        (["a" * 5000], "File name too long"),
        ([], "PATH"),
        (["good", "--trust"], "--trust"),
    ],
    ids=["an empty folder", "a missing file", "a null byte", "a long name", "no path", "an unknown option"],
)
def test_bad_arguments(capsys, arguments, reason):
    code, out, error = run(capsys, *arguments)
    assert (code, out) == (2, "")
    assert error.startswith("error: ")
    assert reason in error
    code, out, error = run(capsys, *arguments, "--json")
    answer = json.loads(out)
    assert reason in answer.pop("reason")
    assert (code, answer, error) == (2, {"status": "error", "certificates": []}, "")


def test_no_file_is_no_success():
    with pytest.raises(InputError, match="no certificate was given"):
        certificate_files([])


def test_a_file_name_cannot_forge_a_line():
    path = Path("bad.json").rename("a\nPROVED κ\x1b")
    assert str(check_file(path)) == "REJECTED a\\nPROVED κ\\x1b\n  expected an object"


@pytest.mark.parametrize(("path", "code"), [("good", 0), ("bad.json", 1)])
def test_a_closed_pipe_changes_no_verdict(monkeypatch, path, code):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        assert main([path]) == code


def test_mathematics_is_printed_in_any_locale(monkeypatch):
    with open("out", "w", encoding="ascii") as stream:
        monkeypatch.setattr(sys, "stdout", stream)
        main(["good"])
    assert SETTING[0] in Path("out").read_text(encoding="utf-8")
