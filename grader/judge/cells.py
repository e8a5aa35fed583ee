"""Point a result at a notebook's cells, in place of the one file that was made of them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from grader.assignment import Settings
from grader.results import Finding, Frame, Problem, SubmissionResult
from grader.submission import Conversion, Submission
from grader.text.notebook_names import split_cell_name
from grader.text.wording import listed

T = TypeVar("T")

MOST_NOTES = 20
# The fields that hold the grader's own sentences. The others may hold the student's data.
WORDED = ("message", "hint", "symptom", "reason", "summary", "tried", "fault", "gates", "warnings")
OF_THE_SOURCE = ("syntax", "design", "documentation")  # a line in these is a line of their file
LEFT_OUT = "That cell was left out, and the other cells were run."
NEVER_RUN = (
    "A cell failed, so a value that it sets further down earned nothing, though it may be right."
)
_NAME_START = r"(?<![\w/.-])"  # so that hw.py is not found in old/hw.py or my-hw.py
_BARE_LINES = re.compile(r"(?<!, )\blines? (\d{1,7}(?:(?:, | and )\d{1,7}\b(?! more))*)(?! of )\b")
_DEFINITION = re.compile(r"^(?:(?:async )?def |class )(\w+)|^(\w+) *=", re.MULTILINE)
_IMPORTED = re.compile(r"^(?:from \S+ )?import ([\w., ]+)", re.MULTILINE)


def point_at_cells(result: SubmissionResult, submission: Submission, settings: Settings) -> None:
    if not submission.conversions and not settings.notebooks:
        return
    pointer = Pointer(submission, settings)
    result.gates, result.criteria = pointer.within(result.gates), pointer.within(result.criteria)
    result.notes = [*map(pointer.places_in, result.notes), *pointer.notes()]
    result.attention = list(map(pointer.words, result.attention))
    result.attention += [NEVER_RUN] * pointer.misses_what_was_not_run
    result.disputes = list(map(pointer.words, result.disputes))
    for conversion in submission.conversions.values():
        result.sources |= conversion.texts


class Pointer:
    def __init__(self, submission: Submission, settings: Settings) -> None:
        self._submission, self._conversions = submission, submission.conversions
        lacking = (file for file in settings.all_files if file not in submission.files)
        self._names = {file: settings.asked_as(file) for file in lacking}
        self._names |= {file: one.name for file, one in self._conversions.items()}
        self._lines = {
            file: submission.files[file].decode().split("\n") for file in self._conversions
        }
        self._written = {
            name: text.split("\n")
            for one in self._conversions.values()
            for name, text in one.texts.items()
        }
        self._not_run: set[str] = set()  # lost names that are set below the line that failed
        self._lost = dict(self._lost_names())
        self.misses_what_was_not_run = False

    def within(self, value: T, field: str = "") -> T:
        """A copy of any part of a result. One problem may be in several places."""
        changed: Any = value
        if isinstance(value, Frame):
            changed = self._frame(value)
        elif isinstance(value, Finding):
            at = self._frame(Frame(value.file, value.line, column=value.column))
            message = self._bare_lines(value.message, value.file)
            changed = Finding(at.file, at.line, at.column or 1, value.code, message)
        elif isinstance(value, Problem):
            changed = self._with_its_cell(self._problem(value))
        elif isinstance(value, Struct):
            changed = self._fields(value)
        elif type(value) in (list, tuple):
            changed = type(changed)(self.within(item, field) for item in changed)
        elif isinstance(value, dict):
            changed = {key: self.within(item, field) for key, item in value.items()}
        elif isinstance(value, str) and field in WORDED:
            changed = self.words(value)
        result: T = changed
        return result

    def words(self, text: str) -> str:
        text = self.places_in(text)
        for file, name in self._names.items():
            if name != file:
                text = name.join(re.split(rf"{_NAME_START}{re.escape(file)}\b", text))
        return text

    def places_in(self, text: str) -> str:
        for file in self._conversions:
            name = re.escape(file)
            pattern = (
                rf"{_NAME_START}({name}),? line (\d{{1,7}})|\b([Ll]ine) (\d{{1,7}}) of ({name})"
            )
            text = re.sub(pattern, self._place, text)
        return text

    def notes(self) -> Iterator[str]:
        for conversion in self._conversions.values():
            for problem in map(self._problem, conversion.unreadable[:MOST_NOTES]):
                yield f"{problem.message} {problem.hint} {LEFT_OUT}"

    def _fields(self, value: Any) -> Any:
        fields = {name: self.within(getattr(value, name), name) for name in value.__struct_fields__}
        return replace(value, **fields)

    def _problem(self, problem: Problem) -> Problem:
        if problem.frames and (problem.mistake or problem.cause in OF_THE_SOURCE):
            message = self._bare_lines(problem.message, problem.frames[-1].file)
            problem = replace(problem, message=message)
        pointed: Problem = self._fields(problem)
        return pointed

    def _place(self, found: re.Match[str]) -> str:
        at = self._frame(Frame(found[1] or found[5], int(found[2] or found[4])))
        return f"{at.file}, line {at.line}" if found[1] else f"{found[3]} {at.line} of {at.file}"

    def _bare_lines(self, text: str, file: str) -> str:
        def place(number: str) -> str:
            at = self._frame(Frame(file, int(number)))
            cell = split_cell_name(at.file)[1]
            return f"line {at.line} of cell {cell}" if cell else f"line {at.line}"

        def places(found: re.Match[str]) -> str:
            return listed(map(place, re.findall(r"\d+", found[1])))

        return _BARE_LINES.sub(places, text) if file in self._conversions else text

    def _frame(self, frame: Frame) -> Frame:
        if not (conversion := self._conversions.get(frame.file)):
            return frame
        if not conversion.origins or frame.line < 1:
            return replace(frame, file=conversion.name, line=0)
        source, line = _origin(conversion, frame.line)
        last_source, last = _origin(conversion, frame.last_line) if frame.last_line else ("", 0)
        ours = self._lines[frame.file][_index(conversion, frame.line)]
        theirs = self._written[source][line - 1]
        # Indentation or a %time may have been taken from the start of the line.
        shift = len(theirs) - len(ours)
        column = frame.column + shift if frame.column and theirs.endswith(ours) else frame.column
        last = last if last_source == source else 0
        return Frame(source, line, frame.function, column, last)

    def _lost_names(self) -> Iterator[tuple[str, Problem]]:
        """What each cell that failed seems to define. It may not compile, so this is a guess."""
        for file, conversion in self._conversions.items():
            starts = [*self._submission.cells[file], len(conversion.origins) + 1]
            for problem in [*conversion.failed, *conversion.unreadable[:MOST_NOTES]]:
                cell = min(bisect_right(starts, problem.frames[0].line), len(starts) - 1)
                first = starts[cell - 1] if problem.cause == "syntax" else problem.frames[0].line
                origins = conversion.origins[max(first, 1) - 1 : starts[cell] - 1]
                text = "\n".join(self._written[source][line - 1] for source, line in origins)
                pointed = self._problem(problem)
                for function, variable in _DEFINITION.findall(text):
                    if problem.cause == "syntax" or variable:  # else it was run all the same
                        yield function or variable, pointed
                if problem.cause != "syntax":
                    below = _DEFINITION.findall(text.partition("\n")[2])
                    self._not_run.update(variable for _, variable in below)
                for names in _IMPORTED.findall(text):
                    for one in filter(str.strip, names.split(",")):
                        yield one.split()[-1].partition(".")[0], pointed

    def _with_its_cell(self, problem: Problem) -> Problem:
        """A name is most likely missing because the cell that defines it failed."""
        if problem.cause not in ("missing_name", "exception") or problem.mistake:
            return problem
        pattern = r"\w+" if problem.cause == "missing_name" else r"'(\w+)'"
        for name in re.findall(pattern, problem.message):
            if (cause := self._lost.get(name)) and problem.message not in cause.message:
                self.misses_what_was_not_run |= name in self._not_run
                hint = f"The cell that defines {name} failed. {cause.message} {cause.hint}"
                return replace(problem, hint=hint.strip(), frames=cause.frames)
        return problem


def _origin(conversion: Conversion, line: int) -> tuple[str, int]:
    return conversion.origins[_index(conversion, line)]


def _index(conversion: Conversion, line: int) -> int:
    """A line beyond the end counts as the last."""
    return min(line, len(conversion.origins)) - 1
