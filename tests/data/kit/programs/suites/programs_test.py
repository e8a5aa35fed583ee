import os
import subprocess
import sys

import pytest


def run(word, **options):
    return subprocess.run([sys.executable, "work.py", word], capture_output=True, **options)


@pytest.mark.parametrize("form", ["{python} {work}", '"{python}" "{work}"', "python {here}"])
def test_a_command_as_a_string(form):
    here, argument = os.path.join(".", "work.py"), os.path.join("a", "b")
    command = form.format(python=sys.executable, work=os.path.abspath("work.py"), here=here)
    options = {"shell": True, "input": "é\n", "capture_output": True, "text": True}
    assert subprocess.run(f"{command} {argument}", **options).stdout == f"é {argument}\n"


def test_exact_bytes_beyond_what_a_pipe_holds():
    data = b"\r\n\x1a\xff" * 400_000
    command = [sys.executable, "work.py", "copy"]
    assert subprocess.check_output(command, input=data, stderr=subprocess.STDOUT) == data


def test_surroundings():
    os.mkdir("inner")
    command = [sys.executable, os.path.abspath("work.py"), "look"]
    seen = subprocess.check_output(command, cwd="inner", env={**os.environ, "COURSE": "302"})
    assert seen == b"302 inner True True\n"


def test_a_crash_with_its_input_unread():
    done = run("crash", input=bytes(2 << 20))
    assert done.returncode == 1 and b"ZeroDivisionError" in done.stderr


def test_reading_on_and_on():
    assert run("ask", input=b"one\n").returncode == 1


def test_the_suites_own_timeout():
    with pytest.raises(subprocess.TimeoutExpired):
        run("loop", input=b"go\n", timeout=0.5)


def test_input_from_a_file():
    with open("typed.txt", "w") as file:
        file.write("one\n")
    with open("typed.txt") as file:
        assert run("two", stdin=file, text=True).stdout.split() == ["one", "two"]
