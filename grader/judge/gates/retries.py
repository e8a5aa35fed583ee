"""Go on after an import has failed: without the code at fault, or with the other files."""

import functools
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.assignment.criteria import BaseCriterion
from grader.judge.case import NEVER_TESTED, Case
from grader.judge.gates.imports import NOT_IMPORTED, RUNS_ON_IMPORT, ImportFindings, check_imports
from grader.judge.gates.parts import defined_below, top_level_places, without
from grader.results import Frame, Problem
from grader.text.wording import one_line, shorten

MOST_LEFT_OUT = 20  # statements or cells
MOST_QUESTIONS = 200  # many a notebook asks for input in every cell, and that is found at once
REST_OF_FILE = (
    "What the file defines above that line was graded, and the rest was left out. Put code that "
    'only tries things out under if __name__ == "__main__":'
)
NEVER_REACHED = "{} stopped at line {}, so what it defines below that line could not be tested. {}"
REST_OF_CELL = "The other cells were run, and so were this one's functions and constants."
OTHER_CELLS = "The other cells were run."


def import_files(case: Case, files: Sequence[str], *, go_on: bool) -> Iterator[ImportFindings]:
    """Each failure that stands, and then what the files that load have shown."""
    pending, chances = list(files), MOST_LEFT_OUT
    questions = MOST_QUESTIONS if case.submission.cells else 0
    while True:
        attempt = functools.partial(check_imports, case.sandboxes, case.deadline, pending)
        found = case.seen_at_the_gates(pending, attempt, ImportFindings) if pending else attempt()
        if found.imports and chances and _leave_out(found, case):
            if questions and found.imports[0].cause == "input":
                questions -= 1
            else:
                chances -= 1
            continue
        for file, line, error in found.failed_cells:
            if file in case.submission.cells:
                _note(case, Frame(file, line), f"Your code raised {error}", REST_OF_CELL)
        yield found
        if not (found.failed and go_on):
            return
        pending.remove(found.failed)


def _leave_out(found: ImportFindings, case: Case) -> bool:
    """Whether the import is worth another try, without the top-level code that failed."""
    parts, (problem,) = case.sandboxes.parts, found.imports
    for place in top_level_places(problem):
        is_allowed = place.file in parts or case.assignment.settings.gates.keep_definitions
        if is_allowed and (fewer := without(place, case.sources, parts.get(place.file))):
            parts[place.file] = fewer
            cause = problem.message.removeprefix(NOT_IMPORTED.format(found.failed))
            _note(case, place, cause, REST_OF_CELL if fewer.goes_on else REST_OF_FILE)
            if not fewer.goes_on:
                message = NEVER_REACHED.format(place.file, place.line, cause)
                stop = replace(problem, message=message, hint=problem.hint or RUNS_ON_IMPORT)
                case.unreached.update(dict.fromkeys(defined_below(place, case.sources), stop))
            return True
        if is_allowed and place.file in case.sources.trees and defined_below(place, case.sources):
            case.attention.append(NEVER_TESTED)
    return False


def _is_otters(criterion: BaseCriterion) -> bool:
    """Its tests see no more of a cell than Jupyter runs."""
    return getattr(criterion, "format", "") == "otter"


def _note(case: Case, place: Frame, cause: str, outcome: str) -> None:
    if outcome == REST_OF_CELL and any(map(_is_otters, case.assignment.settings.criteria)):
        outcome = OTHER_CELLS
    told = shorten(one_line(cause), 200).rstrip(".")
    note = f"{place.file}, line {place.line}, failed when it was loaded. {told}. {outcome}"
    if note not in case.submission.notes:
        case.submission.notes.append(note)
        if conversion := case.submission.conversions.get(place.file):
            conversion.failed.append(Problem(cause="exception", message=f"{told}.", frames=[place]))
