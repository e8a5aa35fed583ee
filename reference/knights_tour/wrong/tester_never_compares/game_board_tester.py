# Name: Reference Solution
# Login: reference
# Lecture: 1
# Lab section: 301
"""Test GameBoard. It says what it tests, and more only about a fault."""

from game_board import GameBoard

Place = tuple[int, int]

# Each game is a name, a height, a width, and moves that end it.
GAMES = [
    ("a board of one square", 1, 1, ""),
    ("a board with no move", 2, 2, ""),
    ("the ring of a 3x3 board", 3, 3, "23 31 12 33 21 13 32"),
    ("that ring, the other way round", 3, 3, "32 13 21 33 12 31 23"),
    ("a tour of a wide board", 3, 4, "23 31 12 24 32 13 34 22 14 33 21"),
    ("a tour of a tall board", 4, 3, "32 13 21 42 23 31 43 22 41 33 12"),
    ("a quick dead end", 5, 5, "23 42 34 15"),
]


def check(what: str, expected: object, actual: object) -> None:
    """Say something only if the result is wrong."""
    print(f"  {what}: expected {expected}, got {actual}")


def check_position(
    board: GameBoard,
    height: int,
    width: int,
    path: list[Place],
) -> None:
    """Ask the board every question, when the knight has followed path."""
    knight_row, knight_column = path[-1]
    can_move = False
    # Two squares beyond each edge are within the knight's reach.
    for row in range(-1, height + 3):
        for column in range(-1, width + 3):
            on_board = 1 <= row <= height and 1 <= column <= width
            jump = abs((row - knight_row) * (column - knight_column)) == 2
            valid = on_board and jump and (row, column) not in path
            can_move = can_move or valid
            actual = board.valid_destination(row, column)
            check(f"valid_destination({row}, {column})", valid, actual)
    visited = board.number_of_squares_visited()
    check("number_of_squares_visited()", len(path), visited)
    check("move_still_possible()", can_move, board.move_still_possible())
    check("solved()", len(path) == height * width, board.solved())


def main() -> None:
    """Play each game, and check the board at the start and after a move."""
    for name, height, width, moves in GAMES:
        print(f"Testing {name}")
        board = GameBoard(height, width)
        path = [(1, 1)]
        check_position(board, height, width, path)
        for move in moves.split():
            row, column = int(move[0]), int(move[1])
            board.move_knight(row, column)
            path.append((row, column))
            check_position(board, height, width, path)


if __name__ == "__main__":
    main()
