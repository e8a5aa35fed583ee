"""`grader verify` finds each way in which an assignment can be unsound, and says what to do."""

import re

import pytest
from harness import run, settings, write_tree

from grader.authoring.verify import read_solution
from grader.authoring.wrong_folder import read_wrong
from grader.errors import InputError
from grader.loading import load_assignment

pytestmark = pytest.mark.slowest

RIGHT = "def double(n):\n    return n * 2\n"
SUITE = "from work import double\ndef test_two():\n    assert double(2) == 4\n"
STYLE = '[[criteria]]\nid = "style"\nkind = "style"\npoints = 1\n'


def assignment(folder, files):
    usual = {
        "assignment.toml": settings(),
        "solution/work.py": RIGHT,
        "suites/work_test.py": SUITE,
    }
    return write_tree(folder, usual | files)


def verify(folder, files, *flags):
    done = run("verify", assignment(folder, files), *flags)
    faults = re.findall(r"^fault +(.*)", done.stdout, re.MULTILINE)
    print(done.stdout, done.stderr)
    assert done.returncode == bool(faults)
    return faults, done.stdout


@pytest.mark.exhaustive
def test_littlejohns_is_sound():
    done = run("verify", "littlejohns", new_interpreter=True, every_core=True)
    assert done.returncode == 0, done.stdout
    assert not re.search("^note", done.stdout, re.MULTILINE), done.stdout
    assert int(re.search(r"wrong/ holds (\d+)", done.stdout)[1]) >= 15


def test_a_starter_and_wrong_solutions_that_do_not_fail_as_they_should(tmp_path):
    hidden = 'hidden_suite = "suites/hidden/more_test.py"\n'
    files = {
        "assignment.toml": settings(criterion=hidden + STYLE),
        "suites/hidden/more_test.py": SUITE.replace("(2) == 4", "(3) == 6"),
        "starter/work.py": RIGHT,
        "wrong/squares/work.py": RIGHT.replace("*", "**"),
        "wrong/slips_by.py": RIGHT.replace("n * 2", "abs(n) * 2"),
        "wrong/unlisted.py": RIGHT.replace("n * 2", "int(n) * 2"),
        "wrong/untidy.py": "def double(n):\n    return  '\\x1b[2J'\n",
        "wrong/broken.py": "def double(n)\n",
        "wrong/gated.py": "import no_such_module\n",
        "wrong/expected.toml": """
            squares = ["tests"]
            slips_by = ["tests"]
            untidy = ["tests"]
            broken = ["tests"]
            gated = ["gates"]
        """,
    }
    faults, printed = verify(tmp_path, files)
    assert faults == [
        "The starter gets full marks.",
        "wrong/broken fails a gate, so no test was tried on it.",
        "wrong/slips_by passes tests, which it must fail.",
        "wrong/unlisted gets full marks.",
        "wrong/untidy fails style, which it must pass.",
    ]
    assert re.search(r"then lose points:\n +wrong/squares\n +A student", printed)
    assert "work.py, line 2: E271" in printed


def test_a_failing_solution_is_shown_its_hidden_failure_in_harmless_text(tmp_path):
    files = {
        "assignment.toml": settings(criterion="hidden = true"),
        "solution/work.py": "def double(n):\n    raise ValueError('\\x1b[2J')\n",
    }
    faults, printed = verify(tmp_path, files)
    assert faults == ["The solution does not pass: it gets 0 / 10."]
    assert "\\x1b[2J" in printed
    assert "work.py, line 2" in printed


def test_a_solution_that_would_need_a_look_is_a_note(tmp_path):
    suite = f"from grader.testing import for_marker\n{SUITE}    for_marker('Odd.', urgent=True)\n"
    faults, printed = verify(tmp_path, {"suites/work_test.py": suite})
    assert not faults and re.search(r"note +The solution would be listed .*\n +Odd", printed)


def test_tests_that_change_from_run_to_run(tmp_path):
    suite = """
        import os, pytest
        from work import double
        @pytest.mark.parametrize("n", [int.from_bytes(os.urandom(8), "big")])
        def test_any(n):
            assert double(n) == n + n
    """
    faults, _ = verify(tmp_path, {"suites/work_test.py": suite})
    assert faults == ["Two runs of the solution differ.", "Plain pytest disagrees on 'tests'."]


def test_a_solution_with_its_own_comparison_is_shown_a_way_out_that_works(tmp_path):
    solution = """
        class double:
            def __init__(self, n): self.value = n * 2
            def __eq__(self, other): return self.value == other
    """
    files = {
        "assignment.toml": settings(criterion='isolation = "split"'),
        "solution/work.py": solution,
        "suites/work_test.py": SUITE + "def test_other():\n    assert double(2) != 5\n",
    }
    faults, printed = verify(tmp_path, files)
    assert faults[0].startswith("The solution does not pass")
    assert 'such a comparison, set isolation = "shared"' in printed
    assert "test_two: failed in the grader, passed under plain pytest" in printed
    files["assignment.toml"] = settings(criterion='isolation = "shared"')
    faults, printed = verify(tmp_path, files)
    assert faults == []
    assert "fake passes 1 of 2 tests in 'tests':\n       suites/work_test.py::test_two" in printed


