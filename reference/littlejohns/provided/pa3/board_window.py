"""A live picture of a board, for debugging. Import BoardWindow from `pa3.game`."""

from __future__ import annotations

import atexit
import contextlib
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import tkinter
    from types import FrameType

    from pa3.board_file import Place
    from pa3.game import Board, Tile

LARGEST_TILE = 64  # pixels
SMALLEST_TILE = 8
MARGIN = 32  # room for the row and column numbers
LEGEND = "Dotted outline: attached\nDark tile: checked\nOrange frame: the current tile"


class BoardWindow:
    """Shows the tiles, outlines attached pairs, and marks checked tiles and the current one.

    When the program ends, the window waits to be closed. Where no window can be opened, or once it
    has been closed, the board is printed instead.
    """

    def __init__(self, board: Board) -> None:
        self._board = board
        self._tiles = {
            place: tile for place in board.get_places() if (tile := board.get_tile(*place))
        }
        self._rows = max(row for row, _ in self._tiles)
        self._columns = max(column for _, column in self._tiles)
        self._side = LARGEST_TILE
        self._current: Tile | None = None
        self._canvas = self._open()
        self.repaint()

    def repaint(self, tile: Tile | None = None) -> None:
        """Show the board as it is now. `tile` is the current one: by default, the caller's."""
        self._current = tile or self._tile_of(sys._getframe(1))
        if self._canvas is not None:
            from tkinter import TclError

            try:
                self._paint(self._canvas)
            except TclError:  # the window has been closed
                self._canvas = None
        if self._canvas is None:
            print(self._as_text(), flush=True)

    def _tile_of(self, caller: FrameType) -> Tile | None:
        """Among several arguments, as in `walk(came_from, tile)`, one that is not checked yet."""
        code = caller.f_code
        given = [caller.f_locals.get(name) for name in code.co_varnames[: code.co_argcount]]
        tiles = [tile for one in given for tile in self._tiles.values() if tile is one]
        fresh = [tile for tile in tiles if not self._board.is_checked(tile)]
        return next(iter(fresh or tiles[::-1]), None)

    def _wait_until_closed(self) -> None:
        from tkinter import TclError

        if self._canvas is not None:
            with contextlib.suppress(TclError, KeyboardInterrupt):
                self._current = None
                self._paint(self._canvas)
                self._canvas.winfo_toplevel().title("LittleJohns: finished. Close this window.")
                self._canvas.wait_window()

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
        tkinter.Label(window, text=LEGEND).pack()
        atexit.register(self._wait_until_closed)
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
            if tile is self._current:
                canvas.create_rectangle(box, outline="#f28c00", width=5, tags="current")
        for one, other in self._pairs():
            box = self._box(one, other, inset=0.05)
            canvas.create_rectangle(box, outline="#c62828", width=2, dash=(3, 3), tags="pair")
        self._number_the_sides(canvas)
        canvas.update()

    def _number_the_sides(self, canvas: tkinter.Canvas) -> None:
        font = ("Helvetica", -min(14, self._side // 2 + 2))
        for count, across in (self._rows, False), (self._columns, True):
            for number in range(1, count + 1):
                along, aside = MARGIN + (number - 0.5) * self._side, MARGIN / 2
                at = (along, aside) if across else (aside, along)
                canvas.create_text(at, text=number, fill="#555555", font=font, tags="number")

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
        lines = ["    " + "".join(f"{f'c{n}':^3} " for n in range(1, self._columns + 1)).rstrip()]
        for row in range(1, self._rows + 1):
            tiles, bars = f"{f'r{row}':<4}", "    "
            for column in range(1, self._columns + 1):
                place = row, column
                tiles += self._label(self._tiles.get(place))
                tiles += "-" if (place, (row, column + 1)) in pairs else " "
                bars += " |  " if (place, (row + 1, column)) in pairs else "    "
            lines += [tiles.rstrip(), bars.rstrip()]
        return "\n".join(
            [*lines, "- and | join attached tiles; (n) is checked; [n] is current", ""]
        )

    def _label(self, tile: Tile | None) -> str:
        if tile is None:
            return " . "
        number = tile.get_number()
        if tile is self._current:
            return f"[{number}]"
        return f"({number})" if self._board.is_checked(tile) else f" {number} "
