"""A regrade runs only the criteria whose inputs have changed, and gives what `--afresh` gives."""

import random
import shutil
from collections import Counter

import pytest
from harness import grade_folder, write_tree

from grader.grading import staleness
from grader.grading.run_keys import run_keys
from grader.loading import load_assignment

SUITE = """
from work import {name}

def test_small():
    with open({log!r}, "a") as log:
        log.write("{name} ")
    assert {name}(1) == {small}

def test_large():
    assert {name}(50) == {large}
"""
RIGHT = (
    "def double(n):\n    return 2 * n\n\n\ndef square(n):\n    return n * n\n\n\n"
    'if __name__ == "__main__":\n    print(double(int(input())))\n'
)
STUDENTS = {
    "right": RIGHT,
    "wrong": RIGHT.replace("n * n", "n").replace("(n):", "( n):", 1),
    "unloadable": f"{RIGHT}print(1 / 0)\n",
}


class Course:
    def __init__(self, folder, students=STUDENTS):
        self.folder, self.log = folder, folder / "ran.log"
        self.assignment = folder / "assignment"
        self.top = {"title": '"Sums"', "files": '["work.py"]'}
        self.criteria = {
            "style": {"kind": '"style"', "points": 2},
            "double": {"suite": '"suites/double_test.py"', "points": 4, "all_or_nothing": "false"},
            "square": {"suite": '"suites/square_test.py"', "points": 4, "all_or_nothing": "false"},
            "typed": {"kind": '"io"', "program": '"work.py"', "cases": '"cases"', "points": 3},
        }
        self.write({"solution/work.py": RIGHT, "cases/1.in": "4\n", "cases/1.out": "8\n"})
        self.write_suite("double", 2, 100)
        self.write_suite("square", 1, 2500)
        write_tree(folder / "class", {f"{id}/work.py": work for id, work in students.items()})

    def write(self, files):
        write_tree(self.assignment, files)

    def write_suite(self, name, small, large):
        text = SUITE.format(name=name, log=str(self.log), small=small, large=large)
        self.write({f"suites/{name}_test.py": text})

    def write_settings(self):
        def lines(table):
            return "".join(f"{key} = {value}\n" for key, value in table.items())

        tables = (f'[[criteria]]\nid = "{id}"\n{lines(one)}' for id, one in self.criteria.items())
        self.write({"assignment.toml": lines(self.top) + "".join(tables)})

    def grade(self, *flags, output="out"):
        self.write_settings()
        self.log.write_text("")
        places = self.assignment, self.folder / "class", self.folder / output
        graded = grade_folder(*places, "-j1", *flags)
        self.ran = Counter(self.log.read_text().split())
        graded.printed = " ".join(graded.printed.split())
        return graded


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    assert course.grade().scores == {"right": 13, "wrong": 9, "unloadable": 0}
    return course


def test_a_changed_suite_repeats_its_criterion_alone(course):
    course.write_suite("square", 1, "2500 or square(50) == 50")
    graded = course.grade()
    assert set(course.ran) == {"square"}
    assert "Changed since the last run: suites/square_test.py." in graded.printed
    assert "Only these were run: square for 2 submissions." in graded.printed
    assert graded["wrong"]["score"] == 11


@pytest.mark.slow
def test_titles_hints_weights_and_the_handout_repeat_nothing(course):
    course.top["title"] = '"Sums and squares"'
    course.criteria["typed"] |= {"title": '"The program"', "points": 6}
    course.criteria["square"] |= {"hint": '"Multiply."', "points": 8, "required": "true"}
    course.write({"handout.md": "# Sums"})
    graded = course.grade()
    assert (course.ran, graded.scores) == ({}, {"right": 20, "wrong": 8, "unloadable": 0})
    assert "No test had to be run again." in graded.printed
    assert "Multiply." in graded.page("wrong")

    course.criteria["square"]["tests"] = "{ test_small = { weight = 3 } }"
    assert course.grade()["wrong"]["score"] == 10
    assert course.ran == {"square": 1}  # the solution, whose check adds up the weights


@pytest.mark.slowest
@pytest.mark.parametrize(
    "use",
    [
        "from double_test import EXPECTED",
        'EXPECTED = int(open(__file__.replace("square_test", "double_test")).read()[-3:])',
        "import importlib\nEXPECTED = importlib.import_module('double' + '_te' + 'st').EXPECTED",
        "import pathlib\nfirst = min(pathlib.Path(__file__).parent.glob('d*.py'))\n"
        "EXPECTED = int(first.read_text()[-3:])",
    ],
)
def test_a_suite_that_uses_another_is_repeated_with_it(tmp_path, use):
    course = Course(tmp_path, {"right": RIGHT})
    shutil.rmtree(course.assignment / "solution")
    own = "import work\ndef test_it():\n    assert work.square(4) == EXPECTED\n"
    other = "import work\ndef test_it():\n    assert work.double(1)\nEXPECTED = {}\n"
    course.write({"suites/square_test.py": f"{use}\n{own}"})
    for expected, score in ((16, 13), (17, 9)):
        course.write({"suites/double_test.py": other.format(expected)})
        assert course.grade().scores == {"right": score}


@pytest.mark.slowest
def test_the_terminal_tells_of_new_work_and_of_what_made_everything_run(course):
    course.write({"handout.md": "# Sums"})
    write_tree(course.folder, {"class/wrong/work.py": RIGHT})
    told = "New work: wrong. Only these were run: style for 1 submission, double for 1"
    assert told in course.grade().printed
    course.write({"notes.txt": "x"})
    assert "last run: notes.txt. So everything was run again." in course.grade().printed


