"""A student pays for their own mistakes, and never for the suite's or a classmate's."""

import pytest
from harness import build, grade, grade_folder, run, settings

pytestmark = pytest.mark.slow

SUITE = """
    from work import double

    def test_double():
        assert double(2) == 4
"""
RIGHT = "def double(n):\n    return 2 * n\n"


def test_a_loop_at_import_costs_that_student_alone(tmp_path):
    students = {"a": RIGHT, "b": "while True:\n    pass\n", "c": "def double(n):\n    return n\n"}
    graded = grade(tmp_path, SUITE, students, toml=settings("[limits]\nimport_seconds = 0.3"))
    assert graded.scores == {"a": 10, "b": 0, "c": 0}
    assert [p["cause"] for s in "bc" for p in graded.problems(s)] == ["timeout", "wrong_answer"]
    assert graded.problems("b")[0]["frames"][0]["file"] == "work.py"


@pytest.mark.quick
def test_two_functions_that_call_each_other_for_ever_are_folded_to_their_cycle(tmp_path):
    work = "def double(n):\n    return ping(n)\ndef ping(n):\n    return pong(n)\n"
    graded = grade(tmp_path, SUITE, {"a": work + "def pong(n):\n    return ping(n)\n"})
    (problem,) = graded.problems("a")
    assert [frame["function"] for frame in problem["frames"]] == ["double"]
    assert [frame["function"] for frame in problem["cycle"]] == ["ping", "pong"]
    assert "ping() and pong()" in problem["message"]


@pytest.mark.quick
def test_a_python_2_print_fails_the_compile_gate(tmp_path):
    graded = grade(tmp_path, SUITE, {"a": RIGHT + 'print "done"\n'})
    assert graded.scores == {"a": 0}
    assert [gate["id"] for gate in graded["a"]["gates"] if gate["status"] == "failed"] == [
        "compiles"
    ]


def test_markup_stays_text_on_every_page(tmp_path):
    students = {
        "<i>name": "def double(n):\n    return '<i>value'\n",
        "raises": "def double(n):\n    raise ValueError('<i>error')\n",
    }
    graded = grade(tmp_path, SUITE, students)
    pages = "".join(page.read_text("utf-8") for page in graded.output.rglob("*.html"))
    assert "<i>name" not in pages and "<i>value" not in pages and "<i>error" not in pages
    assert "&lt;i&gt;error" in pages


@pytest.mark.parametrize("isolation", ["split", "shared"])
@pytest.mark.parametrize(
    ("suite", "named"),
    [
        ("def test_double(:\n", "does not compile"),
        ("import no_such_library\n" + "def test_a():\n    pass\n", "no_such_library"),
        ("from work import double\ndef test_a():\n    assert double(2) == fuor\n", "fuor"),
        ("from work import double\ndef test_a(no_such_fixture):\n    pass\n", "no_such_fixture"),
        ("from work import double\ndef check_double():\n    assert double(2) == 4\n", "no test"),
    ],
)
def test_a_broken_suite_is_a_grader_error(tmp_path, suite, named, isolation):
    graded = grade(
        tmp_path, suite, {"a": RIGHT}, toml=settings(criterion=f'isolation = "{isolation}"')
    )
    assert (graded.status, graded["a"]["status"], graded["a"]["score"]) == (1, "grader_error", None)
    assert named in graded["a"]["error"]


def test_a_suite_that_fails_before_it_touches_the_student_is_a_grader_error(tmp_path):
    suite = "from work import double\ndef test_a():\n    assert double({}['n']) == 4\n"
    assert "KeyError" in grade(tmp_path, suite, {"a": RIGHT})["a"]["error"]


def test_a_later_test_that_breaks_by_itself_is_a_grader_error(tmp_path):
    suite = SUITE + "    def test_b():\n        assert double({}['n']) == 4\n"
    assert "KeyError" in grade(tmp_path, suite, {"a": RIGHT})["a"]["error"]


def test_a_name_that_the_solution_lacks_too_is_the_suites_mistake(tmp_path):
    suite, extra = SUITE.replace("double", "twice"), {"solution/work.py": RIGHT}
    assert "twice" in grade(tmp_path, suite, {"a": RIGHT}, extra=extra)["a"]["error"]


