"""Reads board files for `pa3.game`. The handout describes the format."""

from __future__ import annotations

import codecs
import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

Place = tuple[int, int]  # row and column, counted from 1

PITCH = 4  # characters from one place to the next

_ROW = re.compile(r"(?:(?:[1-6][ *]|\. )[ -] )*(?:[1-6]\*?|\.)")
_BARS = re.compile(r"(?:[ |]   )*\|")
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark begins this one
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class BoardFormatError(ValueError):
    """A board's text breaks the format. The message names the line and the cause."""


class Plan(NamedTuple):
    """What a board's text says. Boards share plans, so nothing may change one."""

    numbers: dict[Place, int]
    partners: dict[Place, Place]
    last: Place


def read(filename: str | os.PathLike[str]) -> Plan:
    with open(filename, "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
        text = _decode(file.read())
    try:
        return parse(text)
    except BoardFormatError as error:
        raise BoardFormatError(f"{os.fspath(filename)}, {error}") from None


@lru_cache(maxsize=16)  # tests ask for one board many times, once for each starting tile
def parse(text: str) -> Plan:
    reader = _Reader()
    for line_number, line in _picture_lines(text):
        reader.add(line_number, line)
    return reader.finish()


def _decode(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if b"\0" in data[:2]:  # UTF-16 without its mark
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _picture_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield numbered lines without comments, blank lines or the common indentation."""
    # \x1a is the end-of-file mark of old Windows tools; \xa0 comes with text from web pages.
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\xa0", " ")
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    margin = None
    for line_number, raw in enumerate(lines, start=1):
        line = raw.partition("#")[0].rstrip().expandtabs(PITCH)
        if not line:
            continue
        if margin is None:
            margin = " " * (len(line) - len(line.lstrip(" ")))
        if not line.startswith(margin):
            raise _error(line_number, "this line starts further left than the first row")
        yield line_number, line[len(margin) :]


class _Reader:
    """Collects a picture line by line."""

    def __init__(self) -> None:
        self.numbers: dict[Place, int] = {}
        self.links: list[tuple[int, str, Place, Place]] = []  # line, sign and its two ends
        self.row_lines: list[int] = []
        self.last: Place | None = None

    def add(self, line_number: int, line: str) -> None:
        if _ROW.fullmatch(line):
            self._add_row(line_number, line)
        elif _BARS.fullmatch(line):
            row = len(self.row_lines)
            for column, sign in enumerate(line[::PITCH], start=1):
                if sign == "|":
                    self.links.append((line_number, sign, (row, column), (row + 1, column)))
        else:
            raise _error(line_number, _diagnose(line))

    def finish(self) -> Plan:
        if not self.numbers:
            raise _error(1, "the board has no tiles")
        partners = self._partners()
        self._require_one_piece()
        return Plan(self.numbers, partners, self.last or max(self.numbers))

    def _add_row(self, line_number: int, line: str) -> None:
        self.row_lines.append(line_number)
        row = len(self.row_lines)
        for column, sign in enumerate(line[::PITCH], start=1):
            if sign != ".":
                self.numbers[row, column] = int(sign)
        for column, sign in enumerate(line[2::PITCH], start=1):
            if sign == "-":
                self.links.append((line_number, sign, (row, column), (row, column + 1)))
        if "*" in line:
            if self.last or line.count("*") > 1:
                raise _error(line_number, "only one tile can have the '*' of the last tile placed")
            self.last = (row, line.index("*") // PITCH + 1)

    def _partners(self) -> dict[Place, Place]:
        partners: dict[Place, Place] = {}
        for line_number, sign, one, other in self.links:
            if one not in self.numbers or other not in self.numbers:
                cause = f"the '{sign}' at column {one[1]} needs a tile at each end"
                raise _error(line_number, cause)
            if one in partners or other in partners:
                tile = self._name(one if one in partners else other)
                raise _error(line_number, f"{tile} is attached to more than one tile")
            partners[one] = other
            partners[other] = one
        if len(partners) < len(self.numbers):
            lone = min(self.numbers.keys() - partners.keys())
            raise self._error_at(lone, "is attached to no tile; join it to one with '-' or '|'")
        return partners

    def _require_one_piece(self) -> None:
        first = next(iter(self.numbers))
        apart = self.numbers.keys() - {first}
        reached = [first]
        for row, column in reached:
            for place in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
                if place in apart:
                    apart.remove(place)
                    reached.append(place)
        if apart:
            cause = f"is cut off from {self._name(first)}; a board is all in one piece"
            raise self._error_at(min(apart), cause)

    def _name(self, place: Place) -> str:
        return f"the {self.numbers[place]} at row {place[0]}, column {place[1]}"

    def _error_at(self, place: Place, cause: str) -> BoardFormatError:
        return _error(self.row_lines[place[0] - 1], f"{self._name(place)} {cause}")


def _diagnose(line: str) -> str:
    """Say why a line is neither a row of places nor a line of bars."""
    for sign in line:
        if sign.isdigit() and sign not in "123456":
            return f"a tile's number is from 1 to 6, not {sign}"
        if sign not in "123456.-|* ":
            return f"{sign!a} has no meaning here; use 1 to 6, '.', '-', '|' and '*', or '#'"
    if not line.strip("| "):
        return "each '|' must stand directly below a tile"
    if "|" in line:
        return "a '|' goes on a line of its own, between two rows of tiles"
    if line.startswith(" "):
        return "this row starts further right than the first; write '.' for an empty place"
    if re.search(r"(?<![1-6])\*", line):
        return "a '*' goes directly after a tile's number"
    if line.startswith("-") or line.endswith("-"):
        return "a '-' needs a tile at each end"
    return f"places stand {PITCH} characters apart, with '.' for a gap, as in '1 - 2   .   3'"


def _error(line_number: int, cause: str) -> BoardFormatError:
    return BoardFormatError(f"line {line_number}: {cause}")
