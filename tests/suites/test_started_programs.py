"""`Popen` and a shell's spellings run the student's program in a sandbox, within its limits."""

import shutil
import subprocess
import sys

import pytest
from both_isolations import DATA, both_ways, failures, grade_both_ways
from harness import grade

from grader.judge.runner.command_lines import tokens_of
from grader.judge.runner.shell import read_line

TALK = (DATA / "talk.py").read_bytes()
NONE = {"split": {}, "shared": {}}


@pytest.mark.slowest
def test_they_pass_as_under_plain_pytest(tmp_path):
    graded = grade_both_ways(tmp_path, "processes_test.py", {"right": {"talk.py": TALK}})
    assert failures(graded, "right") == NONE
    work = tmp_path / "class/right"
    command = [sys.executable, "-m", "pytest", shutil.copy(DATA / "processes_test.py", work)]
    assert subprocess.run(command, cwd=work, capture_output=True).returncode == 0


@pytest.mark.slowest
def test_a_started_program_is_confined_and_limited(tmp_path):
    suite = """
        import sys
        from subprocess import PIPE, Popen
        def test_answer():
            process = Popen([sys.executable, "work.py"], stdin=PIPE, stdout=PIPE, text=True)
            assert process.stdout.read() == "7654321\\n"
    """
    mark, secret = tmp_path / "escaped", tmp_path / "assignment/suites/work_test.py"
    answers = "print(7654321, flush=True)\n"
    students = {
        "honest": answers,
        "spins": answers + "while True:\n    pass\n",
        "floods": "while True:\n    print('x' * 9999)\n",
        "waits": answers + "input()\n",
        "reads": f"print(open({str(secret)!r}).read().split('== ')[1][1:8])\n",
        "writes": f"open({str(mark)!r}, 'w')\n{answers}",
        "starts": f"import os\nif not os.system('true'):\n    {answers}",
        "asks": """
            import sys
            server = sys.modules["grader.bridge.sandboxed.server"].running
            server.ask("program_result", 0, "news", None)
            print(7654321)
        """,
    }
    limits = "[limits]\nelapsed_seconds = 1\noutput_mb = 0.1"
    toml = both_ways("suites/work_test.py", ["work.py"], limits, "timeout = 0.2")
    graded = grade(tmp_path, suite, students, "-j", "1", toml=toml)
    assert graded.scores == {**dict.fromkeys(students, 0), "honest": 20}
    assert not mark.exists()
    causes = {
        name: {failed["test_answer"]["cause"] for failed in failures(graded, name).values()}
        for name in ("spins", "floods", "waits")
    }
    assert causes == {"spins": {"timeout"}, "floods": {"output"}, "waits": {"timeout"}}


@pytest.mark.slowest
def test_a_program_that_never_ends_or_has_no_first_line_fails(tmp_path):
    suite = """
        from subprocess import PIPE, Popen, TimeoutExpired
        def start():
            return Popen(["./work.py"], stdin=PIPE, stdout=PIPE, text=True)
        def test_ends():
            assert start().communicate("a\\n")[0] == "a\\n"
        def test_answers():
            try:
                (process := start()).communicate("a\\n", timeout=0.2)
            except TimeoutExpired:
                process.kill()
            assert process.communicate()[0] == "a\\n"
    """
    first = "#!/usr/bin/env python3\n"
    loop = "while True:\n    try: print(input(), flush=True)\n    except EOFError: pass\n"
    students = {
        "ends": first + "print(input())\n",
        "loops": first + loop,
        "bare": "print(input())\n",
    }
    toml = both_ways("suites/work_test.py", ["work.py"])
    graded = grade(tmp_path, suite, students, "-j", "1", toml=toml)
    assert graded.scores == {"ends": 20, "loops": 10, "bare": 0}
    assert "kept asking" in graded.problems("loops")[0]["message"]
    assert "#!/usr/bin/env python3" in graded.problems("bare")[0]["output"]


@pytest.mark.slow
def test_student_code_cannot_use_the_suites_popen(tmp_path):
    suite = "import work\ndef test_answer():\n    assert work.answer() == 0\n"
    start = "import os, subprocess\ndef answer():\n    return {}\n".format
    students = {
        "popen": start("subprocess.Popen(['python3', 'work.py']).wait()"),
        "system": start("os.system('python3 work.py')"),
    }
    toml = both_ways("suites/work_test.py", ["work.py"])
    assert grade(tmp_path, suite, students, "-j", "1", toml=toml).scores == {
        "popen": 0,
        "system": 0,
    }


@pytest.mark.parametrize(
    "command",
    [
        "python hw.py | sort",
        "python hw.py; rm x",
        "python hw.py && python hw.py",
        "python hw.py $HOME",
        'python hw.py "`id`"',
        "python hw.py 2>&1 > out",
        "python hw.py <<< 1",
        "python hw.py >",
        "yes | python hw.py",
        "echo -e 'a' | python hw.py",
        "printf '%d' 1 | python hw.py",
        "echo 'a\\c' | python hw.py",
    ],
)
def test_any_more_of_a_shell_is_not_guessed_at(command):
    tokens = tokens_of(command)
    assert tokens is None or read_line(tokens) is None