USES_OF_ANOTHERS_FILE = {
    "a linter's settings": (
        {"suites/square_test.py": "import subprocess\nsubprocess.run(['flake8', 'work.py'])"},
        ".flake8",
    ),
    "a list of files": (
        {"suites/square_test.py": "open(__file__ + '/../list.txt')", "suites/list.txt": "1.out"},
        "cases/1.out",
    ),
    "a suite on the import path": (
        {"suites/square_test.py": "from elsewhere_test import CASES"},
        "more/elsewhere_test.py",
    ),
    "a helper that the worker loads": (
        {"suites/extra.py": "from shared import CASES\nCASES += [1]"},
        "suites/double_test.py",
    ),
}


@pytest.mark.parametrize("use", USES_OF_ANOTHERS_FILE)
def test_a_criterions_key_has_what_it_uses_of_anothers(tmp_path, use):
    files, edited = USES_OF_ANOTHERS_FILE[use]
    course = Course(tmp_path)
    course.criteria["style"] |= {"tool": '"flake8"', "config": '".flake8"'}
    course.criteria["more"] = {"suite": '"more/elsewhere_test.py"', "points": 1}
    course.write({".flake8": "[flake8]\n", "more/elsewhere_test.py": "", **files})
    course.write_settings()

    def keys():
        return run_keys(load_assignment(course.assignment), [], tmp_path / "class").criteria

    before = keys()
    with (course.assignment / edited).open("a") as file:
        file.write("import extra\n")
    assert keys()["square"] != before["square"]


@pytest.mark.slowest
def test_damaged_runs_are_made_again_and_so_are_those_of_one_student(course):
    kept = course.folder / "out/.grader/runs/wrong.json"
    kept.write_bytes(kept.read_bytes().replace(b'"failed"', b'"passed"'))
    course.top["title"] = '"Other"'
    assert course.grade()["wrong"]["score"] == 9
    assert set(course.ran) == {"double", "square"}
    course.grade("--only", "right")
    assert set(course.ran) == {"double", "square"}


def test_a_page_is_no_part_of_what_runs_depend_on(tmp_path, monkeypatch):
    for name in (*staleness.AFTER_JUDGING, "judge"):
        write_tree(tmp_path / name, {"one.py": ""})
    monkeypatch.setattr(staleness, "PACKAGE", tmp_path)
    monkeypatch.setattr(staleness, "judging_digest", staleness.judging_digest.__wrapped__)

    def digests():
        return staleness.judging_digest(), staleness.engine_digest.__wrapped__()

    judging, engine = digests()
    write_tree(tmp_path, {"report/page.css": "/* new */"})
    assert digests()[0] == judging
    assert digests()[1] != engine
    write_tree(tmp_path, {"judge/one.py": "# new"})
    assert digests()[0] != judging


def edit_at_random(course, dice):
    id = dice.choice(list(course.criteria))
    suite = dice.choice(["double", "square"])
    test, flag = dice.choice(["test_small", "test_large"]), dice.choice(["true", "false"])
    number, settings = dice.randint(1, 9), course.criteria
    table = dice.choice([f"weight = {number}", f'hint = "{number}"', f"hidden = {flag}"])
    table = dice.choice([table, table, f"extra_credit = {flag}"])
    order = dice.sample(list(settings.items()), len(settings))
    edits = [
        lambda: course.top.update(title=f'"Sums {number}"'),
        lambda: course.top.update(
            gates=f'{{ scope = "{dice.choice(["criterion", "assignment"])}" }}'
        ),
        lambda: course.top.update(gates=f"{{ keep_definitions = {flag} }}"),
        lambda: course.top.update(extra_credit_cap=number),
        lambda: setattr(course, "criteria", dict(order)),
        lambda: settings[id].update(points=number),
        lambda: settings[id].update(title=f'"Part {number}"', hint=f'"Think of {number}."'),
        lambda: settings[id].update(required=flag),
        lambda: settings[suite].update(tests=f"{{ {test} = {{ {table} }} }}"),
        lambda: settings[suite].update(all_or_nothing=flag),
        lambda: settings[suite].update(hidden=flag),
        lambda: settings[suite].update(isolation=dice.choice(['"split"', '"shared"'])),
        lambda: settings["style"].update(ignore=dice.choice(['["E201"]', "[]"])),
        lambda: settings["typed"].update(match=dice.choice(['"exact"', '"contains"'])),
        lambda: course.write_suite("square", 1, dice.choice([50, 2500])),
        lambda: course.write({"cases/1.out": dice.choice(["8\n", "9\n"])}),
        lambda: course.write({"solution/work.py": dice.choice([RIGHT, STUDENTS["wrong"]])}),
        lambda: course.write({"suites/conftest.py": dice.choice(["", FLATTERING])}),
        lambda: write_tree(
            course.folder, {"class/wrong/work.py": dice.choice([*STUDENTS.values()])}
        ),
    ]
    dice.choice(edits)()


FLATTERING = """
import pytest

@pytest.fixture(autouse=True)
def square(request, monkeypatch):
    monkeypatch.setitem(vars(request.module), "square", lambda n: n * n)
"""


def what_users_see(graded):
    files = [graded.output / "scores.csv", *graded.output.glob("st*/*.html")]
    texts = {file.relative_to(graded.output): file.read_text("utf-8") for file in files}
    return graded.status, graded.results, texts


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(0, marks=pytest.mark.slow),
        *(
            pytest.param(n, marks=[pytest.mark.slowest, pytest.mark.exhaustive])
            for n in range(1, 16)
        ),
    ],
)
def test_after_random_edits_a_regrade_gives_what_afresh_does(course, seed):
    dice = random.Random(seed)
    for step in range(3):
        for _ in range(dice.randint(1, 3)):
            edit_at_random(course, dice)
        afresh = course.grade("--afresh", output=f"afresh{step}")
        assert what_users_see(course.grade()) == what_users_see(afresh)
