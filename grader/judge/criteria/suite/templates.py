"""A judge's templates: which tasks have one, and when one is worth starting or giving up."""

from collections import Counter
from collections.abc import Collection

from grader.judge.criteria.suite.batch import Batch
from grader.judge.criteria.suite.collection_watch import may_be_watched
from grader.judge.criteria.suite.request import request_for
from grader.judge.criteria.suite.task import Task
from grader.judge.criteria.suite.template import Template
from grader.judge.runner.outcomes import Collected
from grader.text.json import to_json

MOST_TEMPLATES = 16  # each holds some 20 MB
USES_BEFORE_ONE = 2  # it costs about as much as a run
# In a row. A template may have been made with unusual work, so after some another is tried.
MISSES_A_TEMPLATE, MOST_MISSES = 2, 6


class Templates:
    def __init__(self) -> None:
        self._templates: dict[bytes, Template] = {}
        self._uses: Counter[bytes] = Counter()
        self._misses: Counter[bytes] = Counter()

    def run(self, task: Task, known: list[Collected], finished: Collection[int]) -> Batch | None:
        """None if the task needs a test process of its own."""
        if not _suits_one(task):
            return None
        key = _key_of(task)
        self._uses[key] += 1
        if key not in self._templates:
            is_worth_it = self._uses[key] > USES_BEFORE_ONE and self._misses[key] < MOST_MISSES
            if not is_worth_it or len(self._templates) >= MOST_TEMPLATES:
                return None
            self._templates[key] = Template(task)
        template = self._templates[key]
        fits = template.tests and known in ([], template.tests)
        batch = template.run(task, finished) if fits else None
        self._misses[key] = 0 if batch else self._misses[key] + (1 if fits else MISSES_A_TEMPLATE)
        if not batch and (not fits or self._misses[key] % MISSES_A_TEMPLATE == 0):
            self._templates.pop(key).close()
        return batch

    def close(self) -> None:
        while self._templates:
            self._templates.popitem()[1].close()


def _suits_one(task: Task) -> bool:
    is_usual = not (task.driver or task.replay or task.patient or task.sandboxes.parts)
    return is_usual and task.is_proven and may_be_watched(task)


def _key_of(task: Task) -> bytes:
    """All of a task that is not in an `Order`."""
    sources, request = task.sources, request_for(task, task.sandboxes.assignment.folder)
    names = [task.sandboxes.staged, sources.texts, sources.trees, sources.imported]
    how = task.habits, task.prelude, task.counts_prelude, task.least_sleep, task.extra
    return to_json((request, task.criterion, repr(how), list(map(sorted, names))))


templates = Templates()
