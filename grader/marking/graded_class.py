"""A graded class as its folder holds it, with any one student's result worked out at once."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from grader.errors import InputError
from grader.grading.final import advanced, planned_result, stored_history
from grader.grading.reporting import last_graded, require_graded
from grader.grading.store import Store
from grader.report.summary import Summary
from grader.results import SubmissionResult
from grader.review.credit import Credit, credits_for
from grader.review.decisions import Decision
from grader.review.history import History
from grader.review.plans import has_timing, plans_for
from grader.text.wording import natural_order


class Reviewed(NamedTuple):
    result: SubmissionResult
    history: History  # which knows of the decisions that no report has seen yet


class GradedClass:
    def __init__(self, folder: Path) -> None:
        self.store = Store(folder)
        require_graded(self.store)
        self.grading, self.judged = last_graded(self.store)
        summaries = {entry: one.summary for entry, one in self.judged.items()}
        credits = credits_for(self.grading.students, summaries)
        self.credits = {credit.student.id: credit for credit in credits}
        names = {id: one.student.identity.name or id for id, one in self.credits.items()}
        self.by_name = sorted(names, key=lambda id: natural_order(names[id]))
        self._by_holder: dict[str, list[Credit]] = defaultdict(list)
        for credit in credits:
            self._by_holder[credit.holder.id].append(credit)
        self.history = advanced(stored_history(self.store), self.store, credits, self.judged, [])
        self._is_timed = any(map(has_timing, self.grading.students))
        # As of the last report, until `reviewed` knows better.
        self.needing = {student for student in self.credits if self._needs_a_person(student)}

    def work_of(self, student: str) -> Summary | None:
        """As it was judged; None if there is none."""
        entry = self.credits[student].holder.entry
        return self.judged[entry].summary if entry else None

    def require_same_work(self, student: str, fingerprint: str) -> None:
        """As it is on disk, which a run may have replaced while the marker was typing."""
        entry = self.credits[student].holder.entry if student in self.credits else None
        now = self.store.judged_header(entry) if entry else None
        if (now.fingerprint if now else "") != fingerprint:
            raise InputError(
                "New work from this student has been graded, so nothing was saved. "
                "Look at it as it is now, and try again."
            )

    def sharers(self, student: str) -> list[str]:
        """Everyone who is credited with this student's work, they included."""
        return [one.student.id for one in self._by_holder[self.credits[student].holder.id]]

    def reviewed(self, student: str, decisions: Sequence[Decision]) -> Reviewed:
        """`decisions` are those of the student and their partners."""
        credits = self._by_holder[self.credits[student].holder.id]
        history = advanced(self.history, self.store, credits, self.judged, decisions)
        plans = plans_for(credits, decisions, history, self.grading.rules.deadline, self._is_timed)
        plan = next(one for one in plans if one.credit.student.id == student)
        result = planned_result(self.store, self.grading.run, plan)
        if result.attention or result.status == "grader_error":
            self.needing.add(student)
        else:
            self.needing.discard(student)
        return Reviewed(result, history)

    def _needs_a_person(self, student: str) -> bool:
        final = self.store.final(student)
        summary = final.summary if final else self.work_of(student)
        return bool(summary and (summary.attention or summary.status == "grader_error"))
