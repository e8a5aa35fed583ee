"""A run as a terminal shows it, and the part of that which is compared."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from grader.results import Passage
from grader.testing.scripts import Turn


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


def screen_of(turns: list[Turn], prompts: str = "compared", *, whole_lines: bool = False) -> Screen:
    """With `whole_lines`, a prompt may be a line of its own, as print() before input() makes it."""
    pieces = []
    for turn in turns:
        printed, prompt = re.sub(r"\r\n?", "\n", turn.printed), ""
        if prompts == "ignored" and turn.typed is not None:
            cut = (printed.removesuffix("\n") if whole_lines else printed).rfind("\n") + 1
            printed, prompt = printed[:cut], printed[cut:]
        pieces += [Piece(printed), Piece(prompt, is_compared=False)]
        if turn.typed is not None:
            pieces.append(Piece(f"{turn.typed}\n", is_typed=True, is_compared=prompts == "echoed"))
    return Screen([piece for piece in pieces if piece.text])