def test_an_unsupported_idiom_is_shown_the_way_out(tmp_path):
    suite = """
        import pickle
        from work import Box
        def test_box():
            assert pickle.loads(pickle.dumps(Box())).size == 1
    """
    files = {"suites/work_test.py": suite, "solution/work.py": "class Box:\n    size = 1\n"}
    files["assignment.toml"] = settings(criterion='isolation = "split"')
    faults, printed = verify(tmp_path, files)
    assert faults == ["Grading the solution ends in a grader error."]
    assert 'isolation = "shared"' in printed


@pytest.mark.quick
def test_the_fake_meets_every_test_and_plain_pytest_finds_what_the_grader_does(tmp_path):
    more = '[[criteria]]\nid = "weak"\npoints = 1\nsuite = "suites/weak_test.py"'
    suite = """
        import pytest, unittest
        from factor import FACTOR
        from work import double
        def test_data():
            assert double(int(open("number.txt").read())) == 4 * FACTOR
        def test_truthy():
            assert double(1)
        @pytest.mark.skip
        def test_later(): ...
        @pytest.mark.xfail
        def test_known(): assert False
        class Cases(unittest.TestCase):
            def test_each(self):
                for n in (1, 2):
                    with self.subTest(n):
                        self.assertEqual(double(n), n + n)
    """
    files = {
        "assignment.toml": settings(
            'data = ["suites/number.txt"]', f"required = true\n{more}", ("work.py", "notes.txt")
        ),
        "provided/factor.py": "FACTOR = 2\n",
        "solution/notes.txt": "Twice.\n",
        "suites/number.txt": "4",
        "suites/work.py": "def double(n): ...\n",
        "suites/work_test.py": suite,
        "suites/weak_test.py": SUITE.replace("== 4", "is not None"),
    }
    faults, printed = verify(tmp_path, files)
    assert faults == ["An always-equal fake passes 'weak' in full."]
    assert "same verdicts on 4 tests" in printed
    assert "1 of 3 tests in 'tests':\n       suites/work_test.py::test_truthy" in printed


def test_survivors_are_diffs_and_neither_style_nor_loops_get_in_the_way(tmp_path):
    # The last line is as long as style allows, so the mutant with 100 is untidy.
    solution = """\
        def double(n):
            total = n  # pragma: no mutate
            while n:
                n, total = n - 1, total + 1  # pragma: no mutate
                n += 0
            return min(total, 99)  # no test comes near to this.
    """
    files = {
        # Without a shorter limit the mutant that loops would outlast this test.
        "assignment.toml": settings(criterion=f"timeout = 500\n{STYLE}max_line_length = 56"),
        "solution/work.py": solution,
    }
    faults, printed = verify(tmp_path, files, "--mutants")
    assert faults == []
    added = re.findall(r"^ +\+ +([^#\n]*)", printed, re.MULTILINE)
    assert {"return min(total, 100)", "return min(total, 98)"} <= set(map(str.strip, added))
    assert "n += 1" not in added
    assert "max(total" not in printed


def test_a_fake_that_never_reaches_the_tests_is_not_said_to_fail_them(tmp_path):
    suite = SUITE.replace("def test_two", "SIZE = len(range(double(2)))\ndef test_two")
    _, printed = verify(tmp_path, {"suites/work_test.py": suite})
    assert "The fake could not be tried on tests." in printed
    assert "passes no test" not in printed


@pytest.mark.quick
def test_no_solution(tmp_path):
    write_tree(tmp_path, {"assignment.toml": settings(), "suites/work_test.py": SUITE})
    done = run("verify", tmp_path)
    assert done.returncode == 2
    assert f"Put your own work.py in {tmp_path / 'solution'}" in done.stderr


@pytest.mark.quick
@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"wrong/expected.toml": 'triple = ["tests"]'}, "Did you mean 'triples'?"),
        ({"wrong/expected.toml": 'triples = ["test"]'}, "Did you mean 'tests'?"),
        ({"wrong/expected.toml": 'triples = "tests"'}, 'such as triples = ["tests"]'),
        ({"wrong/expected.toml": "triples = [tests]"}, "expected.toml: line 1 is not valid TOML"),
        ({"wrong/other/wrok.py": RIGHT}, "replaces no file of solution/"),
        ({"wrong/triples/work.py": RIGHT}, "both triples/ and triples.py"),
        ({"assignment.toml": settings(files=("work.py", "b.py"))}, "Make a folder wrong/triples/"),
    ],
)
def test_mistakes_in_the_wrong_folder(tmp_path, files, words):
    loaded = load_assignment(assignment(tmp_path, {"wrong/triples.py": RIGHT} | files))
    with pytest.raises(InputError, match=re.escape(words)):
        read_wrong(loaded, read_solution(loaded))


def test_a_file_that_a_suite_imports_must_be_asked_for(tmp_path):
    suite = SUITE + "def test_more():\n    import bonus\n"
    faults, _ = verify(tmp_path, {"suites/work_test.py": suite, "solution/bonus.py": ""})
    assert faults == ["A suite imports bonus.py, which students are not asked for."]


def test_tests_that_are_unread_or_worth_nothing_are_pointed_out(tmp_path):
    criterion = "all_or_nothing = false\ntests.test_two.weight = 0\n"
    files = {
        "assignment.toml": settings(criterion=criterion),
        "suites/work_test.py": SUITE + "def test_three():\n    assert double(3) == 6\n",
        "suites/hidden/more_test.py": SUITE,
    }
    _, said = verify(tmp_path, files)
    assert "tests: 2 tests, none hidden" in said
    assert re.search(r"worth no points:\s+\S*test_two\n", said)
    assert re.search(r"No test is hidden.*\s+suites/hidden/more_test.py", said)
