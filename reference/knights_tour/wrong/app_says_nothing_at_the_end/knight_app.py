# Name: Reference Solution
# Login: reference
# Lecture: 1
# Lab section: 301
"""Play the Knight's Tour at the keyboard."""

from game_board import GameBoard


def ask_for_move(board: GameBoard) -> tuple[int, int]:
    """Ask for a row and a column until they are a valid destination."""
    while True:
        row = int(input("Row: "))
        column = int(input("Column: "))
        if board.valid_destination(row, column):
            return row, column
        print("The knight cannot go there. Try again.")


def main() -> None:
    """Play one game."""
    print("Knight's Tour")
    height = int(input("Height of the board: "))
    width = int(input("Width of the board: "))
    board = GameBoard(height, width)
    board.print()
    while board.move_still_possible():
        row, column = ask_for_move(board)
        board.move_knight(row, column)
        board.print()


if __name__ == "__main__":
    main()
