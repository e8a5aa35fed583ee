"""`suite` takes a pattern, and `points` can come from the tests' weights."""

import pytest
from harness import grade, run, write_tree

from grader.errors import InputError
from grader.loading import load_assignment

HEAD = 'title = "Set"\nfiles = ["a.py", "b.py"]\n[gates]\nscope = "criterion"\n'
CRITERION = '[[criteria]]\nid = "all"\nsuite = "tests/**/test_*.py"\n'
WEIGHTED = """
    import unittest
    from gradescope_utils.autograder_utils.decorators import weight
    from {module} import f
    LARGE = {large}
    class Checks(unittest.TestCase):
        @weight(1)
        def test_type(self):
            self.assertIsInstance(f(), int)
        @weight(LARGE)
        def test_value(self):
            self.assertEqual(f(), 1)
"""
SUITES = {
    "tests/test_2.py": WEIGHTED.format(module="a", large=2),
    "tests/test_10.py": WEIGHTED.format(module="b", large=4.5),
    "tests/hidden/test_secret.py": WEIGHTED.format(module="a", large=9),
    "tests/conftest.py": "",
}
ONE = "def f():\n    return 1\n"
RIGHT = {"a.py": ONE, "b.py": ONE}
SOLUTION = {f"solution/{name}": text for name, text in RIGHT.items()}


def load(folder, criterion, files=SUITES):
    write_tree(folder, {"assignment.toml": HEAD + criterion, **files})
    return load_assignment(folder).settings.criteria[0]


def test_a_pattern_takes_its_suites_in_order_and_no_hidden_one_unasked(tmp_path):
    criterion = load(tmp_path, CRITERION)
    assert criterion.suites == {"tests/test_2.py": False, "tests/test_10.py": False}
    assert (criterion.points, criterion.all_or_nothing) == (8.5, False)
    criterion = load(tmp_path, CRITERION + 'hidden_suite = "tests/hidden/*.py"\npoints = "weights"')
    assert (criterion.points, criterion.suites["tests/hidden/test_secret.py"]) == (18.5, True)


def test_weights_in_the_settings_count_for_each_case(tmp_path):
    suite = "import pytest\n@pytest.mark.parametrize('n', [1, 2, 3])\ndef test_n(n): ...\n"
    table = CRITERION + "[criteria.tests.test_n]\nweight = 2\n"
    assert load(tmp_path, table, {"tests/test_n.py": suite}).points == 6


@pytest.mark.slow
def test_a_test_with_no_table_weighs_one_beside_those_that_have_one(tmp_path):
    suite = "import a\ndef test_big():\n    assert a.BIG\ndef test_small():\n    assert a.SMALL\n"
    toml = 'title = "Set"\nfiles = ["a.py"]\n[[criteria]]\nid = "all"\n'
    toml += 'suite = "suites/work_test.py"\ntests.test_big.weight = 3\n'
    students = {"both": {"a.py": "BIG = SMALL = 1"}, "big": {"a.py": "BIG, SMALL = 1, 0"}}
    assert grade(tmp_path, suite, students, toml=toml).scores == {"both": 4, "big": 3}


@pytest.mark.parametrize(
    ("criterion", "words"),
    [
        (CRITERION.replace("test_*", "check_*"), "no suite matches .* has tests/test_n.py"),
        (CRITERION.replace("tests/", "../"), "leads out of the folder"),
        (CRITERION + 'points = "weights"', "Give `points` as a number"),
        (CRITERION, "`points` is missing"),
        (CRITERION.replace('"tests/**/test_*.py"', "[1]") + "points = 1", "`suite` must be text"),
    ],
)
def test_mistakes_name_their_remedy(tmp_path, criterion, words):
    with pytest.raises(InputError, match=words):
        load(tmp_path, criterion, {"tests/test_n.py": "def test_n(): ...\n"})


@pytest.mark.parametrize("solution", [SOLUTION, {}])
@pytest.mark.slowest
def test_a_suite_that_cannot_be_loaded_costs_only_its_own_weights(tmp_path, solution):
    students = {
        "right": RIGHT,
        "no_a": {"b.py": ONE},
        "misnamed": RIGHT | {"b.py": "def g(): ...\n"},
        "wrong": RIGHT | {"a.py": ONE.replace("1", "2")},
    }
    graded = grade(tmp_path, "", students, toml=HEAD + CRITERION, extra=SUITES | solution)
    assert graded.scores == {"right": 8.5, "no_a": 5.5, "misnamed": 3, "wrong": 6.5}
    assert graded.page("no_a").count('class="card failure"') == 1


@pytest.mark.slow
def test_weights_that_only_show_at_run_time_are_nobodys_score(tmp_path):
    extra = SUITES | {"tests/test_2.py": WEIGHTED.format(module="a", large="1 + 1")}
    graded = grade(tmp_path, "", {"right": RIGHT}, toml=HEAD + CRITERION, extra=extra)
    assert graded.scores == {"right": None}
    assert "Write points = 8.5" in graded["right"]["error"]


@pytest.mark.slowest
def test_the_kit_holds_the_public_matches_alone(tmp_path):
    toml = HEAD + CRITERION + 'hidden_suite = "tests/hidden/*.py"'
    folder = write_tree(tmp_path / "set", {"assignment.toml": toml, **SUITES, **SOLUTION})
    assert run("verify", folder).returncode == 0
    assert run("kit", folder, "-o", tmp_path / "kit").returncode == 0
    kit = write_tree(tmp_path / "kit", RIGHT)
    assert "4 tests" in run("check", cwd=kit).stdout
    assert not list(kit.rglob("*secret*.py"))
    assert "secret" not in (kit / "checks/assignment.toml").read_text()
