"""knight_app.py, played with the move scripts."""

from app_trials import try_endings, try_games
from public_games import GAMES
from square import Square


def play(*names: str) -> None:
    try_games(Square, [GAMES[name] for name in names])


def test_win() -> None:
    """A full tour ends the game"""
    play("tour_3x4", "tour_5x5")


def test_dead_end() -> None:
    """A dead end ends the game"""
    play("dead_end", "three_by_three")


def test_no_move() -> None:
    """A board with no move ends the game at once"""
    play("two_by_two", "one_square")


def test_endings() -> None:
    """The game says whether it is solved or stuck"""
    names = "tour_3x4", "dead_end", "one_square", "two_by_two"
    try_endings(Square, [GAMES[name] for name in names])


def test_off_the_board() -> None:
    """A move off the board is refused"""
    play("off_the_board")


def test_not_a_jump() -> None:
    """A move that is not a jump is refused"""
    play("not_a_jump", "staying_still")


def test_already_visited() -> None:
    """A move to a visited square is refused"""
    play("already_visited")
