"""The installed command, as a process."""

import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from terminal.cli.main import app
from terminal.cli.output import tell_of_compiling
from tests.evaluation.sample import write_site

FACETERM = [sys.executable, "-c", "from terminal.cli.main import main; main()"]


@pytest.fixture(scope="module")
def scan(tmp_path_factory):
    return write_site(tmp_path_factory.mktemp("site"))


def imported_by(*arguments):
    command = [FACETERM[0], "-X", "importtime", *FACETERM[1:], *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), done.stderr[-2000:]
    return {line.split("|")[-1].strip() for line in done.stderr.splitlines()}


def commands_in(group, above=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands_in(command, f"{above}{name} ")
        else:
            yield above + name


def test_the_reference_has_a_row_for_every_command_and_no_other():
    reference = (Path(__file__).parents[2] / "docs" / "commands.md").read_text()
    table = reference.split("## Commands")[1].split("\n## ")[0]
    rows = re.findall(r"^\| `([a-z][a-z-]*(?: [a-z][a-z-]*)?)", table, re.MULTILINE)
    assert set(rows) == set(commands_in(get_command(app)))


def test_it_says_its_version():
    assert re.fullmatch(r"faceterm \d+\.\d+\S*\n", CliRunner().invoke(app, ["--version"]).stdout)


def test_help_loads_nothing_heavy():
    assert not imported_by("--help") & {"numpy", "numba", "open3d", "textual", "rich"}


def test_identify_loads_neither_the_compiler_nor_anything_that_it_does_not_use(scan):
    imported_by("enroll", "ada", scan("ada0"))
    imported_by("identify", scan("ada1"))  # which may have to compile
    unused = {"numba.np.arraymath", "scipy.linalg", "open3d", "matplotlib", "textual"}
    assert not imported_by("identify", scan("ada1")) & unused


@pytest.mark.parametrize("ending", ["Ctrl-C", "closed pipe"])
def test_a_batch_that_is_cut_short_ends_without_a_traceback(scan, ending):
    command = [*FACETERM, "inspect", "--json", *[scan("ada0")] * 2000]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert all(json.loads(process.stdout.readline())["face"] for _ in range(3))
        process.send_signal(signal.SIGINT) if ending == "Ctrl-C" else process.stdout.close()
        assert process.wait(60) == (130 if ending == "Ctrl-C" else 1)
        assert b"Traceback" not in process.stderr.read()


def test_in_a_log_compiling_takes_one_line(capsys):
    tell = tell_of_compiling()
    tell("terminal.engine.icp")
    tell("terminal.engine.nose")
    assert [line[:9] for line in capsys.readouterr().err.splitlines()] == ["Compiling"]
