import os
from pathlib import Path

import pytest

import rigorflow
from rigorflow import InputError
from rigorflow.files import check_outputs, save_certificate, write_whole

WELLS = 'variables = ["x", "y"]\nloss = "(x^2 - 1)^2 + y^2"'
COMMANDS = {
    "critical": ["critical", "mine.toml"],
    "analyze": ["analyze", "mine.toml"],
    "orbit": ["orbit", "mine.toml", "--from", "1,1"],
    "basins": ["basins", "mine.toml", "--plane", "x=1:2,y=0:1"],
    "compare with it": ["compare", "other.toml", "mine.toml"],
    "compare it": ["compare", "mine.toml", "other.toml"],
    "export coq": ["export", "coq", "mine.toml"],
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("mine.toml", "other.toml"):
        Path(name).write_text(WELLS)
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    path = tmp_path / "cited.json"
    path.write_bytes(b"old")

    def fill_the_disk(self, data):
        self.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(InputError, match="No space left"):
        write_whole(path, b"new")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("cited.json", b"old")]


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "target")
    write_whole(tmp_path / "link", b"new")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "target").read_bytes() == b"new"


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(InputError, match="cannot write a file"):
        write_whole(tmp_path, b"new")


@pytest.mark.parametrize("arguments", COMMANDS.values(), ids=COMMANDS)
@pytest.mark.parametrize(("out", "cause"), [("mine.toml", "is an input"), ("newdir/", "names a folder")])
def test_no_command_writes_over_its_input_or_takes_a_folder_for_a_file(command, folder, arguments, out, cause):
    before = contents(folder)
    run = command(*arguments, "--out", out)
    assert run.code == 2 and cause in run.err and contents(folder) == before


def test_the_checker_is_not_written_as_a_file_named_like_a_folder(command, folder):
    assert command("export", "checker", "--out", "newdir/").code == 2 and not Path("newdir").exists()


@pytest.mark.parametrize("spelling", ["./mine.toml", "absent/../mine.toml", "here/mine.toml", "soft", "hard"])
def test_an_input_is_known_by_any_name(folder, spelling):
    Path("here").symlink_to(folder)
    Path("soft").symlink_to("mine.toml")
    os.link("mine.toml", "hard")
    with pytest.raises(InputError, match="is an input"):
        check_outputs(None, spelling, inputs=[{"loss": "x"}, folder / "mine.toml"])
    check_outputs("other.toml", inputs=["mine.toml"])


def test_two_outputs_need_two_files(folder):
    with pytest.raises(InputError, match="different files"):
        check_outputs("a.png", folder / "a.png")


def test_an_undecided_run_keeps_a_complete_certificate_and_its_own_work(command, folder):
    assert command("critical", "mine.toml", "--out", "c.json").code == 0
    complete = Path("c.json").read_bytes()
    Path("other.toml").write_text('variables = ["x", "y"]\nloss = "x^2"')
    run = command("critical", "other.toml", "--box", "-2,2", "--out", "c.json")
    assert run.code == 3 and "c.partial-1.json" in run.out and Path("c.json").read_bytes() == complete
    assert rigorflow.verify("c.partial-1.json").certificates[0].verdict.result["status"] == "undecided"


def test_a_weaker_run_keeps_the_earlier_certificate(command, folder):
    command("critical", "mine.toml", "--out", "c.json")
    whole_space = Path("c.json").read_bytes()
    for _ in range(2):
        assert command("critical", "mine.toml", "--box", "-1/2,1/2", "--out", "c.json").code == 0
    assert [path.read_bytes() for path in folder.glob("c.json.*")] == [whole_space]
    assert len(rigorflow.verify("c.json").certificates[0].verdict.result["points"]) == 1


@pytest.mark.parametrize(
    ("old", "new", "finished", "files"),
    [
        ("orbit-box", "critical", True, {"c.json": "critical"}),
        ("loss", "critical-undecided", False, {"c.json": "critical-undecided"}),
        ("compare", "basins", False, {"c.json": "compare", "c.partial-1.json": "basins"}),
        ("critical-undecided", "basins", False, {"c.json": "basins", "c.json.old-1": "critical-undecided"}),
        ("basins", "critical-undecided", False, {"c.json": "basins", "c.partial-1.json": "critical-undecided"}),
    ],
)
def test_which_certificate_has_the_name(tmp_path, old, new, finished, files):
    data = {path.stem: path.read_bytes() for path in (Path(__file__).parent / "fixtures/format-1").iterdir()}
    (tmp_path / "c.json").write_bytes(data[old])
    for _ in range(2):
        assert save_certificate(data[new], tmp_path / "c.json", finished=finished).path.read_bytes() == data[new]
    assert contents(tmp_path) == {name: data[fixture] for name, fixture in files.items()}
