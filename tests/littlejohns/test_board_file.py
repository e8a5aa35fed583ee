"""The board file format, as `pa3.game` reads it."""

import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from littlejohns.assignment_code import ASSIGNMENT, BOARDS, game, layouts
from littlejohns.rules_of_play import games

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=100)
EXAMPLE = (BOARDS / "game01.txt").read_text("utf-8") + "# Zoë’s board\n"  # noqa: RUF001


def seen_in(board):
    """Rebuild a layout through the board's own methods."""
    places = {board.get_tile(*place): place for place in board.get_places()}
    return layouts.Layout(
        {place: tile.get_number() for tile, place in places.items()},
        frozenset(layouts.edge(places[tile], places[board.get_attached(tile)]) for tile in places),
        places[board.get_last()],
    )


def test_game01_is_the_handouts_worked_example():
    board = seen_in(game.Board(BOARDS / "game01.txt"))
    plays = [((3, 1), (4, 1)), ((3, 2), (3, 3)), ((1, 1), (2, 1)), ((2, 2), (2, 3))]
    assert board.pairs == set(plays)
    assert [[board.numbers[place] for place in play] for play in plays] == [
        [3, 5],
        [3, 2],
        [6, 3],
        [3, 2],
    ]
    assert board.last == (2, 3)
    assert (BOARDS / "game01.txt").read_text() in (ASSIGNMENT / "handout.md").read_text("utf-8")


@pytest.mark.parametrize("path", sorted(BOARDS.rglob("*.txt")), ids=lambda path: path.stem)
def test_both_readers_agree_on_every_board_file(path):
    assert seen_in(game.Board(path)) == layouts.load(path)


@SEEDED
@given(games(legal=False))
def test_a_written_board_reads_back_the_same(layout):
    assert seen_in(game.Board.from_text(layout.text)) == layout


@SEEDED
@given(games(), st.data())
def test_a_slip_of_one_character_gives_a_sound_board_or_names_a_line(layout, data):
    at = data.draw(st.integers(0, len(layout.text) - 1))
    slip = data.draw(st.sampled_from(["", *"17.-|* \t\n#²x"]))
    text = layout.text[:at] + slip + layout.text[at + data.draw(st.integers(0, 1)) :]
    try:
        board = game.Board.from_text(text)
    except game.BoardFormatError as error:
        assert 1 <= int(re.match(r"line (\d+): \S", str(error))[1]) <= text.count("\n") + 1
    else:
        digits = re.findall("[1-6]", re.sub("#.*", "", text))
        assert [str(number) for number in seen_in(board).numbers.values()] == digits
        assert 2 * len(seen_in(board).pairs) == len(digits)


SAVED = {
    "bom": EXAMPLE.encode("utf-8-sig"),
    "crlf": EXAMPLE.replace("\n", "\r\n").encode(),
    "cr": EXAMPLE.replace("\n", "\r").encode(),
    "utf16": EXAMPLE.encode("utf-16"),
    "utf16_le_unmarked": EXAMPLE.encode("utf-16-le"),
    "utf16_be_unmarked": EXAMPLE.encode("utf-16-be"),
    "utf32": EXAMPLE.encode("utf-32"),
    "cp1252": EXAMPLE.encode("cp1252"),
    "trailing_blanks": EXAMPLE.replace("\n", " \t \n").encode(),
    "double_spaced": EXAMPLE.replace("\n", "\n\n").encode(),
    "no_blank_lines": EXAMPLE.replace("\n\n", "\n").encode(),
    "indented": textwrap.indent(EXAMPLE, "  ").encode(),
    "indented_by_tab": textwrap.indent(EXAMPLE, "\t").encode(),
    "tabs_between": EXAMPLE.replace("   ", "\t").encode(),
    "no_break_spaces": EXAMPLE.replace(" ", "\xa0").encode("cp1252"),
    "short_rows": EXAMPLE.replace("   .   .", "").encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(how, tmp_path):
    (tmp_path / "board.txt").write_bytes(SAVED[how])
    assert seen_in(game.Board(str(tmp_path / "board.txt"))) == layouts.load(BOARDS / "game01.txt")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "line 1: the board has no tiles"),
        ("# seven\n\n1 - 7", "line 3: a tile's number is from 1 to 6, not 7"),
        ("1 = 2", "line 1: '=' has no meaning here"),
        ("1 \u2013 2", r"line 1: '\u2013' has no meaning here"),
        ("1-2", "line 1: places stand 4 characters apart"),
        ("1 - 2 -", "line 1: a '-' needs a tile at each end"),
        ("1 - .", "line 1: the '-' at column 1 needs a tile at each end"),
        ("1 - 2\n    |", "line 2: the '|' at column 2 needs a tile at each end"),
        ("|\n1 - 2", "line 1: the '|' at column 1 needs a tile at each end"),
        ("1\n |\n2", "line 2: each '|' must stand directly below a tile"),
        ("1 | 2", "line 1: a '|' goes on a line of its own"),
        ("1 - 2 - 3", "line 1: the 2 at row 1, column 2 is attached to more than one tile"),
        ("1 - 2\n\n1", "line 3: the 1 at row 2, column 1 is attached to no tile"),
        ("1 - 2   .   3 - 4", "line 1: the 3 at row 1, column 4 is cut off from the 1 at row 1"),
        ("1 - 2\n    2 - 3", "line 2: this row starts further right than the first"),
        ("    1 - 2\n2 - 1", "line 2: this line starts further left than the first row"),
        ("1*- 2*", "line 1: only one tile can have the '*'"),
        ("1 - 2   .*", "line 1: a '*' goes directly after a tile's number"),
    ],
)
def test_a_mistake_names_the_file_the_line_and_the_cause(text, message, tmp_path):
    (tmp_path / "mine.txt").write_text(text, "utf-8")
    with pytest.raises(game.BoardFormatError, match=re.escape(f"mine.txt, {message}")):
        game.Board(tmp_path / "mine.txt")


def test_without_a_star_the_last_tile_is_the_last_in_reading_order():
    assert game.Board.from_text("1   2\n|   |\n3   4").get_last().get_number() == 4
