"""From judged results to final ones: whatever depends on more than the one submission.

The judge's stored record is never changed, so every run works these steps out afresh. A step
plans from the class's summaries, and its changes are applied to one whole result at a time.
"""

from collections.abc import Sequence

from grader.final.pairs import pair_changes
from grader.report.summary import Summary
from grader.results import Run
from grader.store import Store


def finalise(store: Store, run: Run, judged: Sequence[Summary]) -> list[Summary]:
    """Store the final results and their pages, and return their summaries."""
    from grader.report.student_page import render_student

    steps = [pair_changes(judged, store.result)]  # in the order in which they apply
    summaries = []
    for summary in judged:
        changes = [step[summary.id] for step in steps if summary.id in step]
        if changes or store.is_amended(summary.id):
            result = store.result(summary.id)
            for change in changes:
                result = change(result)
            summary = store.save_final(result, render_student(run, result), amended=bool(changes))
        summaries.append(summary)
    return summaries
