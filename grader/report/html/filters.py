"""The choices of the class table's Show menu. Each count on the page links to one of them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from grader.report.failures import heading
from grader.report.html.distribution import Band
from grader.report.html.lessons import Lessons
from grader.report.html.templating import anchor
from grader.report.overview import Overview
from grader.report.summary import Summary
from grader.results import Points, Run


class Filter(NamedTuple):
    key: str  # goes into the address, so it must mean the same once the page is made again
    label: str
    ids: Sequence[str]


class Filters(NamedTuple):
    groups: dict[str, list[Filter]]  # by heading
    keys: set[str]
    tags: dict[str, list[str]]  # the keys that keep each student's row


def filters(
    run: Run,
    summaries: Sequence[Summary],
    whole: Overview,
    bands: Sequence[Band],
    lessons: Lessons,
    previous: Mapping[str, Points | None],
) -> Filters:
    offered = {
        "Students": _of_students(summaries, whole, previous),
        "Criteria": _of_criteria(run, summaries, whole),
        "Scores": (Filter(f"band-{one.start}", f"Scored {one.words}", one.ids) for one in bands),
        "Mistakes": _of_lessons(summaries, lessons),
    }
    groups: dict[str, list[Filter]] = defaultdict(list)
    tags: dict[str, list[str]] = {student.id: [] for student in summaries}
    for title, group in offered.items():
        for one in (one._replace(key=anchor(one.key)) for one in group if one.ids):
            groups[title].append(one)
            for student in one.ids:
                tags[student].append(one.key)
    return Filters(groups, {one.key for group in groups.values() for one in group}, tags)


def _of_students(
    summaries: Sequence[Summary], whole: Overview, previous: Mapping[str, Points | None]
) -> Iterator[Filter]:
    look = [one.id for one in summaries if one.attention or one.status == "grader_error"]
    reviewed = [one.id for one in summaries if one.automatic_score not in (None, one.score)]
    moved = [one.id for one in summaries if previous.get(one.id, one.score) != one.score]
    yield Filter("look", "Needs a look", look)
    yield Filter("graded", "Graded", [one.id for one in summaries if one.status == "graded"])
    yield Filter("missing", "Nothing handed in", whole.missing)
    yield Filter("late", "Late", whole.late)
    yield Filter("repaired", "Files repaired", whole.repaired)
    yield Filter("unmarked", "Still to be marked", [one.id for one in summaries if one.unmarked])
    yield Filter("reviewed", "Changed after the run", reviewed)
    yield Filter("moved", "Differs from the previous run", moved)
    yield from (Filter(label, label, ids) for label, ids in whole.counted.items())
    for number, ids in enumerate(whole.errors.values(), 1):
        label = f"Grader error {number}" if len(whole.errors) > 1 else "Grader error"
        yield Filter(f"error-{number}", label, ids)


def _of_criteria(run: Run, summaries: Sequence[Summary], whole: Overview) -> Iterator[Filter]:
    for name, title in run.criteria.items():
        marks = [(one, one.criteria[name].status) for one in summaries if name in one.criteria]
        short = [one.id for one, status in marks if status in ("failed", "skipped", "marked")]
        passed = [one.id for one, status in marks if status == "passed"]
        waiting = [one.id for one, status in marks if status == "unmarked" and not one.work_of]
        if name in whole.by_hand:  # a person's mark is neither a pass nor a failure
            good, bad = "Full marks", "Below full marks"
        elif name in run.extra_criteria:
            good, bad = "Earned", "Not earned"
        else:
            good, bad = "Passed", "Not passed"
        yield Filter(f"failed-{name}", f"{bad}: {title}", short)
        yield Filter(f"passed-{name}", f"{good}: {title}", passed)
        yield Filter(f"unmarked-{name}", f"To mark: {title}", waiting)


def _of_lessons(summaries: Sequence[Summary], lessons: Lessons) -> Iterator[Filter]:
    for number, group in enumerate(lessons.groups, 1):
        label = f"Shared mistake {number}"
        if group.example:
            label += f": {group.example.mistake.title}, {heading(group.example.mistake.problem)}"
        yield Filter(f"mistake-{group.key}", label, [one.id for one in group.students])
    for fault in lessons.style:
        ids = [one.id for one in summaries if fault.code in one.style_codes]
        yield Filter(f"style-{fault.code}", f"Style fault {fault.code}", ids)
