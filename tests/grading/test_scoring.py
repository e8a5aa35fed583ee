"""Partial credit, weights, hints, skips and hidden tests."""

import pytest
from harness import build, grade, grade_folder, run, settings

pytestmark = pytest.mark.slow

PARTIAL = "all_or_nothing = false\n"
ECHO = "def echo(value):\n    print('given', value)\n    return value if value != 'b' else None\n"
THREE = """
    from work import echo
    def test_a():
        assert echo("a") == "a"
    def test_b():
        assert echo("b") == "b"
    def test_c():
        assert echo("c") == "c"
"""
both_isolations = pytest.mark.parametrize(
    "isolation", ['isolation = "split"\n', 'isolation = "shared"\n']
)


def test_thirds_add_up_exactly(tmp_path):
    again = f'[[criteria]]\nid = "{{}}"\npoints = 10\nsuite = "suites/work_test.py"\n{PARTIAL}'
    toml = settings(criterion=PARTIAL + again.format("second") + again.format("third"))
    result = grade(tmp_path, THREE, {"a": ECHO}, toml=toml)["a"]
    assert (result["score"], type(result["score"])) == (20, int)


def test_weights_and_hints_come_from_the_settings(tmp_path):
    tests = '[criteria.tests.test_b]\nweight = 3\nhint = "Mind the b."\n'
    graded = grade(tmp_path, THREE, {"a": ECHO}, toml=settings(criterion=PARTIAL + tests))
    (problem,) = graded.problems("a")
    assert graded.scores == {"a": 4}
    assert "Mind the b." in problem["hint"]
    assert (problem["call"], problem["expected"], problem["actual"]) == ("echo('b')", "'b'", "None")
    assert problem["frames"] == [{"file": "work.py", "line": 1, "function": "echo"}]


def test_a_weight_for_a_test_that_does_not_exist_is_a_grader_error(tmp_path):
    toml = settings(criterion=PARTIAL + "[criteria.tests.tets_b]\nweight = 3\n")
    assert "'test_b'" in grade(tmp_path, THREE, {"a": ECHO}, toml=toml)["a"]["error"]


@both_isolations
def test_gradescope_decorators_are_honoured(tmp_path, isolation):
    suite = '''
        import unittest
        from gradescope_utils.autograder_utils.decorators import *
        from work import echo

        class TestEcho(unittest.TestCase):
            @weight(4)
            def test_a(self):
                """Echoes a"""
                self.assertEqual(echo("a"), "a")

            @weight(2)
            @visibility("after_published")
            def test_secret(self):
                self.assertEqual(echo("b"), "b")

            @partial_credit(4)
            def test_part(self, set_score=None):
                set_score(1 if echo("c") else 0)

            @hide_errors("Not quite.")
            def test_unweighted(self):
                self.assertEqual("b", echo("b"))
    '''
    graded = grade(tmp_path, suite, {"a": ECHO}, toml=settings(criterion=PARTIAL + isolation))
    assert graded.scores == {"a": 5}
    page = graded.page("a")
    assert "Echoes a" in page and "Not quite." in page and "secret" not in page


@both_isolations
def test_a_failed_class_set_up_lists_its_tests_at_zero(tmp_path, isolation):
    suite = """
        import unittest, work
        class TestBroken(unittest.TestCase):
            @classmethod
            def setUpClass(cls):
                work.echo()
            def test_one(self): pass
            def test_two(self): pass
        def test_three():
            assert work.echo(1)
        def test_four():
            assert work.echo(2)
    """
    graded = grade(tmp_path, suite, {"a": ECHO}, toml=settings(criterion=PARTIAL + isolation))
    assert (graded["a"]["score"], graded["a"]["max_score"]) == (5, 10)
    assert [test["score"] for test in graded.tests("a").values()] == [0, 0, 2.5, 2.5]


@both_isolations
def test_a_suites_own_skips_cost_nothing(tmp_path, isolation):
    suite = """
        import sys, unittest, pytest
        from work import echo
        def test_a():
            assert echo("a")
        @pytest.mark.skipif(sys.maxsize > 0, reason="elsewhere")
        def test_elsewhere():
            assert echo("b")
        @pytest.mark.xfail
        def test_known():
            assert echo("b")
        class TestLater(unittest.TestCase):
            @unittest.skip("later")
            def test_later(self):
                assert echo("b")
    """
    assert grade(tmp_path, suite, {"a": ECHO}, toml=settings(criterion=isolation)).scores == {
        "a": 10
    }


@both_isolations
def test_a_skip_for_missing_work_earns_nothing(tmp_path, isolation):
    suite = """
        import pytest, work
        def test_a():
            assert work.echo("a")
        @pytest.mark.skipif(not hasattr(work, "extra"), reason="not written")
        def test_extra():
            assert work.extra()
    """
    students = {"some": ECHO, "all": ECHO + "def extra():\n    return 1\n"}
    graded = grade(tmp_path, suite, students, toml=settings(criterion=PARTIAL + isolation))
    assert graded.scores == {"some": 5, "all": 10}


