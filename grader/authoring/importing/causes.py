"""Say why tried work failed, each cause once."""

from msgspec.structs import replace

from grader.authoring.importing.draft import Draft
from grader.authoring.importing.forks import forking_criteria
from grader.authoring.remarks import Remark, failures_of, first_few
from grader.results import SubmissionResult
from grader.text.wording import listed


def causes_of(result: SubmissionResult, draft: Draft) -> list[str]:
    """Without those of criteria that fork, whose advice leads to the next error."""
    forking = _stopped_by_forks(result, draft)
    ids: dict[str, list[str]] = {}  # by cause
    for line in (result.error or "").splitlines():
        id = next((one.id for one in result.criteria if repr(one.id) in line), "")
        if id not in forking:
            cause = line.partition(f"{id!r}: ")[2] if id else ""
            ids.setdefault(cause or line, []).extend([id] if cause else [])
    errors = [f"{listed(ids[cause], 4)}: {cause}" if ids[cause] else cause for cause in ids]
    others = [one for one in result.criteria if one.id not in forking]
    return [*first_few(errors), *failures_of(replace(result, error="", criteria=others))]


def fork_faults(result: SubmissionResult, draft: Draft) -> list[Remark]:
    forking = _stopped_by_forks(result, draft)
    if not forking:
        return []
    details = [
        f"At {'; '.join(dict.fromkeys(forking.values()))}. It stops {listed(forking, 4)}.",
        "No isolation allows multiprocessing or os.fork. Have the tests call the student's code "
        "directly, and import again: each test has a time limit here already.",
    ]
    return [Remark("fault", "The tests start processes, so no work can get a score.", details)]


def _stopped_by_forks(result: SubmissionResult, draft: Draft) -> dict[str, str]:
    return forking_criteria(draft, [one.id for one in result.criteria if one.status == "error"])
