"""The partner who handed in no code takes the result of the one who did."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from grader.final.matching import Match, match_pairs
from grader.report.summary import Summary
from grader.results import SubmissionResult

Change = Callable[[SubmissionResult], SubmissionResult]
Load = Callable[[str], SubmissionResult]  # a student's judged result


def pair_changes(judged: Sequence[Summary], load: Load) -> dict[str, Change]:
    matches = match_pairs({summary.id: summary.declaration for summary in judged})
    return {student: partial(_paired, match, load) for student, match in matches.items()}


def _paired(match: Match, load: Load, own: SubmissionResult) -> SubmissionResult:
    attention = [*own.attention, *filter(None, [match.remark])]
    if not (match.partner and own.awaits_partner):
        return replace(own, partner=match.partner, attention=attention)
    theirs = load(match.partner)
    return replace(
        theirs,
        id=own.id,
        declaration=own.declaration,
        partner=theirs.id,
        work_of=theirs.id,
        notes=list(dict.fromkeys([*theirs.notes, *own.notes])),
        attention=attention,
    )
