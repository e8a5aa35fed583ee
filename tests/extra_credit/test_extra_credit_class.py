"""One model-written class with every form of extra credit, from grading to the review sheet."""

import csv
import shutil

import pytest
from harness import Graded, build, grade, grade_folder, run, settings
from review.review_course import changes, fill_in, reported, row, words
from side_by_side import built_once

from grader.errors import InputError

TOML = settings(
    """
    optional_files = ["bars.py"]
    extra_credit_cap = 6
    [deadline]
    due = 2026-03-06T12:00:00Z
    percent_per_day = 10
    most_days = 3
    """,
    """
    required = true
    tests.test_mode = { extra_credit = true, weight = 2 }
    tests.test_spread = { extra_credit = true }
    tests."test_spread[9]" = { hint = "Try a wide list.", hidden = true }

    [[criteria]]
    id = "bars"
    points = 3
    extra_credit = true
    suite = "suites/bars_test.py"

    [[criteria]]
    id = "flair"
    kind = "manual"
    points = 2
    extra_credit = true
    """,
)
SUITE = """
    import pytest
    from work import mean, mode, spread

    def test_mode():
        assert mode([1, 1, 2]) == 1

    @pytest.mark.parametrize("top", [4, 9])
    def test_spread(top):
        assert spread([0, top]) == top

    def test_mean():
        assert mean([1, 3]) == 2
"""
EXTRA = {
    "suites/bars_test.py": "from bars import bar\ndef test_bar():\n    assert bar(2) == '##'\n"
}
MEAN = "def mean(x):\n    return sum(x) / len(x)\n"
MODE = "def mode(x):\n    return max(x, key=x.count)\n"
SPREAD = "def spread(x):\n    return max(x) - min(x)\n"
BARS = "def bar(n):\n    return '#' * n\n"
STUDENTS = {
    "all": {"work.py": MEAN + MODE + SPREAD, "bars.py": BARS},
    "plain": MEAN,
    "some": {"work.py": MEAN + "def spread(x):\n    return 4\n", "bars.py": BARS},
    "spoils": {
        "work.py": MEAN + SPREAD + "def mode(x):\n    global sum\n    sum = None\n",
        "bars.py": "def (",
    },
    "weak": {"work.py": "def mean(x):\n    return 0\n" + MODE, "bars.py": BARS},
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    def make(folder):
        assert grade_folder(*build(folder, SUITE, STUDENTS, TOML, EXTRA)).status == 0

    return built_once(tmp_path_factory, "extra credit class", make)


@pytest.fixture
def graded(course):
    return Graded(0, "", course / "out")


@pytest.fixture
def out(course, tmp_path):
    return shutil.copytree(course / "out", tmp_path / "out")


def test_it_adds_to_the_score_and_never_to_the_maximum(graded):
    expected = {"all": 16, "plain": 10, "some": 14, "spoils": 12, "weak": 2}
    assert graded.scores == expected
    assert {one["max_score"] for one in [graded.results, *graded.results["submissions"]]} == {10}
    parts = [(one["status"], one["score"], one["max_score"]) for one in graded["some"]["criteria"]]
    assert parts == [("passed", 11, 10), ("passed", 3, 3), ("unmarked", 0, 2)]
    assert not any(one["attention"] for one in graded.results["submissions"])


def test_the_students_page_tells_of_the_cap_and_of_no_failure(graded):
    capped, plain = words(graded.page("all")), words(graded.page("plain"))
    assert "You earned 7 points of extra credit, but this assignment counts at most 6." in capped
    assert "All the required work passed." in plain
    assert "Extra credit, not earned" in plain and "Missing it costs you no points." in plain
    assert "Not passed" not in plain and "icon failed" not in graded.page("plain")
    assert 'style="width: 100.0%"' in graded.page("all")
    some = words(graded.page("some"))
    assert "Try a wide list." in some and "[0, 9]" not in some and "spread[9]" not in some


def test_the_class_page_and_table(graded):
    page = words((graded.output / "index.html").read_text("utf-8").partition("<main")[2])
    assert "marked out of 10, plus extra credit of at most 6 points." in page
    assert "Full automatic marks 4" in page and "With extra credit 4" in page
    assert "1 10 3 +" in page  # the histogram's last two bars
    assert "nothing of that name" not in page and "bars.py is missing" not in page
    with (graded.output / "scores.csv").open(encoding="utf-8-sig") as file:
        rows = {one["id"]: one for one in csv.DictReader(file)}
    columns = ("score", "max_score", "tests", "bars", "extra_credit_counted")
    assert [rows["all"][name] for name in columns] == ["16", "10", "14", "3", "6"]


def test_marks_keep_to_the_cap_and_added_points_do_not(out):
    fill_in(
        out,
        row("all", "mark", "2"),
        row("all", "add", "1.5", "Found a bug in the handout"),
        row("spoils", "mark", "2"),
        row("some", "deduct", "3", "Untidy"),
        row("plain", "override", "16", "Shown in person"),
        row("weak", "deduct", "5", "Untidy"),
        row("weak", "add", "4", "Agreed"),
    )
    graded = reported(out)
    expected = {"all": 17.5, "plain": 16, "some": 11, "spoils": 14, "weak": 1}
    assert graded.scores == expected
    assert changes(graded, "all") == [("mark", 0), ("addition", 1.5)]
    assert "The mark is 2, but extra credit has reached its limit." in words(graded.page("all"))
    assert "all: 16 -> 17.5 (flair +2, cap on extra credit -2, review or deadline +1.5)" in (
        graded.printed
    )


def test_rows_that_give_too_much_or_no_reason_are_refused(out):
    fill_in(out, row("plain", "override", "17", "Typo"), row("all", "add", "1"))
    with pytest.raises(InputError, match=r"(?s)from 0 to 16.*use add.*add needs one"):
        reported(out)


def test_a_penalty_is_a_share_of_the_ordinary_maximum_until_work_earns_nothing(out):
    fill_in(
        out,
        row("some", "received", when="2026-03-08 11:00"),
        row("all", "received", when="2026-03-10 11:00"),
    )
    graded = reported(out)
    assert (graded.scores["some"], graded.scores["all"]) == (12, 0)
    assert "earns no extra credit either" in words(graded.page("all"))


def test_a_self_test_puts_ordinary_work_first_and_fails_only_for_that(course):
    plain = run("check", course / "assignment", course / "class/plain")
    assert plain.returncode == 0 and "FAIL" not in plain.stdout
    assert "Score on the public checks: 10 / 10" in plain.stdout and "[9]" not in plain.stdout
    weak = run("check", course / "assignment", course / "class/weak", "--all")
    assert weak.returncode == 1
    assert weak.stdout.index("Start here: Wrong answer") < weak.stdout.index("For extra credit")


def test_results_with_no_extra_credit_do_not_mention_it(tmp_path):
    graded = grade(tmp_path, SUITE, {"ann": STUDENTS["all"]["work.py"]})
    assert graded.scores == {"ann": 10}
    for name in ("results.json", "scores.csv"):
        assert "extra" not in (graded.output / name).read_text("utf-8")
