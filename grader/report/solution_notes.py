"""What an instructor is told of the reference solution's check, and of a class that fails alike."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from grader.report.mistakes import mistakes
from grader.report.summary import Summary
from grader.results import SolutionCheck, SubmissionResult
from grader.text.wording import listed, one_line, shorten

NEARLY_ALL, FEWEST_STUDENTS = 0.9, 4
COST_OF_SHARING = (
    "The machine stays protected, but a determined student could read that suite and forge its "
    'result. To rule that out, change that line, and set isolation = "split" to keep it so.'
)


def shared_note(solution: SolutionCheck) -> list[str]:
    """A headline, each reason, and the cost."""
    criteria = listed(map(repr, solution.shared), limit=len(solution.shared))
    headline = (
        f"The tests of {criteria} run in shared isolation, beside the student's code, since the "
        "reference solution passes them only there."
    )
    return [headline, *solution.shared.values(), COST_OF_SHARING]


def solution_warnings(solution: SolutionCheck, summaries: Sequence[Summary] = ()) -> Iterator[str]:
    if solution.shared:
        yield " ".join(shared_note(solution))
    errors = {line for student in summaries for line in student.error.splitlines()}
    yield from (fault for fault in solution.faults if fault not in errors)  # each is said once
    yield from solution.warnings


def common_failures(
    solution: SolutionCheck, summaries: Sequence[Summary], load: Callable[[str], SubmissionResult]
) -> Iterator[str]:
    """Where nearly everyone fails in one way, the assignment is the likelier culprit."""
    graded = [one for one in summaries if one.status == "graded" and not one.work_of]
    counts = Counter(key for student in graded for key in student.mistakes)
    for key, count in counts.items():
        if count < max(FEWEST_STUDENTS, NEARLY_ALL * len(graded)):
            continue
        example = load(next(student.id for student in graded if key in student.mistakes))
        mistake = next((one for one in mistakes(example) if one.key == key), None)
        if mistake is None or (solution.present and mistake.problem.cause == "wrong_answer"):
            continue
        advice = (
            "Check that solution/ holds nothing that students lack."
            if solution.present
            else "Check the assignment. With a solution/, the grader would do that for you."
        )
        if mistake.problem.cause == "files":
            advice = "Check the names under `files` in assignment.toml."
        message = shorten(one_line(mistake.problem.message), 200)
        yield (
            f'{count:,} of {len(graded):,} students fail "{mistake.title}" in the same way, such '
            f'as: "{message}" {advice}'
        )
