"""The game, read through sys.stdin.

Name: Sample Enum
Login: perfect_with_enum
Lecture: 2
Lab section: 312
"""

import sys

import game_board


class Console:
    """Talks to the player."""

    def number(self, prompt):
        """Ask until a number comes, and repeat it back."""
        while True:
            sys.stdout.write(prompt + " > ")
            sys.stdout.flush()
            try:
                value = int(sys.stdin.readline())
            except ValueError:
                continue
            sys.stdout.write(f"| {value} | got it ")
            return value

    def play(self):
        """Run a game, and return an exit status."""
        board = game_board.GameBoard(self.number("rows"), self.number("cols"))
        while True:
            board.print()
            print(board.number_of_squares_visited(), "so far (K = you)")
            if board.solved():
                print("*** TOUR COMPLETE ***")
                return 0
            if not board.move_still_possible():
                print("*** NO WAY OUT ***")
                return 1
            move = self.number("to row"), self.number("to col")
            if board.valid_destination(*move):
                board.move_knight(*move)
            else:
                print("Illegal!", file=sys.stderr)


if __name__ == "__main__":
    sys.exit(Console().play())
