"""A program is a process of its own, in a working folder that is laid out as on a laptop."""

import os
import subprocess
import sys

import pytest
import restricted
from harness import ROOT, grade, settings, write_tree

from grader.sandbox.machine import probe

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="programs share a process there")

IDIOMS = ROOT / "tests/data/idioms"
WORK = {
    "cases.py": (IDIOMS / "cases.py").read_bytes(),
    "pkg/__main__.py": "import os, sys\n"
    "print(__spec__.parent, os.path.basename(sys.argv[0]), sys.argv[1])\n",
}
TYPED, PIPED = ((IDIOMS / f"{name}_test.py").read_text("utf-8") for name in ("typed", "piped"))
COMPARED = (
    "order raw binary recoded lines password closed abrupt message shutdown main_module usage "
    "warns cached crash past_the_end"
).split()
GIVEN = b"one\r\ntw\xc3\xa9\n\xfelast"
LIKE_PYTHON = """
import os, subprocess, sys, pytest
REAL = {real!r}

@pytest.mark.parametrize("case", REAL)
def test_like_python(case):
    done = subprocess.run([sys.executable, "cases.py", case], input={given!r}, capture_output=True)
    errors = done.stderr.replace(os.fsencode(os.getcwd()), b"")
    assert (done.returncode, done.stdout, errors) == REAL[case]
"""
both_isolations = pytest.mark.parametrize("isolation", ["split", "shared"])


def toml_for(isolation, top="", criterion="", files=WORK):
    criterion = f'all_or_nothing = false\nisolation = "{isolation}"\n{criterion}'
    return settings(top, criterion, files)


def failures(graded, at_least):
    tests = graded.tests("a")
    assert len(tests) >= at_least, graded["a"]
    return {name: test.get("problem") for name, test in tests.items() if test["status"] != "passed"}


def test_a_subprocess_gives_the_bytes_and_status_that_python_does(tmp_path):
    folder, real = write_tree(tmp_path / "laptop", WORK).resolve(), {}
    for case in COMPARED:
        done = subprocess.run(
            [sys.executable, "-Xutf8", "cases.py", case],
            input=GIVEN,
            capture_output=True,
            cwd=folder,
            env={k: v for k, v in os.environ.items() if not k.startswith("PYTHON")},
            start_new_session=True,
            timeout=60,
        )
        real[case] = done.returncode, done.stdout, done.stderr.replace(bytes(folder), b"")
    suite = LIKE_PYTHON.format(real=real, given=GIVEN)
    graded = grade(tmp_path, suite, {"a": WORK}, toml=toml_for("split"))
    assert failures(graded, len(COMPARED)) == {}


@both_isolations
@pytest.mark.slow
def test_what_a_suite_sets_up_reaches_its_programs_and_no_secret_does(tmp_path, isolation):
    suite = TYPED + PIPED.replace("test_environment", "test_given_environment")
    # In shared isolation the suite has none of the grader's environment to pass on.
    options = {"env": {**os.environ, "SECRET": "token"}} if isolation == "split" else {}
    graded = grade(tmp_path, suite, {"a": WORK}, toml=toml_for(isolation), **options)
    assert failures(graded, 27) == {}


@pytest.mark.slow
def test_plain_pytest_agrees(tmp_path):
    write_tree(tmp_path, {**WORK, "typed_test.py": TYPED})
    command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload", "typed_test.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout


@pytest.mark.slowest
def test_a_tests_programs_share_its_limits_and_fail_it_at_their_line(tmp_path):
    suite = """
        import subprocess, sys, pytest
        from grader.testing import run_script

        @pytest.mark.parametrize("case", ["spins", "works", "floods", "dies", "crash"])
        def test_thrice(case):
            for _ in range(3):
                run_script("cases.py", arguments=[case])

        def test_twice():
            for case in ["works", "floods", "floods"]:
                run_script("cases.py", arguments=[case])

        def test_own_timeout():
            subprocess.run([sys.executable, "cases.py", "sleeps"], timeout=2)

        def test_checked():
            subprocess.check_output([sys.executable, "cases.py", "missing"])
    """
    toml = toml_for("split", "[limits]\noutput_mb = 1", "timeout = 0.5")
    problems = failures(grade(tmp_path, suite, {"a": WORK}, toml=toml), 8)
    where = {
        name: (problem["cause"], *(frame["function"] for frame in problem["frames"][-1:]))
        for name, problem in problems.items()
    }
    assert where.pop("test_thrice[floods]")[0] == "output"
    assert where == {
        "test_thrice[spins]": ("timeout", "spins"),
        "test_thrice[works]": ("timeout", "works"),
        "test_thrice[dies]": ("crash", "dies"),
        "test_thrice[crash]": ("exception", "crash"),
        "test_own_timeout": ("timeout", "sleeps"),
        "test_checked": ("exception", "missing"),
    }
    assert "0.5 seconds" in problems["test_thrice[works]"]["message"]
    assert problems["test_thrice[spins]"]["output"] == "spinning\n"
    assert problems["test_thrice[crash]"]["message"] == "Your code raised Refused: not 5"


