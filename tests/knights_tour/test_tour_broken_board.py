"""The game's points, for apps that are right and wrong over classes that are right and wrong."""

import re
import shutil

import pytest
from harness import grade_folder
from knights_tour.tour_code import ASSIGNMENT

pytestmark = [pytest.mark.slowest, pytest.mark.exhaustive]

APP = (ASSIGNMENT / "solution/knight_app.py").read_text("utf-8")
NEVER_VALIDATES = (ASSIGNMENT / "wrong/app_never_validates/knight_app.py").read_text("utf-8")
WIN = 'print("You visited every square. Well done!")'
STUCK = 'print(f"The knight is stuck. Squares visited: {visited}.")'
FIRST_BOARD = "    board.print()\n    while"


def method(name, body):
    return f"\n    def {name}(self, *arguments):\n        {body}\n"


def app(*changes):
    text = APP
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text


def work(app=APP, board="", square=""):
    """An app, and what is added to each of the solution's classes."""
    return app, {"game_board.py": board, "square.py": square}


def saying(win, stuck):
    return app((WIN, "WIN"), (STUCK, stuck), ("WIN", win))


LOOP = "while True: pass"
COUNT = "number_of_squares_visited"
CRASHES = method("move_still_possible", "return self._grid.get_square(0, 3)")
HEIGHT = method("height", "return self._grid.get_grid_height()")
LEGEND = "    from square import Square\n    print(Square(True, Square.OCCUPIED), 'is you')\n"
RIGHT = {
    "board_crashes": work(board=CRASHES),
    "count_raises": work(board=method(COUNT, "return self._count")),
    "count_recurses": work(board=method(COUNT, f"return self.{COUNT}()")),
    "count_loops": work(board=method(COUNT, LOOP)),
    "count_is_missing": work(board=f"\n    del {COUNT}\n"),
    "solved_exits": work(board=method("solved", "raise SystemExit")),
    "constructor_loops": work(board=method("__init__", LOOP)),
    "square_loops": work(app((FIRST_BOARD, LEGEND + FIRST_BOARD)), square=method("__str__", LOOP)),
    "own_getter": work(
        app(('"Row: "', 'f"Row, up to {board.height()}: "')), HEIGHT + method(COUNT, LOOP)
    ),
    "board_says_the_end": work(
        saying("pass", "pass"),
        "\n    _solved = solved\n"
        + method("solved", "return print('won' if self._solved() else 'lost') or self._solved()"),
    ),
    "persian": work(saying('print("بردی")', 'print("باختی")')),
    "says_it_by_exit": work(saying('exit("Gewonnen")', 'exit("Verloren")')),
    "board_once_more": work(saying('print(":)"); board.print()', 'print(":("); board.print()')),
    "swapped": work(saying('print("Stuck.")', 'print("You win!")')),
    "numbers_only": work(
        saying(*[f'print(board.{COUNT}(), "of", height * width)'] * 2),
    ),
}
UNANNOUNCED = {
    "silent": work(saying("pass", "pass")),
    "silent_win": work(saying("print()", STUCK)),
    "always_stuck": work(app(("if board.solved():", "if False:"))),
    "running_count": work(
        saying("pass", "pass").replace(
            "board.print()", f"board.print(); print(board.{COUNT}(), 'of', height * width)"
        )
    ),
}
WRONG = {
    "idle": work("input()\ninput()\n", CRASHES),
    "never_validates": work(NEVER_VALIDATES, CRASHES),
    "misspelt": work(app((f"board.{COUNT}", "board.visited")), method("solved", "return False")),
    "floats": work(app(('int(input("Row', 'float(input("Row'))),
    "crashes_on_a_choice": work(
        app(
            (
                "    while True:\n",
                "    if board.valid_destination(2, 3) and board.valid_destination(3, 2):\n"
                "        print('Choices: ' + 2)\n    while True:\n",
            )
        )
    ),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tour")
    assignment = shutil.copytree(ASSIGNMENT, folder / "assignment")
    shutil.copytree(ASSIGNMENT.parents[1] / "boards/knights_tour", assignment / "boards")
    # The other criteria would only wait for the loops.
    top, *criteria = (assignment / "assignment.toml").read_text("utf-8").split("[[criteria]]")
    game = next(one for one in criteria if 'id = "knight_app"' in one)
    game = re.sub(r"(?m)^timeout = .*", "timeout = 0.25", game)
    (assignment / "assignment.toml").write_text(f"{top}[[criteria]]{game}", "utf-8")
    for name, (text, additions) in (RIGHT | UNANNOUNCED | WRONG).items():
        student = shutil.copytree(ASSIGNMENT / "solution", folder / "class" / name)
        (student / "knight_app.py").write_text(text, "utf-8")
        for file, addition in additions.items():
            (student / file).write_text((student / file).read_text("utf-8") + addition, "utf-8")
    return grade_folder(assignment, folder / "class", folder / "reports")


def failed(graded, student):
    return {name for name, test in graded.tests(student).items() if test["status"] != "passed"}


def test_a_right_app_keeps_its_points(graded):
    assert {name: graded.scores[name] for name in RIGHT} == dict.fromkeys(RIGHT, 20)


def test_a_wrong_app_is_not_excused(graded):
    assert graded.scores["idle"] == 0
    assert {"test_off_the_board", "test_not_a_jump"} <= failed(graded, "never_validates")
    assert "test_win" not in failed(graded, "never_validates")
    assert {"test_win", "test_dead_end"} & failed(graded, "misspelt") == {"test_dead_end"}
    assert "test_win" in failed(graded, "floats") & failed(graded, "crashes_on_a_choice")


def test_the_fault_shown_is_the_apps_own(graded):
    problems = graded.problems("never_validates")
    assert problems
    assert all("The last move is invalid" in problem["message"] for problem in problems)
    assert all(problem["pictures"] and not problem.get("output") for problem in problems)


def test_an_end_that_is_not_announced_costs_one_test(graded):
    for name in UNANNOUNCED:
        assert (name, failed(graded, name), graded.scores[name]) == (name, {"test_endings"}, 18)
    assert "said nothing" in graded.problems("silent_win")[0]["message"]
    assert "the same" in graded.problems("always_stuck")[0]["message"]


def test_the_marker_is_shown_both_messages(graded):
    page = (graded.output / "staff/swapped.html").read_text("utf-8")
    assert "After a full tour the game says: Stuck." in page
    assert "At a dead end the game says: You win!" in page
    assert "After a full tour the game says" not in graded.page("swapped")
    assert [name for name in RIGHT if graded[name]["attention"]] == ["numbers_only"]
