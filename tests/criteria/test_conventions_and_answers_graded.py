"""Optional files, conventions, answers and manual marks, through the real command."""

import csv
import subprocess
import sys

import pytest
from harness import grade_folder, run, write_tree

from grader.errors import InputError
from grader.loading import load_assignment

TOML = """\
title = "Lights"
files = ["light.py"]
optional_files = ["light.html", "questions.txt"]
note_other_files = true

[[criteria]]
id = "conventions"
kind = "conventions"
points = 6
all_or_nothing = false
header = ["Name", "Login"]
docstrings = true
pydoc = ["light.html"]

[[criteria]]
id = "questions"
kind = "answers"
points = 3
all_or_nothing = false
file = "questions.txt"
questions = 2
header = ["Name"]

[[criteria]]
id = "essay"
kind = "manual"
points = 5
"""
CODE = '''\
"""Login: ann"""
# NAME: Ann Lee
class Light:
    """A traffic light."""
    def __init__(self): pass
    def change(self):
        """Go to the next colour."""
'''
STARTER = "Name:\n\n1. Why is the light red?\n\n2. When does it change?\n"
ANSWERS = "Name: Ann Lee\nQ1: To stop <b>cars</b>.\nQ2: Soon.\n"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("conventions")
    solution = write_tree(root / "lights/solution", {"light.py": CODE, "questions.txt": ANSWERS})
    command = [sys.executable, "-m", "pydoc", "-w", "light"]
    subprocess.run(command, cwd=solution, check=True, capture_output=True, timeout=60)
    write_tree(root / "lights", {"assignment.toml": TOML})
    write_tree(root / "lights/starter", {"questions.txt": STARTER, "light.py": "# Name:\n"})
    return root


@pytest.fixture(scope="module")
def graded(root):
    page = (root / "lights/solution/light.html").read_text("utf-8")
    good = {"light.py": CODE, "light.html": page, "questions.txt": ANSWERS}
    careless = CODE.replace("Ann Lee", "").replace('"""Go to the next colour."""', "pass")
    students = {
        "good": good,
        "untidy": {
            "light.py": CODE,
            "docs/Light.HTML": page,
            "Questions.txt.txt": ANSWERS.replace("\n", "\r\n").encode("utf-16"),
            "notes.md": "mine",
        },
        "bare": {"light.py": CODE},
        "careless": {**good, "light.py": careless, "questions.txt": STARTER},
        "word": {"light.py": CODE, "light.html": "<p>Light</p>", "questions.docx": b"PK\x03\x04"},
        "rtf": {
            "light.py": CODE,
            "light.html": page.replace("module light", "module car"),
            "questions.txt": "{\\rtf1 " + ANSWERS,
        },
    }
    for student, files in students.items():
        write_tree(root / "class" / student, files)
    return grade_folder(root / "lights", root / "class", root / "out")


def problems(graded, student):
    return [one for part in graded[student]["criteria"] for one in part.get("problems", [])]


def messages(graded, student):
    return [problem["message"] for problem in problems(graded, student)]


def test_an_optional_file_costs_only_its_own_part(graded):
    assert graded.scores == {"good": 9, "untidy": 9, "bare": 4, "careless": 2, "word": 4, "rtf": 4}
    assert messages(graded, "bare") == ["light.html is missing.", "questions.txt is missing."]


def test_only_files_that_were_not_asked_for_are_noted(graded):
    assert graded["good"]["notes"] == []
    assert graded["untidy"]["notes"][-1] == "Not asked for, though it costs no points: notes.md."


def test_each_cause_has_one_message_at_its_line(graded):
    assert [(one["message"], one["frames"][0]["line"]) for one in problems(graded, "careless")] == [
        ('The header of light.py leaves "Name" blank.', 2),
        ("In light.py, Light.change (line 6) has no docstring.", 6),
        ('The header of questions.txt leaves "Name" blank.', 1),
        ("questions.txt leaves questions 1 and 2 unanswered.", 3),
    ]


def test_each_part_shows_what_it_cost(graded):
    points = {name: (t["score"], t["max_score"]) for name, t in graded.tests("bare").items()}
    assert points["docstrings"] == (2, 2)
    assert points["pydoc"] == (0, 2)
    assert points["answer_1"] == points["answer_2"] == (0, 1)
    page = graded.page("careless")
    assert page.count("Points for each test") == 2
    assert page.count("leaves questions 1 and 2 unanswered") == 1
    assert "Answer 1 is there, Answer 2 is there" in page


def test_files_of_the_wrong_kind_are_told_apart(graded):
    assert messages(graded, "word") == [
        "light.html is not a page that pydoc wrote.",
        "questions.docx is a word processor's document, not plain text.",
    ]
    assert messages(graded, "rtf") == [
        "light.html is the page of the module car, not of light.",
        "questions.txt is a rich text (RTF) document, not plain text.",
    ]


def test_the_answers_are_kept_and_stay_text(graded):
    assert graded["untidy"]["criteria"][1]["answers"] == [
        {
            "number": 1,
            "text": "To stop <b>cars</b>.",
            "place": {"file": "questions.txt", "line": 2},
        },
        {"number": 2, "text": "Soon.", "place": {"file": "questions.txt", "line": 3}},
    ]
    assert "To stop &lt;b&gt;cars" in graded.page("untidy")


def test_unmarked_points_are_neither_a_failure_nor_a_zero(graded):
    assert graded.status == 0
    assert "5 points still to be marked." in graded.page("good")
    assert "Not passed" not in graded.page("good")
    assert (graded.output / "index.html").read_text("utf-8").count("<h3>Still to be marked") == 1
    assert "full automatic marks: 2" in graded.printed
    row = next(csv.DictReader((graded.output / "scores.csv").read_text("utf-8").splitlines()))
    assert (row["essay"], row["still_to_mark"]) == ("", "5")


def test_full_automatic_marks_satisfy_check_and_verify(root):
    for done in (
        run("check", root / "lights", root / "lights/solution"),
        run("verify", root / "lights"),
    ):
        assert done.returncode == 0, done.stdout
        assert "5 points still to be marked." in done.stdout


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('file = "questions.txt"', 'file = "question.txt"', "Did you mean 'questions.txt'"),
        ("note_other_files = true", 'pairs = "README.txt"', "not in `optional_files`"),
        ('pydoc = ["light.html"]', 'pydoc = ["questions.txt"]', "no module's page"),
        ('"light.html", "q', '"light.py", "q', "already listed"),
        ('header = ["Name"]', 'pair_header = ["Name"]', "Set `pairs`"),
        ("points = 5", "points = 5\nrequired = true", "cannot be `required`"),
        ("docstrings = true", 'constants = {names = ["A"], passed_to = ["f"]}', "cannot be read"),
    ],
)
def test_mistaken_settings_are_explained(tmp_path, old, new, told):
    write_tree(tmp_path, {"assignment.toml": TOML.replace(old, new)})
    with pytest.raises(InputError, match=told):
        load_assignment(str(tmp_path))
