"""knight_app.py, played with games that the model works out."""

import tour_corpus as corpus
from app_trials import try_games
from game_board import GameBoard
from square import Square
from tour_screen import symbols_of


def test_no_move_games() -> None:
    try_games(GameBoard, symbols_of(Square), corpus.NO_MOVE_GAMES)


def test_oblong_games() -> None:
    try_games(GameBoard, symbols_of(Square), corpus.OBLONG_GAMES)


def test_tour_games() -> None:
    try_games(GameBoard, symbols_of(Square), corpus.TOUR_GAMES)


def test_stubborn_games() -> None:
    try_games(GameBoard, symbols_of(Square), corpus.STUBBORN_GAMES)
