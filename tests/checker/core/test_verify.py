"""The checker's own command."""

import json
import os
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import rigorflow
from rigorflow.checker.core import limits
from rigorflow.checker.present import checked as checked_module
from rigorflow.checker.present.checked import certificate_files, check_file
from rigorflow.checker.present.terminal import InputError, wrapped
from rigorflow.checker.present.verify import main
from tests.checker.support import Toy, encoded, hold_name

TRIVIAL = {"rule": "core.cut", "witness": {"given": ["x > 0"], "then": ["x >= 0"]}}
BOUNDED = {"rule": "dynamics.bounded", "witness": {"power": 1, "offset": "0", "slope": "1"}}
SETTING = ["The state is 𝐱 = (x).", "The loss is L(𝐱) = x².", "Orbits solve d𝐱/dt = −∇L(𝐱), and the Hessian is +∂²L."]
CLAIMS = ["For all 𝐱: if x > 0, then x ≥ 0.", "Every orbit exists for all t ≥ 0 and obeys |𝐱(t)|² ≤ L(𝐱(0))."]
THEOREM = "a bounded solution of a smooth ODE exists for all time"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    toy = Toy("x^2", "x")
    hold_name(monkeypatch, "bound", [toy.section([BOUNDED])], "A bound.\n- Orbits stay near. [1.1]\n")
    Path("good/inner").mkdir(parents=True)
    Path("empty").mkdir()
    Path("good/named.json").write_bytes(encoded(toy.section([TRIVIAL, BOUNDED], [0, 1]), name="bound"))
    Path("good/inner/plain.json").write_bytes(encoded(toy.section([TRIVIAL])))
    Path("good/notes.txt").write_text("not a certificate")
    Path("bad.json").write_text("[]")


def run(capsys, *arguments):
    code = main(arguments)
    return code, *capsys.readouterr()


MAIN_THEOREM = [
    "PROVED bound: good/named.json",
    "  A bound.",
    "  (a) Orbits stay near. [2]",
    "  Also proved, and not part of bound: statement 1 of section 1.",
]
TRUSTED = ["  Rests on these classical theorems:", f"  - {THEOREM}", "  Layers of the checker: core, dynamics"]


def test_a_proof_is_printed(capsys):
    lines = [
        *MAIN_THEOREM,
        "",
        "  Section 1 of 1: part of bound, but for statement 1",
        "",
        *(f"  {line}" for line in SETTING),
        "",
        f"  1. {CLAIMS[0]}",
        f"  2. {CLAIMS[1]}",
        "",
        *TRUSTED,
    ]
    assert run(capsys, "--expect", "bound", "good/named.json") == (0, "\n".join(lines) + "\n", "")


def test_several_files_give_their_main_theorems_and_one_list(capsys):
    lines = [
        "PROVED (unnamed): good/inner/plain.json",
        "  1 statement in 1 section, which --full prints.",
        "",
        *MAIN_THEOREM,
        "",
        "All that is proved above:",
        *TRUSTED,
        "",
        "Brackets cite statements, as SECTION.NUMBER where there are several sections; --full prints them.",
        "",
        "All 2 certificates are proved.",
    ]
    assert run(capsys, "good") == (0, "\n".join(lines) + "\n", "")


def test_full_gives_each_file_as_it_is_printed_alone(capsys):
    alone = [run(capsys, path)[1] for path in ("good/inner/plain.json", "good/named.json")]
    assert alone[0].endswith(f"  1. {CLAIMS[0]}\n\n  Rests on exact algebra alone.\n  Layers of the checker: core\n")
    assert "Section" not in alone[0]
    assert run(capsys, "good", "--full")[1] == "\n".join([*alone, "All 2 certificates are proved.\n"])


def test_steps_are_those_of_show(capsys):
    shown = rigorflow.show("good/named.json")
    assert f"    1 * {CLAIMS[1]}\n        by bounded\n        using {THEOREM}" in str(shown)
    assert f"\n{shown}\n" in run(capsys, "good", "--steps")[1]
    rejected, proved = json.loads(run(capsys, "bad.json", "good/named.json", "--steps", "--json")[1])["certificates"]
    assert (rejected["steps"], proved["steps"]) == ([], shown.to_json()["steps"])


