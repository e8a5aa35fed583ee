"""Leave a criterion to the instructor, with what there is to read."""

from collections.abc import Iterator

from grader.judge.case import Case
from grader.judge.criteria.manual import BY_HAND, ManualCriterion
from grader.judge.criteria.scoring import unjudged
from grader.judge.prose import for_the_marker
from grader.results import CriterionResult
from grader.text.decoding import decode

LONGEST_DOCUMENT = 200_000  # bytes
_NOT_TO_READ = (".py", ".ipynb", ".html", ".pdf", ".svg", ".csv", ".json")


def leave_unmarked(criterion: ManualCriterion, case: Case) -> CriterionResult:
    result = unjudged(criterion, "unmarked", BY_HAND)
    is_first = not any(earlier.status == "unmarked" for earlier in case.judged)
    if is_first and not case.public_only:
        result.for_marker = for_the_marker(case)
        case.sources.shown |= {**dict(_documents(case)), **case.sources.shown}
    return result


def _documents(case: Case) -> Iterator[tuple[str, str]]:
    """The assignment's other files that are text, such as an essay, which no check reads."""
    for name in case.assignment.settings.all_files:
        data = case.submission.files.get(name)
        if data and not name.lower().endswith(_NOT_TO_READ):
            text = decode(data[:LONGEST_DOCUMENT]).text
            if "\0" not in text:
                yield name, text
