"""`only` shares one file among criteria, and unittest's tests have buffered streams."""

import subprocess
import sys

import pytest
from harness import build, grade, run, settings

pytestmark = pytest.mark.slow

SUITE = """
    import sys, unittest
    import pytest
    from gradescope_utils.autograder_utils.decorators import number, weight
    import work

    class TestBuffered(unittest.TestCase):
        @classmethod
        def setUpClass(cls):
            work.greet("class")
            cls.seen = sys.stdout.getvalue()

        def setUp(self):
            print("set up")

        @weight(2)
        @number("1.10")
        def test_output(self):
            work.greet("Ann")
            self.assertEqual(sys.stdout.getvalue(), "set up\\nHi Ann\\n")
            self.assertEqual(sys.stderr.getvalue(), "greeted\\n")
            self.assertEqual(self.seen, "Hi class\\n")
            sys.stdout = sys.__stdout__

        @weight(3)
        @number("1.9")
        def test_truncated(self):
            self.assertEqual(sys.stdout.getvalue(), "set up\\n")
            sys.stdout.truncate(0)
            sys.stdout.seek(0)
            work.greet("Bo")
            self.assertEqual(sys.stdout.getvalue(), "Hi Bo\\n")

    class TestOwnStream(unittest.TestCase):
        @classmethod
        def setUpClass(cls):
            import io
            cls.before, sys.stdout = sys.stdout, io.StringIO()
            cls.own = sys.stdout

        @classmethod
        def tearDownClass(cls):
            sys.stdout = cls.before

        def test_kept(self):
            work.greet("Cy")
            self.assertEqual(self.own.getvalue(), "Hi Cy\\n")

    @pytest.mark.parametrize("n", [1, 2, 3])
    def test_twice(n):
        assert work.twice(n) == 2 * n

    def test_never_chosen():
        assert False
"""
RIGHT = """
    import sys
    def greet(name):
        print("Hi", name)
        print("greeted", file=sys.stderr)
    def twice(n):
        return 2 * n
"""
RUBRIC = """
    title = "Shared file"
    files = ["work.py"]
    [[criteria]]
    id = "weights"
    suite = "suites/work_test.py"
    only = ["TestBuffered"]
    [[criteria]]
    id = "one"
    suite = "suites/work_test.py"
    only = ["TestBuffered::test_truncated"]
    [[criteria]]
    id = "shared"
    points = 10
    suite = "suites/work_test.py"
    only = ["test_output", "suites/work_test.py::TestBuffered::test_truncated"]
    isolation = "shared"
    [[criteria]]
    id = "cases"
    points = 6
    all_or_nothing = false
    suite = "suites/work_test.py"
    hidden_suite = "suites/hidden/more_test.py"
    only = ["test_twice[1]", "test_twice[2]", "test_secret_name"]
"""
EXTRA = {
    "solution/work.py": RIGHT,
    "suites/hidden/more_test.py": """
        import work
        def test_secret_name():
            assert work.twice(7) == 14
        def test_left_out():
            assert False
    """,
}


def test_each_criterion_runs_and_counts_its_own_tests(tmp_path):
    students = {
        "right": RIGHT,
        "no_errors": RIGHT.replace('print("greeted", file=sys.stderr)', ""),
        "squares": RIGHT.replace("2 * n", "n * n"),
    }
    own = """
    [[criteria]]
    id = "own"
    points = 1
    suite = "suites/work_test.py"
    only = ["TestOwnStream"]
    """
    graded = grade(tmp_path, SUITE, students, toml=RUBRIC + own, extra=EXTRA)
    scores = {name: [one["score"] for one in graded[name]["criteria"]] for name in students}
    assert scores == {
        "right": [5, 3, 10, 6, 1],
        "no_errors": [3, 3, 0, 6, 1],
        "squares": [5, 3, 10, 2, 1],
    }
    assert [test["name"] for test in graded["right"]["criteria"][0]["tests"]] == [
        "1.9) TestBuffered.test_truncated",
        "1.10) TestBuffered.test_output",
    ]
    assert [one["worth"] for one in graded.results["solution"]["criteria"].values()] == [
        5,
        3,
        5,
        3,
        1,
    ]
    assert [len(one["tests"]) for one in graded["right"]["criteria"]] == [2, 1, 2, 3, 1]
    assert [one["id"] for one in graded["right"]["criteria"] if one.get("shared_isolation")] == [
        "shared"
    ]


@pytest.mark.slowest
@pytest.mark.exhaustive
def test_verify_and_the_kit_agree(tmp_path):
    assignment, _, kit = build(tmp_path, SUITE, {}, RUBRIC, EXTRA)
    assert "Plain pytest gives the same verdicts on 8 tests" in run("verify", assignment).stdout
    assert run("kit", assignment, "-o", kit).returncode == 0
    assert not any("test_secret_name" in one.read_text() for one in kit.rglob("assignment.toml"))
    (kit / "work.py").write_bytes((assignment / "solution/work.py").read_bytes())
    command = [sys.executable, "-m", "pytest", "-q", "-k", "TestBuffered"]
    assert "2 passed" in subprocess.run(command, cwd=kit, capture_output=True, text=True).stdout


def test_a_name_that_matches_nothing_is_an_error(tmp_path):
    toml = settings(criterion='only = ["test_twice", "TestBufferd"]')
    result = grade(tmp_path, SUITE, {"right": RIGHT}, toml=toml)["right"]
    assert result["score"] is None
    assert (
        "'TestBufferd', which the suite does not have. Did you mean 'TestBuffered'"
        in (result["error"])
    )


def test_a_kit_gives_away_no_hidden_criterion(tmp_path):
    toml = RUBRIC.replace('id = "one"', 'id = "one"\nhidden = true')
    assignment, _, kit = build(tmp_path, SUITE, {}, toml, EXTRA)
    done = run("kit", assignment, "-o", kit)
    assert done.returncode == 2
    assert "TestBuffered::test_truncated" in done.stderr


@pytest.mark.slowest
def test_a_score_that_is_drawn_is_no_fault_of_the_solution(tmp_path):
    suite = """
        import random, unittest, work
        from gradescope_utils.autograder_utils.decorators import partial_credit
        class TestPart(unittest.TestCase):
            @partial_credit(10)
            def test_part(self, set_score=None):
                set_score(random.choice([work.twice(2)]))
    """
    toml = settings(criterion="all_or_nothing = false")
    graded = grade(tmp_path, suite, {"a": RIGHT}, toml=toml, extra={"solution/work.py": RIGHT})
    assert graded.scores == {"a": 4}


def test_a_name_that_a_lasting_fixture_lacks_fails_each_of_its_tests(tmp_path):
    suite = """
        import pytest
        from work import Box
        @pytest.fixture(scope="module")
        def box():
            return Box()
        @pytest.mark.parametrize("n", [1, 2])
        def test_box(box, n):
            assert box
    """
    toml = settings('[gates]\nscope = "criterion"', "all_or_nothing = false")
    graded = grade(tmp_path, suite, {"a": "x = 1\n"}, toml=toml)
    assert graded.scores == {"a": 0}
    assert [problem["missing"] for problem in graded.problems("a")] == ["Box", "Box"]
