"""The reference solution is judged first, and its failures are never a student's zero."""

import json
import zipfile

import pytest
from harness import build, grade, grade_folder, run, settings, write_tree

pytestmark = pytest.mark.slow

CALLS = "import work\ndef test_f():\n    assert work.f() == 1\n"
ONE, TWO = "def f():\n    return 1\n", "def f():\n    return 2\n"
SUBCLASSES = """
    import work
    class Loud(work.Greeter):
        def name(self):
            return "X"
    def test_hook():
        assert Loud().greet() == "Hi X"
"""
GREETER = "class Greeter:\n    def greet(self):\n        return 'Hi ' + self.name()\n"
SECOND = '[[criteria]]\nid = "plain"\npoints = 5\nsuite = "suites/plain_test.py"\n'


def flat(text):
    return " ".join(text.split())


@pytest.mark.quick
@pytest.mark.slowest
def test_a_suite_that_only_works_shared_is_shared_by_every_command(tmp_path):
    students = {"right": GREETER + ONE, "wrong": GREETER.replace("Hi", "Ho") + ONE}
    extra = {"solution/work.py": GREETER + ONE, "suites/plain_test.py": CALLS}
    assignment, source, output = build(
        tmp_path, SUBCLASSES, students, settings(criterion=SECOND), extra
    )
    graded = grade_folder(assignment, source, output)
    assert (graded.status, graded.scores) == (0, {"right": 15, "wrong": 5})
    assert [one.get("shared_isolation") for one in graded["right"]["criteria"]] == [True, None]
    (warning,) = graded.results["warnings"]
    for said in ("suites/work_test.py, line 3", "on top of the student's Greeter", "forge"):
        assert said in warning and flat(graded.printed).count(said) == 1
    assert "suites/work_test.py, line 3" in (output / "index.html").read_text("utf-8")
    assert grade_folder(assignment, source, output).results == graded.results
    assert grade_folder(assignment, source, output, "--only", "right").scores == graded.scores
    assert run("check", assignment, source / "right").returncode == 0


@pytest.mark.slowest
def test_verify_kits_and_gradescope_zips_carry_the_choice(tmp_path):
    assignment, source, _ = build(
        tmp_path, SUBCLASSES, {"a": GREETER}, extra={"solution/work.py": GREETER}
    )
    verified = run("verify", assignment)
    assert (verified.returncode, verified.stdout.count("work_test.py, line 3")) == (0, 1)
    assert "line 3" in run("kit", assignment, "-o", tmp_path / "kit").stderr
    (rubric,) = (tmp_path / "kit").rglob("assignment.toml")
    assert run("check", rubric.parent, source / "a").returncode == 0
    assert "line 3" in run("gradescope", assignment, "-o", tmp_path / "a.zip").stderr
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert json.loads(archive.read("solution_check.json"))["criteria"]["tests"]["why_shared"]


def test_split_is_kept_where_it_is_asked_for(tmp_path):
    toml, extra = settings(criterion='isolation = "split"'), {"solution/work.py": GREETER}
    graded = grade(tmp_path, SUBCLASSES, {"a": GREETER}, toml=toml, extra=extra)
    assert (graded.status, graded.scores) == (1, {"a": None})


def test_nothing_that_a_student_does_chooses_the_isolation_or_buys_an_error(tmp_path):
    suite = """
        import threading, work
        def test_f():
            assert work.f(threading.Thread(name="Rex")) == 1
    """
    students = {
        "reads": "def f(thread):\n    return thread.name and 1\n",
        "reads_and_is_wrong": "def f(thread):\n    return thread.name\n",
        "and_spoils_the_second_run": "import sys\nassert 'pytest' not in sys.modules\n"
        "def f(thread):\n    return thread.name\n",
    }
    extra = {"solution/work.py": "def f(thread):\n    return 1\n"}
    graded = grade(tmp_path, suite, students, extra=extra)
    assert graded.scores == dict.fromkeys(students, 0) | {"reads": None}


@pytest.mark.quick
def test_who_fails_where_the_solution_does_has_no_score(tmp_path):
    suite = CALLS.replace("def test_f", "def test_g():\n    assert work.f()\ndef test_f")
    students = {"alike": TWO, "too": TWO, "passes": ONE, "earlier": ONE.replace("1", "0")}
    style = '[[criteria]]\nid = "style"\nkind = "style"\npoints = 1\n'
    extra = {"solution/work.py": TWO + "x=1\n"}
    graded = grade(tmp_path, suite, students, toml=settings(criterion=style), extra=extra)
    assert graded.status == 1
    assert graded.scores == {"alike": None, "too": None, "passes": 11, "earlier": 1}
    for said in ("work_test.py, line 5", "move solution/ away", "loses points for 'style'"):
        assert flat(graded.printed).count(said) == 1


@pytest.mark.parametrize(
    ("work", "remedy"),
    [
        ("import numpy\n" + ONE, "It imports numpy. List that under `packages`"),
        (ONE + "input()\n", "`gates.scripts`"),
        ("def f():\n    return int(open('n.txt').read())\n", "open n.txt, list it under `data`"),
    ],
)
def test_a_fault_of_the_assignment_comes_with_its_remedy(tmp_path, work, remedy):
    extra = {"solution/work.py": work, "n.txt": "1"}
    # One that lacks the same thing fails in another place: in the test, or at the gate.
    other = ONE.replace("return", "import numpy; return") if "numpy" in work else work + "f()\n"
    graded = grade(tmp_path, CALLS, {"a": work, "b": ONE, "c": other}, extra=extra)
    assert graded.scores == {"a": None, "b": 10, "c": None}
    assert remedy in graded["a"]["error"] == graded["c"]["error"]


