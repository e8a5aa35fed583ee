"""What to teach next: the mistakes and style faults that students share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.report.html.excerpts import Excerpts, Line
from grader.report.mistakes import Mistake, mistakes
from grader.report.style_advice import advice
from grader.report.summary import Summary
from grader.results import Frame, Picture, SubmissionResult

Load = Callable[[str], SubmissionResult]

_MOST_GROUPS = 24
_MOST_STYLE_FAULTS = 8


class Example(NamedTuple):
    mistake: Mistake
    picture: Picture | None
    frame: Frame | None
    lines: list[Line]


class Group(NamedTuple):
    students: list[Summary]
    shown: Summary  # whose work stands for the group
    example: Example | None
    key: str = ""  # of the mistake


class StyleFault(NamedTuple):
    code: str
    advice: str
    students: int


class Lessons(NamedTuple):
    groups: list[Group]  # largest first
    left_out: int  # mistakes too rare to be shown
    style: list[StyleFault]


def lessons(summaries: Sequence[Summary], load: Load | None) -> Lessons:
    makers = defaultdict(list)
    for student in summaries:
        for key in student.mistakes:
            makers[key].append(student)
    # A pair's one piece of work is not a mistake that students share.
    shared = [key for key, group in makers.items() if len(set(map(_author, group))) > 1]
    shared.sort(key=lambda key: -len(makers[key]))
    groups = [_group(key, makers[key], load) for key in shared[:_MOST_GROUPS]]
    codes = Counter(code for student in summaries for code in student.style_codes)
    style = [StyleFault(code, advice(code), n) for code, n in codes.most_common(_MOST_STYLE_FAULTS)]
    return Lessons(groups, len(makers) - len(groups), style)


def _author(student: Summary) -> str:
    return student.work_of or student.id


def _group(key: str, students: list[Summary], load: Load | None) -> Group:
    # Work with nothing else wrong shows a mistake most clearly.
    shown = min(students, key=lambda student: (len(student.mistakes), bool(student.work_of)))
    return Group(students, shown, _example(key, load(shown.id)) if load else None, key)


def _example(key: str, result: SubmissionResult) -> Example | None:
    mistake = next((one for one in mistakes(result) if one.key == key), None)
    if mistake is None:
        return None
    problem = mistake.problem
    picture = replace(problem.pictures[0], replay=None) if problem.pictures else None
    frame = next(reversed(problem.cycle or problem.frames), None)
    lines = Excerpts(result.sources).around(frame, 2, 1) if frame else []
    return Example(mistake, picture, frame, lines)