@pytest.mark.slow
def test_in_shared_isolation_too_a_program_fails_its_test_at_its_line(tmp_path):
    suite = """
        from grader.testing import run_script
        def test_crash(): run_script("cases.py", arguments=["crash"])
        def test_spins(): run_script("cases.py", arguments=["spins"])
    """
    graded = grade(tmp_path, suite, {"a": WORK}, toml=toml_for("shared", "", "timeout = 0.2"))
    found = [(one["cause"], one["frames"][-1]["function"]) for one in graded.problems("a")]
    assert found == [("exception", "crash"), ("timeout", "spins")]


FOLDER_SUITE = """
import inspect, os, pytest, work
from grader.testing import run_script

def test_data_lies_beside_the_code():
    assert work.beside("n.txt") == "1" and run_script("work.py", ["n.txt"]).output == "1\\n"

def test_a_program_is_confined():
    assert bool(run_script("work.py", [__file__], check=False).error) == CONFINED

def test_large_files_crowd_out_nothing():
    assert work.helper.VALUE == 2 and os.path.exists("small.txt") and not os.path.exists("big.txt")

def test_source_is_read_as_it_was_handed_in():
    work.rewrite()
    assert open("work.py").read() == ""
    assert "def beside" in open(work.__file__).read()
    assert "VALUE" in open(work.helper.__file__).read()
    assert inspect.getsource(work.beside).startswith("def beside")

def test_ends_the_sandbox():
    work.os._exit(0)

def test_the_next_sandbox_has_fresh_files():
    assert "def beside" in open("work.py").read()

def test_fails_in_a_helper():
    run_script("work.py", ["absent"])
"""
FOLDER_WORK = {
    "work.py": """
        import os, pathlib, sys
        HERE = pathlib.Path(__file__).resolve().parent
        sys.path.insert(0, str(HERE))
        import helper

        def beside(name):
            return helper.read(HERE / name)

        def rewrite():
            for name in ("work.py", "helper.py"):
                (HERE / name).write_text("")

        if __name__ == "__main__":
            print(beside(input()))
    """,
    "helper.py": "VALUE = 2\ndef read(path):\n    return path.read_text()\n",
    "big.txt": "x" * 523_000,
    "small.txt": "x",
    "n.txt": "the student's own",
}


@pytest.mark.parametrize(
    "machine",
    ["usual", *(pytest.param(one, marks=pytest.mark.slowest) for one in ("jail", "portable"))],
)
def test_the_working_folder(tmp_path, machine):
    if machine == "jail" and (sys.platform != "linux" or os.geteuid() != 0):
        pytest.skip("needs root")
    flags = ["--portable", "--unconfined"] if machine == "portable" else []
    options = {"prefix": restricted.prefix("landlock", tmp_path)} if machine == "jail" else {}
    suite = f"CONFINED = {machine != 'portable' and probe().forks}{FOLDER_SUITE}"
    toml = toml_for("split", 'data = ["n.txt"]\n[limits]\nscratch_mb = 1', files=["work.py"])
    graded = grade(
        tmp_path, suite, {"a": FOLDER_WORK}, *flags, toml=toml, extra={"n.txt": "1"}, **options
    )
    problems = failures(graded, 7)
    assert problems.keys() == {"test_ends_the_sandbox", "test_fails_in_a_helper"}, problems
    problem = problems["test_fails_in_a_helper"]
    assert [frame["file"] for frame in problem["frames"]] == ["work.py", "work.py", "helper.py"]
    assert problem["message"].endswith("directory: 'absent'")


def test_no_file_shows_a_tester_the_reference_source(tmp_path):
    box = "import parts\nclass Box:\n    def size(self):\n        return parts.SIZE  # reference\n"
    tester = """
        import pathlib, box
        files = [*pathlib.Path().rglob("*.py"), *pathlib.Path("../code").rglob("*.py")]
        assert len(files) == 6 and box.Box().size() == 3
        assert not any("# " + "reference" in file.read_text() for file in files)
    """
    toml = """
        title = "Sample"
        files = ["box.py", "parts.py", "box_tester.py"]
        gates.scripts = ["box_tester.py"]
        [[criteria]]
        id = "tester"
        kind = "tester"
        points = 10
        tester = "box_tester.py"
        subject = "box.Box"
        methods = ["size"]
    """
    solution = {"solution/box.py": box, "solution/parts.py": "SIZE = 3  # reference\n"}
    work = {"box.py": "class Box: ...\n", "parts.py": "SIZE = 1\n", "box_tester.py": tester}
    assert grade(tmp_path, "", {"a": work}, toml=toml, extra=solution).scores == {"a": 10}