def test_a_mistyped_file_name_is_nobodys_zero_and_a_solution_needs_no_readme(tmp_path):
    work = {"work.py": ONE, "more.py": "", "README.txt": "Mine"}
    extra = {"solution/work.py": ONE, "solution/more.py": ""}
    toml = settings(files=["work.py", "moer.py"])
    graded = grade(tmp_path / "typo", CALLS, {"a": work}, toml=toml, extra=extra)
    assert (graded.scores, "under `files`" in graded["a"]["error"]) == ({"a": None}, True)
    toml, with_readme = settings(files=["work.py", "RAEDME.txt"]), {"solution/README.txt": "Ours"}
    graded = grade(tmp_path / "text", CALLS, {"a": work}, toml=toml, extra=extra | with_readme)
    assert (graded.scores, "'README.txt'?" in graded["a"]["error"]) == ({"a": None}, True)
    toml = settings(files=["work.py", "README.txt"])
    graded = grade(tmp_path / "readme", CALLS, {"a": work, "b": ONE}, toml=toml, extra=extra)
    assert (graded.scores, graded.results["warnings"]) == ({"a": 10, "b": 0}, [])


def test_with_no_solution_a_class_that_fails_alike_is_a_warning(tmp_path):
    students = {f"s{n}": f"import numpy as n{n}\n{ONE}" for n in range(4)}
    assignment, source, output = build(tmp_path, CALLS, students)
    (warning,) = grade_folder(assignment, source, output).results["warnings"]
    assert "4 of 4 students" in warning and "numpy" in warning
    write_tree(source / "s0", {"work.py": ONE})
    assert grade_folder(assignment, source, output).results["warnings"] == []


def test_a_sandbox_that_cannot_run_correct_code_is_nobodys_zero(tmp_path):
    toml = settings("[limits]\noutput_mb = 1")
    extra = {"provided/colorsys.py": "raise OSError('stands for a library that cannot be read')"}
    graded = grade(tmp_path, CALLS, {"a": "import colorsys\n" + ONE}, toml=toml, extra=extra)
    assert graded.scores == {"a": None}
    assert "The sandbox does not work" in graded["a"]["error"]


def test_a_suite_that_breaks_on_too_little_output_fails_the_student(tmp_path):
    suite = """
        import importlib, work
        def test_twice(capsys):
            importlib.reload(work)
            assert capsys.readouterr().out.splitlines()[1] == "Hi"
    """
    twice = "print('Hi')\nprint('Hi')\n"
    students = {"twice": twice, "once": "print('Hi')\n", "never": ""}
    graded = grade(tmp_path, suite, students, extra={"solution/work.py": twice})
    assert graded.scores == {"twice": 10, "once": 0, "never": 0}


def test_a_skip_counts_against_a_student_only_if_their_work_may_have_caused_it(tmp_path):
    suite = """
        import sys, pytest, work
        NAME = work.f.__name__
        @pytest.mark.parametrize("n", [1, 10 ** 9])
        def test_f(n):
            if n > 100:
                pytest.skip("too slow")
            assert work.f() == 1
        @pytest.mark.skipif(sys.platform != "vms", reason="elsewhere")
        def test_elsewhere():
            assert False
        def test_named():
            if NAME != "f":
                pytest.skip("renamed")
    """
    students = {"right": ONE, "wrong": TWO, "lambda": "f = lambda: 1\n"}
    assert grade(tmp_path, suite, students).scores == {"right": 10, "wrong": 0, "lambda": 0}


def test_a_solution_that_breaks_a_rule_for_students_is_still_asked_about_the_suites(tmp_path):
    suite = CALLS + "def test_extra():\n    if not hasattr(work, 'g'):\n        pytest.skip()\n"
    toml = settings('[gates]\nforbidden_names = ["math"]')
    extra = {"solution/work.py": "import math\n" + ONE}
    graded = grade(tmp_path, "import pytest\n" + suite, {"a": ONE}, toml=toml, extra=extra)
    assert graded.scores == {"a": 10}


def test_a_test_of_no_weight_that_the_solution_fails_holds_back_no_score(tmp_path):
    suite = CALLS + "def test_g():\n    assert work.f()\ndef test_bonus():\n    assert not work.f\n"
    toml = settings(criterion="all_or_nothing = false\ntests.test_bonus.weight = 0")
    graded = grade(tmp_path, suite, {"half": TWO}, toml=toml, extra={"solution/work.py": ONE})
    assert graded.scores == {"half": 5}


def test_a_suite_that_works_only_once_is_nobodys_zero(tmp_path):
    suite = f"""
        import os, work
        def test_f():
            os.mkdir({str(tmp_path / "once")!r})
            assert work.f() == 1
    """
    assert grade(tmp_path, suite, {"a": ONE}, extra={"solution/work.py": ONE}).scores == {"a": None}