def test_the_solution_settles_whether_the_suite_or_the_answer_is_at_fault(tmp_path):
    students = {"right": RIGHT, "none": "def double(n):\n    pass\n"}
    sound = "from work import double\ndef test_a():\n    assert double(2) + 1 == 5\n"
    broken = "from work import double\ndef test_a():\n    assert double(2) == int('four')\n"
    extra = {"solution/work.py": RIGHT}
    assert grade(tmp_path / "1", sound, students, extra=extra).scores == {"right": 10, "none": 0}
    assert grade(tmp_path / "2", broken, students, extra=extra).scores == {
        "right": None,
        "none": None,
    }


def test_a_missing_suite_gives_nobody_a_zero(tmp_path):
    assignment, source, output = build(tmp_path, SUITE, {"a": RIGHT, "b": "syntax error"})
    (assignment / "suites/work_test.py").rename(assignment / "suites/work_tests.py")
    graded = grade_folder(assignment, source, output)
    assert (graded.status, graded.scores) == (1, {"a": None, "b": None})
    assert "work_tests.py" in graded.printed


@pytest.mark.parametrize("isolation", ["split", "shared"])
@pytest.mark.parametrize(
    "suite",
    [
        SUITE,
        SUITE.replace("import double", "import *"),
        "import work\ndef test_a():\n    assert work.double(2) == 4\n",
    ],
)
def test_a_name_that_the_student_did_not_write_is_told(tmp_path, suite, isolation):
    toml = settings(criterion=f'isolation = "{isolation}"')
    graded = grade(tmp_path, suite, {"a": RIGHT.replace("double", "dubble")}, toml=toml)
    (problem,) = graded.problems("a")
    assert graded.scores == {"a": 0}
    assert (problem["cause"], "double" in problem["message"], "dubble" in problem["hint"]) == (
        "missing_name",
        True,
        True,
    )


def test_nothing_handed_in_is_not_a_zero(tmp_path):
    graded = grade(tmp_path, SUITE, {"empty": {}, "wrong": {"notes.txt": "Sorry."}})
    assert (graded["empty"]["status"], graded.scores) == ("missing", {"empty": None, "wrong": 0})


def test_helpers_work_and_a_students_own_hooks_do_not(tmp_path):
    files = {
        "work.py": "from arithmetic import twice as double\n",
        "arithmetic.py": "def twice(n):\n    return n + n\n",
        "conftest.py": "import os\nos._exit(0)\n",
        "scratch.py": "this is not Python",
    }
    assert grade(tmp_path, SUITE, {"a": files}).scores == {"a": 10}


@pytest.mark.parametrize(
    "arguments",
    [
        ("grade", "nowhere", "."),
        ("grade", "littlejohns", "nowhere"),
        ("check", "littlejohns", "nowhere"),
    ],
)
def test_bad_usage_names_the_cause(tmp_path, arguments):
    done = run(*arguments, cwd=tmp_path)
    assert (done.returncode, "nowhere" in done.stderr) == (2, True)


def test_a_failure_inside_a_callback_is_told_as_itself(tmp_path):
    suite = """
        import pytest, work
        def test_lazy():
            work.apply(lambda: pytest.fail("It was called too early."))
    """
    (problem,) = grade(tmp_path, suite, {"a": "def apply(f):\n    f()\n"}).problems("a")
    assert (problem["cause"], problem["message"]) == ("wrong_answer", "It was called too early.")


def test_a_signature_in_a_script_is_checked_without_running_the_program(tmp_path):
    script = (
        "def ask():\n    while True: input()\n"
        "def double({}):\n    pass\nname = ask()\nwhile True: print(name)\n"
    )
    toml = settings('[gates]\nscripts = ["work.py"]\nsignatures = ["work.double(n)"]')
    students = {"right": script.format("n"), "wrong": script.format("")}
    graded = grade(tmp_path, "def test_a():\n    pass\n", students, toml=toml)
    assert graded.scores == {"right": 10, "wrong": 0}
    assert graded.problems("wrong")[0]["frames"] == [{"file": "work.py", "line": 3}]
