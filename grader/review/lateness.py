"""Decide how late a piece of work is, from the download and the sheet. Never guess."""

from collections.abc import Sequence
from datetime import datetime, timedelta, timezone

from msgspec import Struct
from msgspec.structs import replace

from grader.assignment.deadline import Deadline
from grader.results import Adjustment, HandIn
from grader.review.decisions import Decision
from grader.text.numbers import points
from grader.text.wording import counted, shorten

_FURTHEST_ZONES = (timezone(timedelta(hours=14)), timezone(timedelta(hours=-12)))
_ASK = "No penalty was taken. In review.csv, give the time with `received`, or use `excuse`."
BY_FLAG = (
    "Late by the download's flag, which follows the due date in the LMS, not assignment.toml. "
    "If the deadline has moved, download again, or use `excuse` in review.csv."
)


class Lateness(Struct, frozen=True, omit_defaults=True):
    percent: float = 0
    of_score: bool = False  # rather than of the maximum
    reason: str = ""  # for the student; empty unless the work is late
    doubt: str = ""  # for the instructor
    extensions: tuple[Adjustment, ...] = ()
    on_time: bool = False  # it is known to be, whatever a flag says
    undecided: bool = False  # it may be late, and `doubt` says why that is unclear


def lateness(
    deadline: Deadline | None, hand_in: HandIn, decisions: Sequence[Decision], *, expected: bool
) -> Lateness:
    """`expected`: others in this download have a time or a flag, so lacking both is odd."""
    said = {one.action: one for one in decisions}
    if deadline is None:
        idle = said.keys() & {"extend", "excuse", "received"}
        doubt = "review.csv has a row about lateness, but assignment.toml has no [deadline]."
        return Lateness(doubt=doubt if idle else "")
    if excuse := said.get("excuse"):
        return Lateness(extensions=(_extension("No late penalty applies.", excuse.reason),))
    extend = said.get("extend")
    granted = _possible_times(hand_in.extension, deadline)
    received = said["received"].time if "received" in said else None
    times = [deadline.placed(received)] if received else _possible_times(hand_in.time, deadline)
    # The LMS gives the extension and the time in one zone, so they are early or late together.
    dues = [_own_deadline(deadline, extend, end) for end in granted or [deadline.due]]
    is_extended = bool(extend) or dues[-1] > deadline.placed(deadline.due)
    if times:
        verdict = _by_time(deadline, dues, times)
    else:
        verdict = _by_flag(deadline, hand_in.late, extended=is_extended, expected=expected)
    if hand_in.extension and not (granted or extend) and verdict.reason:
        why = f'The end of an extension is unclear: "{shorten(hand_in.extension, 200)}".'
        verdict = _undecided(why, " Or give its end with `extend`.")
    if is_extended:
        words = f"Your deadline is {_shown_due(dues, deadline)}."
        verdict = replace(verdict, extensions=(_extension(words, extend.reason if extend else ""),))
    return replace(verdict, of_score=bool(verdict.percent) and deadline.percent_of == "score")


def _own_deadline(deadline: Deadline, extend: Decision | None, granted: datetime) -> datetime:
    """The latest of all: moving the class's deadline must not make an extension a loss."""
    due = deadline.placed(deadline.due)
    ends = [due, deadline.placed(granted)]
    if extend:
        ends.append(
            deadline.placed(extend.time) if extend.time else due + timedelta(hours=extend.hours)
        )
    return max(ends)


def _possible_times(text: str, deadline: Deadline) -> list[datetime]:
    """The earliest and the latest moment that the download may mean."""
    try:
        time = datetime.fromisoformat(text.replace("Z", "+00:00"))
    except ValueError:
        return []
    if not 1971 <= time.year <= 2999:
        return []
    if time.tzinfo:
        return [time]
    if zone := deadline.zone:  # one hour a year comes twice
        return [time.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]
    return [time.replace(tzinfo=furthest) for furthest in _FURTHEST_ZONES]


def _by_time(deadline: Deadline, dues: list[datetime], times: list[datetime]) -> Lateness:
    days = {deadline.days_late(times[end], dues[end]) for end in (0, -1)}
    if len(days) > 1 and (0 in days or len(set(map(deadline.percent_after, days))) > 1):
        remedy = "" if deadline.time_zone else " Or set `time_zone` under [deadline]."
        return _undecided("The time has no zone, and lateness depends on it.", remedy)
    if not (late := min(days)):
        return Lateness(on_time=True)
    when = f"{_shown(times[0], deadline)}, " if times[0] == times[-1] else ""
    reason = f"Handed in {when}after the deadline of {_shown_due(dues, deadline)}"
    return _penalty(deadline, late, f"{reason}: {counted(late, 'day')} late, rounded up.")


def _by_flag(deadline: Deadline, late: bool | None, *, extended: bool, expected: bool) -> Lateness:
    if late is None:
        return _undecided("The download has no time for this work.") if expected else Lateness()
    if not late:
        return Lateness(on_time=True)
    is_flat = deadline.percent_after(1) == deadline.percent_after(10**6)
    if extended or deadline.grace_minutes or not is_flat:
        return _undecided("The download says late, but not by how much.")
    return _penalty(deadline, 1, "Handed in after the deadline.", BY_FLAG)


def _undecided(why: str, remedy: str = "") -> Lateness:
    return Lateness(doubt=f"{why} {_ASK}{remedy}", undecided=True)


def _penalty(deadline: Deadline, days: int, reason: str, doubt: str = "") -> Lateness:
    percent = deadline.percent_after(days)
    cost = f" That costs {points(percent)}% of the {deadline.percent_of}." if percent else ""
    return Lateness(percent, reason=reason + cost, doubt=doubt if percent else "")


def _extension(words: str, reason: str) -> Adjustment:
    return Adjustment(kind="extension", reason=f"{words} {reason}".strip())


def _shown_due(dues: list[datetime], deadline: Deadline) -> str:
    if dues[0] == dues[-1]:
        return _shown(dues[0], deadline)
    return dues[-1].strftime("%Y-%m-%d %H:%M")  # as the LMS wrote it, in a zone that is not known


def _shown(time: datetime, deadline: Deadline) -> str:
    local = time.astimezone(deadline.zone or deadline.due.tzinfo)
    return local.strftime("%Y-%m-%d %H:%M:%S %Z" if local.second else "%Y-%m-%d %H:%M %Z")
