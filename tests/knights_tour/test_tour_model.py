"""The model against known facts, and the public data and planted bugs against the model."""

import sys

import pytest
from knights_tour.tour_code import ASSIGNMENT, importable, module

from grader.report.html.svg import sanitise

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

case, model, corpus = map(module, ["tour_case", "tour_model", "tour_corpus"])
picture = module("tour_picture")
Position = case.Position
GAMES = module("public_games").GAMES
BUGS = tomllib.loads((ASSIGNMENT / "suites/hidden/planted_bugs.toml").read_text())["bugs"]


def games_from(position):
    yield position
    for place in model.destinations(position):
        yield from games_from(position.after(place))


@pytest.mark.parametrize("size", [(1, 1), (2, 2), (3, 3), (3, 4), (4, 3), (3, 5), (4, 4)])
def test_only_the_known_small_boards_have_a_tour(size):
    assert (model.tour(Position(*size)) is not None) == (size in [(1, 1), (3, 4), (4, 3)])


def test_a_chessboard_has_336_jumps():
    squares = [(row, column) for row in range(1, 9) for column in range(1, 9)]
    assert sum(len(model.destinations(Position(8, 8, (place,)))) for place in squares) == 336


def test_the_quickest_dead_end_takes_the_four_moves_that_the_handout_says():
    level, moves = [Position(5, 5)], 0
    while all(map(model.destinations, level)):
        level = [one.after(place) for one in level for place in model.destinations(one)]
        moves += 1
    assert moves == 4


@pytest.mark.parametrize("name", GAMES)
def test_a_scripts_comments_are_true(name):
    game = GAMES[name]
    played = model.play(game.height, game.width, [one.place for one in game.attempts])
    assert (played.attempts, played.ending) == (game.attempts, game.ending)


def test_the_public_walks_are_true():
    for walk in module("public_walks").WALKS:
        assert list(walk) == [model.stop_at(stop.position, stop.probes) for stop in walk]


def test_every_walk_makes_only_valid_moves():
    for walk in [*corpus.WALKS, corpus.LONG_TOUR, *module("public_walks").WALKS]:
        end = walk[-1].position
        for squares in range(1, len(end.path)):
            assert end.path[squares] in model.destinations(corpus.cut(end, squares))


def test_each_jump_is_somewhere_the_only_move():
    only = [stop for walk in corpus.WALKS for stop in walk if len(stop.destinations) == 1]
    pairs = [(stop.position.knight, stop.destinations[0]) for stop in only]
    assert len({(end[0] - start[0], end[1] - start[1]) for start, end in pairs}) == 8


def test_every_last_stop_can_be_drawn_on_a_page():
    for stop in (walk[-1] for walk in corpus.WALKS):
        drawn = picture.draw(picture.Scene(stop.position, stop.probes[0], stop.destinations))
        assert sanitise(drawn.svg)
        assert max(map(len, drawn.text.splitlines())) < 80
        assert "K" in drawn.text.partition("+--")[0]


@pytest.mark.parametrize("bug", BUGS, ids=lambda bug: bug["name"])
def test_a_planted_bug_is_announced_and_shows_on_a_small_board_without_raising(bug):
    assert f"- {bug['kind']}\n" in (ASSIGNMENT / "handout.md").read_text("utf-8")
    source = (ASSIGNMENT / "solution/game_board.py").read_text()
    names = {}
    with importable():
        exec(source.replace(bug["old"], bug["new"]), names)

    def is_right(position):
        board = names["GameBoard"](position.height, position.width)
        for place in position.path[1:]:
            board.move_knight(*place)
        valid = tuple(p for p in case.around(position.knight, 2) if board.valid_destination(*p))
        right = model.destinations(position)
        return (valid, board.move_still_possible(), board.solved()) == (
            right,
            bool(right),
            model.is_solved(position),
        ) and board.number_of_squares_visited() == len(position.path)

    verdicts = [is_right(position) for position in games_from(Position(3, 4))]
    assert False in verdicts
