"""Runs in place of a game_board.py that cannot play, so it may import nothing of the suite's.

It knows one game by heart, and so gives away nothing of how a knight moves.
"""

# Both are set for each game, by lines added to this source.
ROUTE: tuple[tuple[int, int], ...] = ()
ENDS_SOLVED = False


class GameBoard:
    def __init__(self, height: int, width: int) -> None:
        self._height, self._width = height, width
        self._path = [(1, 1)]

    def print(self) -> None:
        marks = dict.fromkeys(self._path, "x") | {self._path[-1]: "K"}
        print()  # a prompt may have left its line open
        for row in range(self._height, 0, -1):
            cells = [marks.get((row, column), " ") for column in range(1, self._width + 1)]
            print(f"{row:2} | {' | '.join(cells)} |")

    def number_of_squares_visited(self) -> int:
        return len(self._path)

    def valid_destination(self, row: int, column: int) -> bool:
        return self.move_still_possible() and (row, column) == ROUTE[len(self._path)]

    def move_still_possible(self) -> bool:
        return len(self._path) < len(ROUTE)

    def solved(self) -> bool:
        return ENDS_SOLVED and not self.move_still_possible()

    def move_knight(self, row: int, column: int) -> None:
        self._path.append((row, column))
