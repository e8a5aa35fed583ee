# name: Sample Script
# login: perfect_plain_script
# lecture: 1
# lab section: 305
"""Tests for GameBoard, one by one."""
from game_board import GameBoard


def test(name, expected, actual):
    """Prints the name, and the results if they differ."""
    print("Test:", name)
    if expected != actual:
        print("Problem! Expected", expected, "but got", actual)


b = GameBoard(5, 5)
test("new count", 1, b.number_of_squares_visited())
test("new solved", False, b.solved())
test("new can move", True, b.move_still_possible())
test("off the board", False, b.valid_destination(0, 3))
test("next door", False, b.valid_destination(1, 2))
b.move_knight(2, 3)
test("count", 2, b.number_of_squares_visited())
test("going back", False, b.valid_destination(1, 1))

b = GameBoard(2, 2)
test("2x2 can move", False, b.move_still_possible())
test("2x2 solved", False, b.solved())

b = GameBoard(3, 3)
for y, x in [(2, 3), (3, 1), (1, 2), (3, 3), (2, 1), (1, 3), (3, 2)]:
    test("3x3 jump", True, b.valid_destination(y, x))
    b.move_knight(y, x)

b = GameBoard(3, 3)
for y, x in [(3, 2), (1, 3), (2, 1), (3, 3), (1, 2), (3, 1), (2, 3)]:
    test("3x3 jump the other way", True, b.valid_destination(y, x))
    b.move_knight(y, x)

b = GameBoard(3, 4)
for y, x in [(2, 3), (3, 1), (1, 2), (2, 4), (3, 2), (1, 3), (3, 4), (2, 2),
             (1, 4), (3, 3), (2, 1)]:
    test("3x4 jump", True, b.valid_destination(y, x))
    b.move_knight(y, x)
test("3x4 solved", True, b.solved())
