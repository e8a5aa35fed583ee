# Name:
# Login:
# Lecture:
# Lab section:
"""Test GameBoard. It says what it tests, and more only about a fault."""

from game_board import GameBoard


def main():
    """Run every test."""
    print("Testing that a new board is not solved")
    board = GameBoard(5, 5)
    actual = board.solved()
    if actual is not False:
        print("  FAILED solved(): expected False, got", actual)
    # Add your own tests.


if __name__ == "__main__":
    main()
