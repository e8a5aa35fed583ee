"""How the tests call a checker. You do not need this module."""

from __future__ import annotations

from typing import Any

from pa3.game import Board

_latest: list[Board] = []


def trial(checker_class: Any, method: str, text: str, row: int, column: int) -> object:
    """Give a new checker a new board, and return its answer for the tile at that place."""
    board = Board.from_text(text)
    _latest[:] = [board]
    return getattr(checker_class(board), method)(board.get_tile(row, column))


def trials(checker_class: Any, method: str, *cases: Any) -> tuple[object, ...]:
    """The same for many boards. `cases` holds a text, a row and a column for each."""
    triples = zip(cases[::3], cases[1::3], cases[2::3], strict=True)
    return tuple(trial(checker_class, method, *case) for case in triples)


def checked_in_latest_trial() -> tuple[tuple[int, int], ...]:
    return _latest[0].get_checked_places() if _latest else ()