@both_isolations
def test_a_hidden_test_leaks_nothing(tmp_path, isolation):
    suite = """
        import pytest
        from work import echo
        @pytest.mark.parametrize("word", ["SECRET1"])
        def test_SECRET2(word):
            '''SECRET3'''
            assert echo(word) == "SECRET4", "SECRET5"
        def test_public():
            assert echo("public") == "other"
    """
    gossip = """
        heard = []
        def echo(value):
            heard.append(value)
            print(heard)
            raise ValueError(heard)
    """
    more = 'hidden_suite = "suites/hidden/more_test.py"\n'
    more += 'tests.test_SECRET2 = {hidden = true, hint = "Shown."}\n'
    extra = {
        "suites/hidden/more_test.py": "from work import echo\n"
        "def test_more():\n    assert not echo('SECRET6')\n"
    }
    course = build(
        tmp_path,
        suite,
        {"a": gossip, "b": ECHO},
        settings(criterion=PARTIAL + isolation + more),
        extra,
    )
    graded = grade_folder(*course)
    assert "SECRET1" in str(graded["a"])  # staff see it
    for student in "ab":
        assert "SECRET" not in graded.page(student)
        assert "Shown." in graded.page(student) and "public" in graded.page(student)
    assert "SECRET" not in run("check", course[0], course[1] / "a").stdout


def test_a_hidden_suite_may_share_the_public_ones_file_name(tmp_path):
    toml = settings(criterion=PARTIAL + 'hidden_suite = "suites/hidden/work_test.py"')
    extra = {"suites/hidden/work_test.py": "import work\ndef test_d():\n    assert work.echo(1)\n"}
    assert grade(tmp_path, THREE, {"a": ECHO}, toml=toml, extra=extra).scores == {"a": 7.5}


def test_a_trailing_space_in_a_long_answer_is_visible(tmp_path):
    suite = (
        "from work import echo\ndef test_long():\n    assert echo('x' * 5000 + ' ') == 'x' * 5000\n"
    )
    (problem,) = grade(tmp_path, suite, {"a": ECHO}).problems("a")
    assert problem["actual"].endswith("x '") and problem["expected"].endswith("xx'")


def test_prompts_do_not_crowd_out_the_real_mistake(tmp_path):
    work = "def add():\n    numbers = [int(input('Next number, please? ')) for _ in range(500)]\n"
    work += "    print('total', sum(numbers) + 1)\n"
    suite = """
        import io, work
        def test_add(monkeypatch, capsys):
            monkeypatch.setattr("sys.stdin", io.StringIO("1\\n" * 500))
            work.add()
            assert capsys.readouterr().out == "Next number, please? " * 500 + "total 500\\n"
        def test_total(monkeypatch, capsys):
            monkeypatch.setattr("sys.stdin", io.StringIO("1\\n" * 500))
            work.add()
            assert "total 500" in capsys.readouterr().out
    """
    graded = grade(tmp_path, suite, {"a": work}, toml=settings(criterion=PARTIAL))
    for problem in graded.problems("a"):
        assert "total 501" in problem["actual"] and "total 500" in problem["expected"]
    assert len(graded.problems("a")) == 2


@pytest.mark.quick
def test_a_program_that_reads_at_once_needs_no_special_setting(tmp_path):
    suite = """
        from grader.testing import run_script
        def test_greets():
            assert run_script("work.py", ["Sam"]).output == "Sam\\n"
    """
    assert grade(tmp_path, suite, {"a": "print(input())\n"}).scores == {"a": 10}


def test_an_undeclared_data_file_is_not_the_students_fault(tmp_path):
    suite = "from work import read\ndef test_read():\n    assert read('words.txt') == 'w'\n"
    work = "def read(name):\n    return open(name).read()\n"
    graded = grade(tmp_path, suite, {"a": work}, extra={"suites/words.txt": "w"})
    assert "`data`" in graded["a"]["error"]


@both_isolations
def test_a_solution_beside_the_suite_does_not_stand_in_for_the_student(tmp_path, isolation):
    extra = {"suites/work.py": "def echo(value):\n    return value\n"}
    graded = grade(tmp_path, THREE, {"a": ECHO}, toml=settings(criterion=isolation), extra=extra)
    assert graded.scores == {"a": 0}


def test_an_assignment_may_reuse_the_name_of_a_standard_module(tmp_path):
    suite = "from queue import echo\ndef test_a():\n    assert echo('a') == 'a'\n"
    graded = grade(tmp_path, suite, {"a": {"queue.py": ECHO}}, toml=settings(files=["queue.py"]))
    assert graded.scores == {"a": 10}


@pytest.mark.slowest
@pytest.mark.exhaustive
def test_eight_submissions_import_numpy_at_once(tmp_path):
    suite = """
        import numpy as np
        from work import scale
        def test_scale():
            grid = np.eye(200)
            assert scale(grid) == 400.0 and isinstance(scale(np.ones((1, 1))), np.float64)
            np.testing.assert_allclose(grid, 2 * np.eye(200))
    """
    work = "import numpy as np\ndef scale(grid):\n    grid *= {}\n"
    work += "    return np.trace(grid @ np.eye(len(grid)))\n"
    students = {f"s{n}": work.format(2 + n % 2) for n in range(8)}
    course = build(tmp_path, suite, students, settings('packages = ["numpy"]'))
    right = {f"s{n}": 10 - 10 * (n % 2) for n in range(8)}
    at_once = grade_folder(*course, "-j8", every_core=True)
    assert at_once.scores == grade_folder(*course, "-j1", "--afresh").scores == right
