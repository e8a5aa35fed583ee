"""Write lines that suit the terminal at hand: its width, its encoding and its taste for colour.

Rich is not used here, because importing it would slow every self-test.
"""

import os
import shutil
import sys
import unicodedata
from collections.abc import Iterator
from typing import Literal

import click

from grader.text.wording import JOINERS, printable

Tone = Literal["plain", "strong", "quiet", "good", "bad", "warning"]
Piece = tuple[str, Tone]

_ANSI = {"strong": "1", "quiet": "2", "good": "32", "bad": "31", "warning": "33"}
_OBEY_ESCAPES = 0x1 | 0x4  # ENABLE_PROCESSED_OUTPUT and ENABLE_VIRTUAL_TERMINAL_PROCESSING


def cells(text: str) -> int:
    """The columns that a text fills."""
    return len(text) if text.isascii() else sum(map(_cells_of, text))


def _cells_of(character: str) -> int:
    if unicodedata.combining(character) or character in JOINERS:
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def _obeys_escapes() -> bool:
    """A console on Windows must be asked to, and an old one refuses."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
        try:
            console = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdout.fileno()))
        except OSError:  # an editor's shell
            return False
        if not kernel.GetConsoleMode(console, ctypes.byref(mode)):
            return False
        return bool(kernel.SetConsoleMode(console, mode.value | _OBEY_ESCAPES))
    return True


class Console:
    def __init__(self) -> None:
        self.width = max(20, min(shutil.get_terminal_size().columns, 110))
        self._encoding = sys.stdout.encoding or "utf-8"
        refused = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        self._colour = sys.stdout.isatty() and not refused and _obeys_escapes()

    def safe(self, text: str) -> str:
        """A text as it will be written, with escapes for what cannot or must not be."""
        encoded = printable(text).expandtabs(4).encode(self._encoding, "backslashreplace")
        return encoded.decode(self._encoding)

    def can_show(self, text: str) -> bool:
        return self.safe(text) == text

    def line(self, *pieces: Piece, indent: int = 0) -> None:
        """Write one line, unwrapped."""
        painted = "".join(self._paint(self.safe(text), tone) for text, tone in pieces)
        click.echo((" " * indent + painted).rstrip(" "), color=self._colour)

    def say(self, text: str, tone: Tone = "plain", *, indent: int = 0, label: str = "") -> None:
        """Write wrapped prose, hanging beside its label if there is one."""
        label = self.safe(label)
        if cells(label) > (self.width - indent) // 2:
            self.say(label.rstrip(), "quiet", indent=indent)
            label, indent = "", indent + 2
        for paragraph in self.safe(text).split("\n"):
            for row in _wrap(paragraph, self.width - indent - cells(label)):
                self.line((label, "quiet"), (row, tone), indent=indent)
                label = " " * cells(label)

    def fit(self, text: str, width: int) -> str:
        """Cut or pad one line of text to exactly `width` columns."""
        text = self.safe(text)
        if cells(text) > width:
            text = text[: fitting(text, width - 3)] + "..."
        return text + " " * (width - cells(text))

    def _paint(self, text: str, tone: Tone) -> str:
        if self._colour and tone in _ANSI and text.strip():
            return f"\x1b[{_ANSI[tone]}m{text}\x1b[0m"
        return text


def fitting(text: str, width: int) -> int:
    """How many characters fit in `width` columns; at least one, so that wrapping ends."""
    used = 0
    for index, character in enumerate(text):
        used += _cells_of(character)
        if used > width:
            return max(index, 1)
    return len(text)


def _wrap(text: str, width: int) -> Iterator[str]:
    while (size := fitting(text, width)) < len(text):
        space = text.rfind(" ", 1, size + 1)
        yield text[: space if space > 0 else size]
        text = text[space + 1 if space > 0 else size :]
    yield text
