"""A live picture of a board, for debugging. Import BoardWindow from `pa3.game`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import tkinter

    from pa3.board_file import Place
    from pa3.game import Board, Tile

LARGEST_TILE = 64  # pixels
SMALLEST_TILE = 8
MARGIN = 16


class BoardWindow:
    """Shows the tiles, outlines attached pairs and highlights checked tiles.

    Where no window can be opened, or once it has been closed, the board is printed instead.
    """

    def __init__(self, board: Board) -> None:
        self._board = board
        self._tiles = {
            place: tile for place in board.get_places() if (tile := board.get_tile(*place))
        }
        self._rows = max(row for row, _ in self._tiles)
        self._columns = max(column for _, column in self._tiles)
        self._side = LARGEST_TILE
        self._canvas = self._open()
        self.repaint()

    def repaint(self) -> None:
        """Show the board as it is now."""
        if self._canvas is not None:
            from tkinter import TclError

            try:
                self._paint(self._canvas)
            except TclError:  # the window has been closed
                self._canvas = None
        if self._canvas is None:
            print(self._as_text(), flush=True)

    def _open(self) -> tkinter.Canvas | None:
        try:
            import tkinter
        except ImportError:
            return None
        try:
            window = tkinter.Tk()
        except tkinter.TclError:  # no display
            return None
        window.title("LittleJohns")
        across = int(0.8 * window.winfo_screenwidth() / self._columns)
        down = int(0.8 * window.winfo_screenheight() / self._rows)
        self._side = max(SMALLEST_TILE, min(LARGEST_TILE, across, down))
        canvas = tkinter.Canvas(
            window,
            width=self._columns * self._side + 2 * MARGIN,
            height=self._rows * self._side + 2 * MARGIN,
            background="white",
        )
        canvas.pack()
        tkinter.Label(window, text="Dotted outline: attached\nDark tile: checked").pack()
        return canvas

    def _paint(self, canvas: tkinter.Canvas) -> None:
        canvas.delete("all")
        font = ("Helvetica", -(self._side // 2), "bold")  # a negative size is in pixels
        for place, tile in self._tiles.items():
            checked = self._board.is_checked(tile)
            paper, ink = ("#1d4f91", "white") if checked else ("#f4efe2", "black")
            box = left, top, right, bottom = self._box(place, place, inset=0.12)
            tag = "checked" if checked else "unchecked"
            canvas.create_rectangle(box, fill=paper, outline="#555555", tags=tag)
            centre = (left + right) / 2, (top + bottom) / 2
            canvas.create_text(centre, text=tile.get_number(), fill=ink, font=font)
        for one, other in self._pairs():
            box = self._box(one, other, inset=0.05)
            canvas.create_rectangle(box, outline="#c62828", width=2, dash=(3, 3), tags="pair")
        canvas.update()

    def _box(self, first: Place, last: Place, inset: float) -> tuple[float, float, float, float]:
        return (
            MARGIN + (first[1] - 1 + inset) * self._side,
            MARGIN + (first[0] - 1 + inset) * self._side,
            MARGIN + (last[1] - inset) * self._side,
            MARGIN + (last[0] - inset) * self._side,
        )

    def _pairs(self) -> Iterator[tuple[Place, Place]]:
        for (row, column), tile in self._tiles.items():
            for other in (row, column + 1), (row + 1, column):
                if self._board.are_attached(tile, self._tiles.get(other)):
                    yield (row, column), other

    def _as_text(self) -> str:
        pairs = set(self._pairs())
        lines = []
        for row in range(1, self._rows + 1):
            tiles = bars = ""
            for column in range(1, self._columns + 1):
                place = row, column
                tiles += self._label(self._tiles.get(place))
                tiles += "-" if (place, (row, column + 1)) in pairs else " "
                bars += " |  " if (place, (row + 1, column)) in pairs else "    "
            lines += [tiles.rstrip(), bars.rstrip()]
        return "\n".join([*lines, "- and | join attached tiles; (n) is checked", ""])

    def _label(self, tile: Tile | None) -> str:
        if tile is None:
            return " . "
        number = tile.get_number()
        return f"({number})" if self._board.is_checked(tile) else f" {number} "
