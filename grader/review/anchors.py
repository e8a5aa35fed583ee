"""Keep a comment with the code that it is about, when the work is handed in again."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from grader.results import Frame
from grader.review.decisions import Decision
from grader.text.wording import shorten

_LONGEST_LINE = 200


class Anchor(Struct, frozen=True):
    work: str  # the fingerprint of the submission
    lines: tuple[str, ...] = ()  # the one above, the line itself and the one below; or unknown
    is_alone: bool = False  # no other line of the file read the same


def anchor_at(place: Frame, sources: Mapping[str, str], work: str) -> Anchor:
    lines = _padded(sources.get(place.file, ""))
    if place.file not in sources or place.line >= len(lines) - 1:
        return Anchor(work)
    around = tuple(lines[place.line - 1 : place.line + 2])
    return Anchor(work, around, lines.count(around[1]) == 1)


def followed(decision: Decision, anchor: Anchor, sources: Mapping[str, str]) -> Decision:
    """At the line where that code is now, or else at none, and saying so."""
    place = decision.place
    if not place:
        return decision
    if line := line_now(place, anchor, sources):
        return replace(decision, place=Frame(place.file, line))
    quoted = f", which read: {anchor.lines[1]}" if anchor.lines and anchor.lines[1] else "."
    changed = f"Your code has changed since. This was about line {place.line}{quoted}"
    reason = f"{decision.reason}\n{changed}".strip()
    return replace(decision, place=Frame(place.file, 0), reason=reason)


def line_now(place: Frame, anchor: Anchor, sources: Mapping[str, str]) -> int:
    """0 where that is not certain."""
    if not anchor.lines:
        return 0
    lines = _padded(sources.get(place.file, ""))
    alike = [n for n in range(1, len(lines) - 1) if lines[n] == anchor.lines[1]]
    in_context = [n for n in alike if tuple(lines[n - 1 : n + 2]) == anchor.lines]
    if place.line in in_context:
        return place.line
    found = in_context or (alike if anchor.is_alone else [])
    return found[0] if len(found) == 1 else 0


def _padded(text: str) -> list[str]:
    """So that line 1 is at 1, and has neighbours."""
    lines = text.removesuffix("\n").split("\n")
    return ["", *(shorten(line.strip(), _LONGEST_LINE) for line in lines), ""]