def test_steps_that_are_too_long_to_word_are_no_rejection(capsys, monkeypatch):
    verdict = replace(check_file(Path("good/named.json")).verdict, work=1)
    monkeypatch.setattr(checked_module, "check", lambda *_: verdict)
    monkeypatch.setattr(limits, "MAX_WORK", 1)
    code, _, error = run(capsys, "good", "--steps")
    assert code == 2
    assert "the proof is valid, but its steps are too long to print" in error


@pytest.mark.parametrize(
    ("flags", "keywords"), [([], {}), (["--full"], {"full": True}), (["--steps"], {"steps": True})]
)
def test_each_flag_is_a_keyword(capsys, flags, keywords):
    result = rigorflow.verify(["good", "bad.json"], **keywords)
    assert run(capsys, "good", "bad.json", *flags)[1] == f"{result}\n"
    assert json.loads(run(capsys, "good", "bad.json", "--json", *flags)[1]) == result.to_json()


def test_the_referee_limits_the_work(capsys):
    code, out, _ = run(capsys, "good/named.json", "--max-work", "10")
    assert (code, "not shown wrong" in out, "--max-work" in out) == (1, True, True)
    assert f"{rigorflow.verify('good/named.json', max_work=10)}\n" == out
    assert run(capsys, "good/named.json", "--max-work", "100000")[0] == 0
    for bad in (0, True, "9", 1e9):
        with pytest.raises(InputError, match="--max-work must be a positive whole number"):
            rigorflow.verify("good", max_work=bad)


def test_lines_wrap_on_a_terminal_only(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    whole = run(capsys, "good/named.json")[1]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    broken = run(capsys, "good/named.json")[1]
    assert max(map(len, broken.splitlines())) <= 40 < max(map(len, whole.splitlines()))
    assert broken.split() == whole.split()
    assert "  2. Every orbit exists for all t ≥ 0\n     and obeys" in broken
    assert wrapped(f"REJECTED {'a' * 30} PROVED it") == f"REJECTED {'a' * 30}\n    PROVED it"


def test_a_fault_is_not_a_rejection(capsys, monkeypatch):
    monkeypatch.setattr(checked_module, "check", lambda *_: 1 // 0)
    code, out, error = run(capsys, "good")
    assert (code, out) == (2, "")
    assert error.startswith("error: the checker failed: ZeroDivisionError")
    code, out, _ = run(capsys, "good", "--json")
    assert (code, json.loads(out)["status"]) == (2, "error")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_not_a_rejection(capsys, monkeypatch):
    with open("/dev/full", "w") as full:
        monkeypatch.setattr(sys, "stdout", full)
        assert main(["good"]) == 2
    assert capsys.readouterr().err == "error: cannot write the output: No space left on device\n"


def test_json(capsys):
    proved = {
        "path": "good/named.json",
        "status": "proved",
        "name": "bound",
        "statements": SETTING + CLAIMS,
        "sections": [{"setting": SETTING, "claims": CLAIMS, "named": True, "named_claims": [2]}],
        "theorems": [THEOREM],
        "layers": ["core", "dynamics"],
        "result": None,
    }
    code, out, _ = run(capsys, "good/named.json", "--json")
    assert (code, json.loads(out)) == (0, {"status": "proved", "certificates": [proved]})
    rejected = {"path": "bad.json", "status": "rejected", "reason": "expected an object", "name": None, "result": None}
    rejected |= {"statements": [], "sections": [], "theorems": [], "layers": []}
    code, out, _ = run(capsys, "bad.json", "--json", "good/named.json")
    expected = {"status": "rejected", "reason": "bad.json was rejected", "certificates": [rejected, proved]}
    assert (code, json.loads(out)) == (1, expected)


def test_one_bad_file_or_missing_name_fails_the_run(capsys):
    code, out, _ = run(capsys, "good", "bad.json", "--expect", "bound", "--expect", "other")
    assert code == 1
    assert "\n\nREJECTED bad.json\n  expected an object\n\n" in out
    assert out.endswith("\n\nFAILED: bad.json was rejected; no certificate earned the name 'other'\n")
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
        main(["good", "--full"])
    assert SETTING[0] in Path("out").read_text(encoding="utf-8")
