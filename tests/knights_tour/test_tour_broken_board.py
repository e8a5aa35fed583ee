"""A GameBoard that crashes before the first move, under apps that are right and wrong."""

import shutil

import pytest
from harness import grade_folder
from knights_tour.tour_code import ASSIGNMENT

pytestmark = pytest.mark.slowest

CRASHES = """
    def move_still_possible(self):
        return self._grid.get_square(0, 3)
"""


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    for name in ("right", "idle", "never_validates"):
        board = shutil.copytree(ASSIGNMENT / "solution", folder / name) / "game_board.py"
        board.write_text(board.read_text("utf-8") + CRASHES, "utf-8")
    (folder / "idle/knight_app.py").write_text("input()\ninput()\n", "utf-8")
    shutil.copy(ASSIGNMENT / "wrong/app_never_validates/knight_app.py", folder / "never_validates")
    graded = grade_folder("knights_tour", folder, tmp_path_factory.mktemp("reports"))
    return {
        name: next(one for one in graded[name]["criteria"] if one["id"] == "knight_app")
        for name in graded.scores
    }


def test_a_right_app_keeps_its_points(games):
    assert games["right"]["status"] == "passed"


def test_a_wrong_app_is_not_excused(games):
    assert {test["status"] for test in games["idle"]["tests"]} == {"failed"}
    assert {test["status"] for test in games["never_validates"]["tests"]} == {"passed", "failed"}


def test_the_dialogue_is_not_repeated(games):
    tests = games["never_validates"]["tests"]
    problems = [test["problem"] for test in tests if test.get("problem")]
    assert problems
    assert all(problem["pictures"] and not problem.get("output") for problem in problems)
