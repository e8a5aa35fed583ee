"""Work that was handed in again unchanged counts from the first time."""

from collections.abc import Callable

from msgspec.structs import replace

from grader.intake.limits import Refusal
from grader.intake.names import Parts, without_upload_suffix
from grader.intake.reading import read_entry
from grader.lms.model import Attempt
from grader.results import HandIn
from grader.submission import Entry


def first_hand_in(
    earlier: list[Attempt], last: Attempt, entry_of: Callable[[Attempt], Entry]
) -> HandIn:
    """The last attempt's, with the time or flag of the first that holds the same bytes."""
    timed = [one for one in earlier if one.hand_in.time or one.hand_in.late is not None]
    candidates = [one for one in timed if one.task == last.task and one.files]
    if candidates and last.files and (work := _work(entry_of(last))):
        for attempt in candidates:
            if _work(entry_of(attempt)) == work:
                return replace(last.hand_in, time=attempt.hand_in.time, late=attempt.hand_in.late)
    return last.hand_in


def _work(entry: Entry) -> list[tuple[Parts, bytes]]:
    """Empty where some of it cannot be read, and so cannot be compared."""
    try:
        files = read_entry(entry).files
    except Refusal:
        return []
    if any(file.obstacle for file in files):
        return []
    if len(files) == 1:  # a browser or the LMS may have renamed it
        return [((), files[0].data)]
    return sorted((_first_name(file.parts), file.data) for file in files)


def _first_name(parts: Parts) -> Parts:
    return *parts[:-1], [parts[-1], *without_upload_suffix(parts[-1])][-1]
