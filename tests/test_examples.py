"""The examples and the tutorial, run as they are written."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
DOCS = ROOT / "docs"


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("path", sorted(DOCS.glob("examples/*.toml")), ids=lambda path: path.stem)
def test_the_command_in_each_example(command, monkeypatch, path):
    monkeypatch.chdir(ROOT)
    (arguments,) = re.findall("# +rigorflow (.*)", path.read_text("utf-8"))
    answer = command(*arguments.split(), "--json").json
    assert answer["status"] == "proved"
    if arguments.startswith("analyze"):
        assert (answer["almost_all_reach_local_minimum"], answer["spurious_minimum"]) == (True, False)
        assert command("analyze", path, "--json").json["converges"]


def test_the_tutorial(command, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    printed = ""
    for language, text in blocks("tutorial.md"):
        if language == "toml":
            Path("network.toml").write_text(text, "utf-8")
        elif language == "python":
            assert text == (DOCS / "examples" / "every_target.py").read_text("utf-8")
            Path("every_target.py").write_text(text, "utf-8")
        elif language == "text":
            assert all(part.strip("\n") in printed for part in text.split("  …\n"))
        else:
            printed = ""
            for program, *arguments in map(shlex.split, text.splitlines()):
                if program == "python":
                    runpy.run_path(*arguments)
                else:
                    outcome = command(*arguments)
                    assert outcome.code == 0, outcome
                    printed += outcome.out
    assert Path("supplement/supplement.tex").exists()
    assert "Almost every orbit in the whole space converges to a point of M" in printed


def test_the_page_on_loss_files(command, capsys, tmp_path):
    page = dict(blocks("loss-files.md"))
    exec(page["python"], {})
    assert capsys.readouterr().out == "{'I1': 'x^2 - y^2'}\nTrue\n"
    path = tmp_path / "loss.toml"
    path.write_text(page["toml"], "utf-8")
    assert command("model", path).code == 0
    path.write_text((DOCS / "examples" / "icl-1d.toml").read_text("utf-8").replace("15/N^2", "15/N"), "utf-8")
    assert command("compare", "icl-1d", path).out == page["text"]
