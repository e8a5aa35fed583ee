"""Mistakes in the bundled assignments get a first message that names their cause."""

import re

import pytest
from harness import ROOT, grade_folder, run, write_tree

from grader.text.toml import read_toml

pytestmark = pytest.mark.slow

FORWARD = "pa3/controller/forward_status_checker.py"
MISTAKES = read_toml(ROOT / "tests/data/mistakes/bundled.toml")


def solution_of(assignment):
    folder = ROOT / "reference" / assignment / "solution"
    files = (path for path in folder.rglob("*.*") if path.suffix != ".pyc")
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


@pytest.mark.slowest
@pytest.mark.parametrize("assignment", ["littlejohns", "knights_tour"])
@pytest.mark.exhaustive
def test_the_cause_is_named_at_their_line(tmp_path, assignment):
    files, cases = solution_of(assignment), MISTAKES[assignment]
    for name, case in cases.items():
        text = files[case["file"]]
        assert text.count(case["old"]) == 1, name
        changed = {case["file"]: text.replace(case["old"], case["new"])}
        write_tree(tmp_path / "class" / name, files | changed)
    graded = grade_folder(assignment, tmp_path / "class", tmp_path / "out")
    for name, case in cases.items():
        file, words = case["file"], case["words"]
        first = next(one for one in graded.problems(name) if one["cause"] != "style")
        assert words in f"{first['message']} {first['hint']}", name
        frame = first["frames"][-1]
        assert frame["file"] == file
        assert "#!" in graded[name]["sources"][file].splitlines()[frame["line"] - 1], name


@pytest.mark.parametrize(
    ("assignment", "first"),
    [("littlejohns", "check_play() is not written yet"), ("knights_tour", "are equal")],
)
@pytest.mark.slowest
def test_the_starter_is_told_the_first_thing_to_do(assignment, first):
    lines = run(
        "check", assignment, ROOT / "reference" / assignment / "starter"
    ).stdout.splitlines()
    assert lines[2].startswith("Start here") and first in lines[3]
    assert len(lines) < 50 and "--all" in "".join(lines)


def test_a_public_board_shows_a_checker_that_excuses_the_partners_number(tmp_path):
    wrong = ROOT / "reference/littlejohns/wrong/forward_excuses_partners_number" / FORWARD
    work = write_tree(tmp_path, solution_of("littlejohns") | {FORWARD: wrong.read_bytes()})
    said = run("check", "littlejohns", work, "--only", "forward").stdout
    assert "A neighbour that clashes" in said
    assert re.search(r"watch littlejohns\s+--work\s+\S.*\splay06\.txt\s+1\s+1", said, re.DOTALL)
