"""What `pa3.game` promises to students."""

import pytest
from littlejohns.assignment_code import BOARDS, game

Board, Direction = game.Board, game.Direction


def test_neighbours_and_attachment():
    board = Board(BOARDS / "game01.txt")
    tile = board.get_tile(3, 1)
    near = {way.name: board.get_adjacent(tile, way) for way in Direction}
    assert near == {
        "NORTH": board.get_tile(2, 1),
        "EAST": board.get_tile(3, 2),
        "SOUTH": board.get_tile(4, 1),
        "WEST": None,
    }
    assert [name for name, other in near.items() if board.are_attached(tile, other)] == ["SOUTH"]
    assert board.get_attached(near["SOUTH"]) is tile
    assert not board.are_attached(tile, tile)


def test_boards_from_one_text_share_no_tiles_and_no_marks():
    one, other = Board.from_text("3 - 3"), Board.from_text("3 - 3")
    one.set_checked(one.get_last())
    assert one.is_checked(one.get_last())
    assert not one.is_checked(None)
    assert (one.get_checked_places(), other.get_checked_places()) == (((1, 2),), ())
    assert len({one.get_tile(1, 1), one.get_last(), other.get_last()}) == 3
    assert hash(one.get_last()) == hash(other.get_last())


def test_misuse_is_explained():
    board = Board.from_text("1 - 2")
    with pytest.raises(TypeError, match="get_adjacent returns None where there is no tile"):
        board.set_checked(None)
    with pytest.raises(TypeError, match=r"such as Direction\.NORTH, not 'NORTH'"):
        board.get_adjacent(board.get_last(), "NORTH")
    with pytest.raises(TypeError, match="expected a tile, not 2"):
        board.get_attached(2)
    with pytest.raises(ValueError, match="<Tile 2 at row 1, column 2> belongs to another board"):
        Board.from_text("1 - 2").is_checked(board.get_last())
