"""A program's dialogue or a Python session in the terminal, with carets under what differs."""

from grader.report.terminal.console import Console, Piece, Tone, cells
from grader.results import Passage

_TONES: dict[str, Tone] = {"typed": "strong", "unwanted": "bad", "left_out": "quiet"}
_MARGIN: Piece = ("| ", "quiet")


def print_dialogue(console: Console, passages: list[Passage], indent: int) -> None:
    console.line()
    row: list[Piece] = []
    for passage in passages:
        if passage.kind == "missing":
            _print_row(console, row, indent, unless_empty=True)
            text = passage.text or "(an empty line)"
            console.line(("+ ", "good"), (text, "good"), ("   <- missing", "quiet"), indent=indent)
            continue
        tone = _TONES.get(passage.kind, "plain")
        *whole, rest = passage.text.split("\n")
        for text in whole:
            row.append((text or " " * (passage.text == "\n" and tone == "bad"), tone))
            _print_row(console, row, indent)
        row += [(rest, tone)] if rest else []
    _print_row(console, row, indent, unless_empty=True)


def _print_row(
    console: Console, row: list[Piece], indent: int, *, unless_empty: bool = False
) -> None:
    """And empty it."""
    if row or not unless_empty:
        console.line(_MARGIN, *row, indent=indent)
    under = "".join(("^" if tone == "bad" else " ") * cells(console.safe(t)) for t, tone in row)
    if "^" in under:
        console.line((under.rstrip(), "bad"), indent=indent + len(_MARGIN[0]))
    row.clear()
