# Name:
# Login:
# Lecture:
# Lab section:
"""Play the Knight's Tour at the keyboard."""

from game_board import GameBoard


def main():
    """Play one game."""
    print("Knight's Tour")
    # Read the height and the width, make a GameBoard, and play.


if __name__ == "__main__":
    main()
