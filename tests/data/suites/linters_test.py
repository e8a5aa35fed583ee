"""Model-written ways to run a linter. The assignment allows lines of 100 characters."""

import subprocess
import sys
from pathlib import Path

import pycodestyle
import pytest
from flake8.api import legacy

import hw

FILE = str(Path(__file__).parents[1] / "hw.py")


def test_flake8_by_its_api():
    assert legacy.get_style_guide().check_files(["hw.py", FILE]).total_errors == 0


def test_pycodestyle_by_its_api():
    guide = pycodestyle.StyleGuide(quiet=True, paths=["hw.py"])
    assert guide.check_files([FILE]).total_errors == 0


@pytest.mark.parametrize(
    "command",
    [["flake8", "--config", "setup.cfg", "."], [sys.executable, "-m", "pycodestyle", FILE]],
    ids=["flake8", "pycodestyle"],
)
def test_as_a_command(command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
