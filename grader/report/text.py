"""Text that is safe to show anywhere, and the wording that pages and terminal share."""

import re

from grader.results import Points

_UNUSUAL = re.compile(r"[^\t\n -~]")


def printable(text: str) -> str:
    """Spell out whatever a terminal or page would obey or hide: ESC becomes `\\x1b`.

    That covers control characters, direction overrides, invisible characters and lone surrogates.
    Line ends and tabs stay.
    """
    return text if text.isprintable() else _UNUSUAL.sub(_spell_out, text)


def _spell_out(match: re.Match[str]) -> str:
    character = match[0]
    return character if character.isprintable() else ascii(character)[1:-1]


def one_line(text: str) -> str:
    """Like `printable`, for a name or a cell, where a line end could forge the next row."""
    return printable(text).replace("\n", "\\n").replace("\t", "\\t")


def shorten(text: str, limit: int) -> str:
    """Drop the middle of a long text, and say so."""
    if len(text) <= limit + 40:
        return text
    half = limit // 2
    return f"{text[:half]} [{len(text) - 2 * half:,} characters left out] {text[-half:]}"


def points(score: Points, full: Points | None = None) -> str:
    """At most two decimals; a score short of `full` never rounds up to it."""
    shown = round(score, 2)
    if full is not None and score < full:
        shown = min(shown, max(round(full, 2) - 0.01, 0))
    return f"{shown:.2f}".rstrip("0").rstrip(".")


def out_of(score: Points, full: Points) -> str:
    return f"{points(score, full)} / {points(full)}"


def share(part: int, whole: int) -> str:
    """A percentage that is 0 only for none, and 100 only for all."""
    percent = round(100 * part / whole)
    return f"{min(max(percent, 1), 99) if 0 < part < whole else percent}%"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def some_of(names: list[str], limit: int) -> str:
    """List the first few names and count the rest."""
    shown = [one_line(name) for name in names[:limit]]
    if len(names) > 1 and any("," in name for name in shown):  # or nobody could tell them apart
        shown = [f'"{name}"' for name in shown]
    listed = ", ".join(shown)
    return listed if len(names) <= limit else f"{listed} and {len(names) - limit:,} more"
