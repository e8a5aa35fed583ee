"""The shipped class, graded by the real command."""

import csv
import hashlib
import shutil
import sys

import pytest
from harness import ROOT, grade_folder, run

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

pytestmark = pytest.mark.slowest

SAMPLES = ROOT / "submissions/littlejohns"
RIGHT_SCORES = tomllib.loads((ROOT / "tests/littlejohns/sample_scores.toml").read_text())


def digests(folder):
    files = filter(lambda path: path.is_file(), folder.rglob("*"))
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in files}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    before = digests(SAMPLES)
    output = tmp_path_factory.mktemp("reports")
    result = grade_folder("littlejohns", SAMPLES, output, new_interpreter=True, every_core=True)
    assert digests(SAMPLES) == before
    return result


def test_every_sample_gets_its_score(graded):
    assert graded.status == 0
    assert graded.scores == RIGHT_SCORES


def test_the_outputs_keep_the_contract(graded):
    assert graded.results["format"] == 1
    result = graded["returns_none"]
    assert (result["status"], result["max_score"]) == ("graded", 100)
    marks = [(c["id"], c["status"], c["score"], c["max_score"]) for c in result["criteria"]]
    assert marks == [
        ("style", "passed", 30, 30),
        ("forward", "passed", 30, 30),
        ("reverse", "failed", 0, 40),
    ]
    with (graded.output / "scores.csv").open(encoding="utf-8") as table:
        assert {row["id"]: int(row["score"]) for row in csv.DictReader(table)} == RIGHT_SCORES
    index = (graded.output / "index.html").read_text("utf-8")
    assert all(f"students/{student}.html" in index for student in RIGHT_SCORES)


@pytest.mark.parametrize(
    ("student", "cause"),
    [
        ("endless_loop", "timeout"),
        ("endless_recursion", "endless_recursion"),
        ("misses_ring_edge", "wrong_answer"),
        ("crashes_on_empty_place", "exception"),
    ],
)
def test_a_failure_is_told_once_with_its_board(graded, student, cause):
    (problem,) = graded.problems(student)
    assert problem["cause"] == cause
    assert problem["pictures"]
    assert "<svg" in graded.page(student)


def test_a_runaway_is_located_in_the_students_file(graded):
    (problem,) = graded.problems("endless_loop")
    assert [frame["file"] for frame in problem["frames"]] == [
        "pa3/controller/forward_status_checker.py"
    ]


def test_a_near_miss_is_suggested(graded):
    (problem,) = graded.problems("java_method_name")
    assert "check_play" in problem["message"]
    assert "checkPlay" in problem["hint"]


def test_the_evidence_of_recursion_is_kept(graded):
    (evidence,) = graded["mutual_recursion"]["criteria"][2]["recursion"]
    assert len({frame["function"] for frame in evidence["cycle"]}) > 1
    small, large = evidence["depths"]
    assert small["depth"] < large["depth"]


@pytest.mark.quick
@pytest.mark.parametrize(
    ("student", "status"), [("perfect", 0), ("misses_ring_edge", 1), ("syntax_error", 1)]
)
def test_check_agrees_with_grade(student, status):
    done = run("check", "littlejohns", SAMPLES / student, new_interpreter=True)
    assert done.returncode == status
    assert student != "perfect" or "hidden" in done.stdout.lower()


def test_required_makes_a_style_fault_forfeit_the_rest(tmp_path):
    strict = shutil.copytree(ROOT / "reference/littlejohns", tmp_path / "strict")
    toml = strict / "assignment.toml"
    toml.write_text(toml.read_text().replace("# required = true", "required = true"))
    for student in ("perfect", "untidy_style"):
        shutil.copytree(SAMPLES / student, tmp_path / "class" / student)
    graded = grade_folder(strict, tmp_path / "class", tmp_path / "out")
    assert graded.scores == {"perfect": 100, "untidy_style": 0}


@pytest.mark.parametrize("student", ["perfect", "flattened_folder"])
def test_one_students_folder_is_not_taken_for_a_class(tmp_path, student):
    done = run("grade", "littlejohns", SAMPLES / student, "-o", tmp_path / "out")
    assert (done.returncode, "one student's work" in done.stderr) == (2, True)


def test_common_slips_get_their_own_hints(tmp_path):
    slips = {"__init__": ("_init_", "two underscores"), "from pa3.game": ("from game", "pa3.game?")}
    for number, (right, (wrong, _)) in enumerate(slips.items()):
        work = shutil.copytree(SAMPLES / "perfect", tmp_path / "class" / str(number))
        file = work / "pa3/controller/forward_status_checker.py"
        file.write_text(file.read_text().replace(right, wrong))
    graded = grade_folder("littlejohns", tmp_path / "class", tmp_path / "out")
    for number, (_, hint) in enumerate(slips.values()):
        (problem,) = graded.problems(str(number))
        assert hint in problem["hint"]
        assert problem["frames"]
