"""Where each student's answers and mistakes are, read once, so that equal ones go together."""

import msgspec

from grader.marking.graded_class import GradedClass
from grader.report.mistakes import mistakes
from grader.results import Frame, WrittenAnswer

Question = tuple[str, int]  # a criterion's id, and a number


class _Criterion(msgspec.Struct):
    id: str
    answers: list[WrittenAnswer] = []


class _Result(msgspec.Struct):
    criteria: list[_Criterion] = []


class Likenesses:
    """Both are kept by the digest of the judged result."""

    def __init__(self) -> None:
        self._answers: dict[str, dict[Question, WrittenAnswer]] = {}
        self._mistakes: dict[str, dict[str, Frame]] = {}

    def answers_of(self, course: GradedClass, student: str) -> dict[Question, WrittenAnswer]:
        if not (entry := course.credits[student].holder.entry):
            return {}
        digest = course.judged[entry].digest
        if digest not in self._answers:
            result = course.store.judged_part(entry, _Result)
            self._answers[digest] = {
                (part.id, one.number): one for part in result.criteria for one in part.answers
            }
        return self._answers[digest]

    def questions(self, course: GradedClass) -> list[Question]:
        return sorted({one for id in course.credits for one in self.answers_of(course, id)})

    def place_of_mistake(self, course: GradedClass, entry: str, key: str) -> Frame | None:
        digest = course.judged[entry].digest
        if digest not in self._mistakes:
            result = course.store.judged_result(entry)
            self._mistakes[digest] = {
                one.key: at
                for one in mistakes(result)
                for at in one.problem.frames[-1:]
                if at.file in result.sources
            }
        return self._mistakes[digest].get(key)
