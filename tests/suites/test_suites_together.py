"""A public suite shares its hidden one's sandbox only where that changes nothing."""

import pytest
from harness import grade, settings

from grader.source.quiet_imports import only_binds_names

RIGHT = "seen = []\n\ndef twice(n):\n    seen.append(n)\n    return 2 * n\n"
HIDDEN = "from work import twice\n{top}\n\ndef test_hidden():\n    assert twice(7741) == 15482\n"


def grade_pair(tmp_path, students, top=""):
    """The results, and how often the public test ran."""
    log = tmp_path / "ran.log"
    public = f"""
        import math
        from work import twice

        def test_public():
            with open({str(log)!r}, "a") as log:
                log.write("x")
            assert twice(2) == 4 or math.tau == 0
    """
    toml = settings(criterion='hidden_suite = "suites/hidden/more_test.py"')
    extra = {"solution/work.py": RIGHT, "suites/hidden/more_test.py": HIDDEN.format(top=top)}
    return grade(tmp_path, public, students, "-j1", toml=toml, extra=extra), len(log.read_text())


def test_public_tests_that_pass_run_once(tmp_path):
    graded, runs = grade_pair(tmp_path, {"ann": RIGHT})
    assert [test["status"] for test in graded.tests("ann").values()] == ["passed", "passed"]
    assert runs == 3  # the solution is asked both ways


@pytest.mark.slow
def test_a_failure_is_that_of_its_own_suite(tmp_path):
    students = {"ann": RIGHT.replace("2 * n", "n * n"), "bob": RIGHT.replace("2 * n", "n")}
    graded, _ = grade_pair(tmp_path, students)
    statuses = {id: [test["status"] for test in graded.tests(id).values()] for id in students}
    assert statuses == {"ann": ["passed", "failed"], "bob": ["failed", "skipped"]}
    assert "7741" not in graded.page("ann")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("top", "answer"),
    [
        ("import math\nmath.tau = 0", "2 * n if n > 9 else 0"),
        ("EARLY = twice(7741)", "2 * n if seen[0] > 9 else print(seen)"),
    ],
)
def test_what_a_hidden_suite_does_as_it_loads_reaches_no_public_test(tmp_path, top, answer):
    graded, _ = grade_pair(tmp_path, {"ann": RIGHT.replace("2 * n", answer)}, top)
    assert graded.tests("ann")["test_public"]["status"] == "failed"
    assert "7741" not in graded.page("ann")


@pytest.mark.slow
def test_a_batch_that_fails_is_run_again_case_by_case(tmp_path):
    test = """
        from grader.testing import fail, may_batch
        from work import twice

        def test_{name}():
            with open({log!r}, "a") as log:
                log.write("{name} " * may_batch())
            if may_batch():
                assert [twice(n) for n in {numbers}] == [2 * n for n in {numbers}]
            for n in {numbers}:
                if twice(n) != 2 * n:
                    fail(f"Wrong on {{n}}.")
    """
    log = tmp_path / "batches.log"
    public = test.format(name="public", log=str(log), numbers=[2])
    hidden = test.format(name="hidden", log=str(log), numbers=[0, 7])
    toml = settings(criterion='hidden_suite = "suites/hidden/more_test.py"')
    extra = {"solution/work.py": RIGHT, "suites/hidden/more_test.py": hidden}
    answers = {"ann": "2 * n", "bob": "n * n", "cy": "n"}
    students = {id: RIGHT.replace("2 * n", answer) for id, answer in answers.items()}
    graded = grade(tmp_path, public, students, "-j1", toml=toml, extra=extra)
    assert graded.scores == {"ann": 10, "bob": 0, "cy": 0}
    assert graded.tests("bob")["test_hidden"]["staff_problem"]["message"] == "Wrong on 7."
    assert graded.tests("cy")["test_public"]["problem"]["message"] == "Wrong on 2."
    assert log.read_text().split() == ["public", "hidden", "public", "hidden", "public"]


@pytest.mark.slow
def test_a_module_that_only_the_hidden_suite_imports_helps_no_public_test(tmp_path):
    public = "import work\n\ndef test_public():\n    assert work.rate() == 2\n"
    hidden = "import main\n\ndef test_hidden():\n    assert main.work.rate() == 2\n"
    lazy = {"work.py": "def rate():\n    return RATE\n", "main.py": "import work\nwork.RATE = 2\n"}
    right = lazy | {"work.py": f"RATE = 2\n{lazy['work.py']}"}
    criterion = 'hidden_suite = "suites/hidden/more_test.py"\nall_or_nothing = false'
    extra = {f"solution/{name}": text for name, text in right.items()}
    extra["suites/hidden/more_test.py"] = hidden
    toml = settings(criterion=criterion, files=list(lazy))
    assert grade(tmp_path, public, {"ann": lazy}, toml=toml, extra=extra).scores == {"ann": 5}


def test_tests_with_marks_and_tables_only_bind_names():
    assert only_binds_names(
        "import pytest\nCASES = sorted(dict(a=1).items())\n"
        "class TestIt(Base):\n    LIMIT: int = 3\n"
        "    @patch('builtins.input')\n    @pytest.mark.parametrize('n', range(3))\n"
        "    def test_it(self, n): start()\n"
    )


@pytest.mark.parametrize(
    "source",
    [
        "fake = patch('builtins.input').start()",
        "class TestIt:\n    sys.setrecursionlimit(9999)",
        "LAST = CASES.pop()",
        "CASES += [1]",
        "CASES[0] = 1",
        "@pytest.mark.parametrize('n', [CASES.pop()])\ndef test_it(n): pass",
        "def test_it(n=CASES.pop()): pass",
        "pytest_plugins = ['more']",
    ],
)
def test_anything_that_could_change_another_module_does_not(source):
    assert not only_binds_names(source)
