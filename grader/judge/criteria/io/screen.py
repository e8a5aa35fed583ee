"""A run as a terminal shows it, and the part of that which is compared."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from grader.judge.criteria.io.prompts import Cuts, as_written, no_prompts, readings, turns_of
from grader.results import Passage
from grader.source.student_code import Sources
from grader.testing.scripts import ScriptRun, Turn


class Piece(NamedTuple):
    text: str
    is_typed: bool = False
    is_compared: bool = True


class Screen(NamedTuple):
    pieces: list[Piece]

    @property
    def compared(self) -> str:
        return "".join(piece.text for piece in self.pieces if piece.is_compared)

    def last_typed_before(self, offset: int) -> int:
        """Like all offsets here, it counts in the compared text."""
        ends = (end for piece, _, end in self._placed() if piece.is_typed and end <= offset)
        return max(ends, default=0)

    def passages(self, start: int = -1, end: int = -1, missing: str | None = None) -> list[Passage]:
        """With that stretch marked, or with a line that is missing at its start."""
        found = []
        for piece, first, last in self._placed():
            kind: Literal["typed", "printed"] = "typed" if piece.is_typed else "printed"
            a, b = (min(max(offset - first, 0), last - first) for offset in (start, end))
            found.append(Passage(kind, piece.text[:a]))
            if missing is not None and first <= start < last:
                found.append(Passage("missing", missing))
                missing = None
            found += [Passage("unwanted", piece.text[a:b]), Passage(kind, piece.text[b:])]
        found += [] if missing is None else [Passage("missing", missing)]
        return [one for one in found if one.text or one.kind == "missing"]

    def _placed(self) -> Iterator[tuple[Piece, int, int]]:
        offset = 0
        for piece in self.pieces:
            size = len(piece.text) * piece.is_compared
            yield piece, offset, offset + size
            offset += size


def screen_of(turns: list[Turn], cuts: Cuts | None = None, *, echoed: bool = False) -> Screen:
    """What follows a turn's cut is shown, but not compared."""
    pieces = []
    for turn, cut in zip(turns, cuts or no_prompts(turns), strict=True):
        pieces += [Piece(turn.printed[:cut]), Piece(turn.printed[cut:], is_compared=False)]
        if turn.typed is not None:
            pieces.append(Piece(f"{turn.typed}\n", is_typed=True, is_compared=echoed))
    return Screen([piece for piece in pieces if piece.text])


def screens_of(
    script: ScriptRun, prompts: str, sources: Sources, expected: str = ""
) -> Iterator[Screen]:
    """Each way to read the run under that setting, the likeliest first."""
    turns = turns_of(script)
    if prompts == "ignored":
        tried: list[Cuts] = []
        for cuts in readings(turns, sources, expected):
            if cuts not in tried:
                tried.append(cuts)
                yield screen_of(turns, cuts)
        return
    cuts = no_prompts(turns)
    yield screen_of(turns, cuts, echoed=prompts == "echoed")
    if script.wanted_more and script.error:  # its last prompt may be "Press Enter to leave"
        cuts[-2] = as_written(turns, sources)[-2]
        yield screen_of(turns, cuts, echoed=prompts == "echoed")
