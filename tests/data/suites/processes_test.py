"""Model-written ways to start a program. Each passes under plain pytest."""

import os
import select
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen

import pytest

TALK = [sys.executable, "talk.py"]
LINE = f"{sys.executable} talk.py"


@pytest.fixture(scope="module")
def lasting():
    with Popen(TALK, stdin=PIPE, stdout=PIPE, text=True, bufsize=1) as process:
        process.stdout.readline()
        yield process


@pytest.mark.parametrize("number", [1, 2])
def test_one_program_serves_several_tests(lasting, number):
    lasting.stdin.write(f"{number}\n")
    assert lasting.stdout.readline() == f"{2 * number}\n"


def test_communicate():
    process = Popen([*TALK, "a b"], stdin=PIPE, stdout=PIPE, stderr=PIPE)
    assert process.communicate(b"2\nwarn\nquit\n", 20) == (b"ready a b\n4\n", b"careful\n")
    assert process.returncode == process.poll() == process.wait() == 3


def test_more_than_a_pipe_holds():
    process = Popen(TALK, stdin=PIPE, stdout=PIPE, text=True)
    assert process.communicate(f"{10**999}\n" * 300 + "quit\n")[0].count("\n") == 301


def test_dialogue():
    with Popen(TALK, stdin=PIPE, stdout=PIPE, stderr=STDOUT, encoding="utf-8") as process:
        assert select.select([process.stdout], [], [], 60)[0]
        assert process.stdout.readline() == "ready\n"
        for number in (1, 21):
            print(number, file=process.stdin, flush=True)
            assert int(process.stdout.readline()) == 2 * number
        assert process.poll() is None
        process.stdin.close()
        assert "EOFError" in process.stdout.read()
    assert process.returncode == 1


@pytest.mark.parametrize(("end", "status"), [("kill", signal.SIGKILL), ("terminate", signal.SIGTERM)])
def test_time_out_and_ending(end, status):
    process = Popen(TALK, stdin=PIPE, stdout=PIPE, text=True)
    with pytest.raises(subprocess.TimeoutExpired):
        process.communicate("nap\n", timeout=0.05)
    getattr(process, end)()
    assert process.communicate()[0] in ("", "ready\n")
    assert process.wait() == -status


def test_files_as_streams(tmp_path):
    (tmp_path / "in").write_text("4\nquit\n")
    with open(tmp_path / "in") as typed, open(tmp_path / "out", "w") as printed:
        process = Popen(TALK, stdin=typed, stdout=printed)
    assert process.wait() == 3
    assert (tmp_path / "out").read_text() == "ready\n8\n"


def test_redirections():
    Path("in.txt").write_text("5\nwarn\nquit\n")
    done = subprocess.run(f"{LINE} 'a;b' <in.txt 2>/dev/null", shell=True, capture_output=True)
    assert (done.stdout, done.stderr, done.returncode) == (b"ready a;b\n10\n", b"", 3)
    assert os.system(f"MOOD=glad {LINE} < in.txt > out.txt 2>&1") == 3 << 8
    assert os.system(f"cd . && cat in.txt | {LINE} >> out.txt 2> errors.txt") == 3 << 8
    assert Path("out.txt").read_text() == "ready glad\n10\ncareful\nready\n10\n"
    assert Path("errors.txt").read_text() == "careful\n"


def test_text_piped_in():
    assert subprocess.getstatusoutput(f"printf '6\\nquit\\n' | {LINE}") == (3, "ready\n12")
    pipe = os.popen(f"echo quit | {LINE}")
    assert (pipe.read(), pipe.close()) == ("ready\n", 3 << 8)
    process = Popen([f"echo 'quit' | {LINE} > out.txt"], shell=True, stdin=PIPE, stdout=PIPE)
    assert process.communicate(b"1\n") == (b"", None)
