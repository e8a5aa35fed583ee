"""grid.py and file_reader.py, as a student uses them."""

import subprocess
import sys

import pytest
from knights_tour.tour_code import ASSIGNMENT, SCRIPTS, module

Grid, Square = module("grid").Grid, module("square").Square


def play(script):
    return subprocess.run(
        [sys.executable, "-B", ASSIGNMENT / "provided/file_reader.py", script],
        cwd=ASSIGNMENT / "solution",
        capture_output=True,
        text=True,
        timeout=60,
    )


def test_row_one_is_drawn_at_the_bottom(capsys):
    grid = Grid(2, 3)
    grid.get_square(1, 1).set_status(Square.VISITED)
    grid.get_square(2, 3).set_status(Square.OCCUPIED)
    grid.print_grid()
    drawn = capsys.readouterr().out
    assert drawn.splitlines()[1::2] == [" 2 |   |   | K |", " 1 | x |   |   |", "     1   2   3"]
    assert module("tour_screen").boards_in(f"Row: {drawn}") == [[["x", "", ""], ["", "", "K"]]]


def test_a_reset_frees_the_squares_and_keeps_their_colours():
    grid = Grid(2, 3)
    grid.get_square(1, 2).set_status(Square.VISITED)
    grid.reset_grid()
    assert grid.get_square(1, 2).get_status() == Square.FREE
    assert [grid.get_square(1, column).is_white() for column in (1, 2, 3)] == [False, True, False]
    assert (grid.get_grid_height(), grid.get_grid_width()) == (2, 3)


@pytest.mark.parametrize("place", [(0, 1), (1, 0), (-1, 1), (3, 1), (1, 4)])
def test_there_is_no_square_off_the_grid(place):
    with pytest.raises(IndexError, match="no square"):
        Grid(2, 3).get_square(*place)


@pytest.mark.parametrize("size", [(0, 5), (5, 100)])
def test_a_side_must_be_in_range(size):
    with pytest.raises(ValueError, match="1 to 99"):
        Grid(*size)


def test_a_script_plays_a_whole_game():
    assert play(SCRIPTS / "tour_5x5.txt").stdout.endswith("Well done!\n")


def test_the_handouts_sample_run_is_the_solutions(tmp_path):
    (script := tmp_path / "moves.txt").write_text("2\n5\n2\n3\n2\n4\n1\n5\n")
    assert f"```\n{play(script).stdout}```" in (ASSIGNMENT / "handout.md").read_text("utf-8")


def test_a_short_or_missing_script_gets_a_plain_message(tmp_path):
    (script := tmp_path / "moves.txt").write_text("5 # height\n\n5\n")
    assert "the game is still going" in play(script).stdout
    assert play(tmp_path / "absent.txt").stderr.startswith("Cannot read the moves")
