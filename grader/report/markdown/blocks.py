"""Pieces of GitHub's Markdown in which any text stays text."""

import re
from collections.abc import Iterable, Sequence

from grader.text.wording import printable, shorten

_LONGEST_TEXT = 20_000
_SPECIAL = re.compile(
    r"[\\`*\[\]<>&|~$#@]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # within a word it is no emphasis
    r"|:(?=[/\w+-]*[/:])|(?<=www)\.",  # addresses, and the names of emoji
    re.IGNORECASE,
)
_BLOCK_START = re.compile(r"^(?:(\d+)(?=[.)](?:\s|$))|(?=[-+=:]))")


def inline(text: str) -> str:
    """On one line, for a heading, a cell or an item of a list."""
    return " ".join(_lines(text))


def paragraph(text: str) -> str:
    return "\\\n".join(_lines(text))


def code(text: str, language: str = "text") -> str:
    """Its fence is longer than any run of backticks in it, so nothing in it can close it."""
    shown = printable(shorten(text, _LONGEST_TEXT)).removesuffix("\n")
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", shown)), default=0))
    return f"{fence}{language}\n{shown}\n{fence}"


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {inline(item)}" for item in items)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = [header, ["---"] * len(header), *([inline(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def _lines(text: str) -> list[str]:
    lines = filter(None, map(str.strip, printable(shorten(text, _LONGEST_TEXT)).split("\n")))
    return [_BLOCK_START.sub(r"\1\\", _SPECIAL.sub(r"\\\g<0>", line)) for line in lines]
