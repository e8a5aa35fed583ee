"""Model-written tests of subprocess. All pass in both isolations."""

import os
import subprocess
import sys

import pytest

CASES = [sys.executable, "cases.py"]


def test_large_input():
    text = "a line of some length\n" * 20_000 + "no newline"
    assert subprocess.check_output([*CASES, "copy"], input=text, text=True) == text


def test_files_for_streams(tmp_path):
    (tmp_path / "in").write_bytes(b"a\r\nb")
    with open(tmp_path / "in") as source, open(tmp_path / "out", "w") as target:
        assert subprocess.check_call([*CASES, "copy"], stdin=source, stdout=target) == 0
    assert (tmp_path / "out").read_bytes() == b"a\r\nb"


def test_a_file_for_input_can_be_read_twice(tmp_path):
    (tmp_path / "in").write_bytes(b"a\nb\n")
    with open(tmp_path / "in") as source:
        assert subprocess.check_output([*CASES, "rereads"], stdin=source) == b"2 4 a\n"


def test_one_pipe_unbuffered():
    command = [sys.executable, "-u", "cases.py", "order"]
    assert subprocess.check_output(command, stderr=subprocess.STDOUT) == b"first\nsecond\nthird\n"


def test_environment_and_folder(tmp_path):
    command = [sys.executable, os.path.abspath("cases.py"), "setting"]
    printed = subprocess.check_output(command, env={**os.environ, "COLOUR": "red"}, cwd=tmp_path)
    assert printed.decode() == f"red None {tmp_path.name}\n"


def test_a_package():
    printed = subprocess.check_output([sys.executable, "-m", "pkg", "x"], text=True)
    assert printed == "pkg __main__.py x\n"


def test_status():
    assert subprocess.call([*CASES, "abrupt"], stdout=subprocess.DEVNULL) == 7


@pytest.mark.parametrize("case", ["spins", "sleeps"])
def test_timeout(case):
    with pytest.raises(subprocess.TimeoutExpired):
        subprocess.run([*CASES, case], timeout=0.05)
