"""Cut a dialogue down to what a report can show: the lines around its mark, or else its end."""

from grader.results import Passage
from grader.text.wording import counted, shorten

LINES_BEFORE, LINES_AFTER = 24, 4
LONGEST_LINE = 300
MARKED = ("unwanted", "missing")


def shortened(passages: list[Passage]) -> list[Passage]:
    marks = [n for n, one in enumerate(passages) if one.kind in MARKED] or [len(passages)]
    before, earlier = _nearest(passages[: marks[0]][::-1], LINES_BEFORE, backwards=True)
    after, later = _nearest(passages[marks[0] :], LINES_AFTER, backwards=False)
    first = [Passage("left_out", f"[{counted(earlier, 'earlier line')}]\n")] if earlier else []
    last = [Passage("left_out", f"\n[{counted(later, 'more line')}]")] if later else []
    return [*first, *before[::-1], *after, *last]


def _nearest(passages: list[Passage], lines: int, *, backwards: bool) -> tuple[list[Passage], int]:
    """So many lines from the near end, and the number of the others."""
    kept: list[Passage] = []
    for position, one in enumerate(passages):
        rows = (
            one.text.rsplit("\n", lines + 1)[::-1] if backwards else one.text.split("\n", lines + 1)
        )
        near = [shorten(row, LONGEST_LINE) for row in rows[: lines + 1]]
        text = "\n".join(near[::-1] if backwards else near)
        if len(rows) > lines + 1:
            rest = [rows[-1], *(other.text for other in passages[position + 1 :])]
            far = "".join(rest[::-1] if backwards else rest)
            return [*kept, Passage(one.kind, text)], far.rstrip().count("\n") + bool(far.strip())
        kept.append(Passage(one.kind, text))
        lines -= len(rows) - 1
    return kept, 0
