"""knight_app.py, played with games that the model works out."""

import tour_corpus as corpus
from app_trials import try_games
from square import Square


def test_no_move_games() -> None:
    try_games(Square, corpus.NO_MOVE_GAMES)


def test_oblong_games() -> None:
    try_games(Square, corpus.OBLONG_GAMES)


def test_tour_games() -> None:
    try_games(Square, corpus.TOUR_GAMES)


def test_stubborn_games() -> None:
    try_games(Square, corpus.STUBBORN_GAMES)
