"""The assignment through the real commands."""

import pytest
from harness import ROOT, grade_folder, run
from knights_tour.tour_code import ASSIGNMENT

from grader.handout.kit import layout

pytestmark = [pytest.mark.slowest, pytest.mark.exhaustive]

AUTOMATIC = 86
UNTESTED = 9  # by a self-test: six kinds of planted bug
# Each sample's score, and the criteria that it fails.
SAMPLES = {
    "perfect": (AUTOMATIC, []),
    "perfect_plain_script": (AUTOMATIC, []),
    "perfect_with_enum": (AUTOMATIC, []),
    "pair_code": (82, ["style"]),
    "pair_partner": (82, ["style"]),
    "code_only": (82.5, ["conventions", "questions"]),
    "breaks_design_rules": (82.1, ["structure", "conventions"]),
    "trusts_the_player": (76, ["knight_app"]),
    "crashes_at_the_edge": (74, ["game_board"]),
    "lacks_a_jump": (73, ["square", "game_board"]),
    "tester_only_prints": (72.5, ["tester"]),
    "never_notices_dead_end": (66, ["game_board", "knight_app"]),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    output = tmp_path_factory.mktemp("reports")
    return grade_folder("knights_tour", ROOT / "submissions/knights_tour", output, every_core=True)


def test_every_sample_loses_what_it_should(graded):
    assert graded.status == 0
    assert graded.scores == {"no_tester": 0} | {name: row[0] for name, row in SAMPLES.items()}
    for name, (_, failed) in SAMPLES.items():
        assert [c["id"] for c in graded[name]["criteria"] if c["status"] == "failed"] == failed


def test_failures_show_the_board_or_the_dialogue(graded):
    page = graded.page("lacks_a_jump")
    assert "GameBoard(5, 5), after moving to (2, 3), (3, 1), (5, 2), (3, 3)." in page
    assert "the square asked about</text>" in page
    assert "Row: «1»\nColumn: «2»" in graded.page("trusts_the_player")


def test_the_kit_needs_nothing_hidden_and_shows_only_points_that_it_tried(tmp_path):
    assert run("kit", "knights_tour", "-o", tmp_path / "kit").returncode == 0
    checks = tmp_path / "kit" / layout.ASSIGNMENT
    assert not [path for path in checks.rglob("*") if path.name in ("hidden", "solution")]
    done = run("check", checks, ASSIGNMENT / "solution")
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"checks: {AUTOMATIC - UNTESTED} / " in done.stdout
    done = run("check", checks, ROOT / "submissions/knights_tour/tester_only_prints")
    assert done.returncode == 1
    assert f"checks: {SAMPLES['tester_only_prints'][0]} / " in done.stdout
