"""What `run_autograder` starts: grade one submission. What is printed here is for staff only."""

import json
import sys
from pathlib import Path

import msgspec

from grader.assignment import Assignment, with_isolation
from grader.errors import GraderError, InputError
from grader.grading.unstored import judge_unstored
from grader.grading.workers.messages import Setup
from grader.handout.gradescope.format import SOLUTION_CHECK
from grader.handout.gradescope.limits import fitted
from grader.handout.gradescope.sections import results_of
from grader.handout.gradescope.writing import TextOutput
from grader.judge.criteria import marked_by_hand
from grader.loading import load_assignment
from grader.report.failures import ProblemGroup
from grader.results import SolutionCheck, SubmissionResult
from grader.sandbox.machine import Machine, probe
from grader.submission import Entry
from grader.text.files import write_whole
from grader.text.json import to_json
from grader.text.wording import printable

UNCONFINED = "--unconfined"


def grade_submission(root: Path, *, unconfined: bool) -> None:
    assignment = fitted(load_assignment(root / "source" / "assignment"))
    machine = probe()
    print(f"Confinement: {', '.join(machine.layers) or 'none'}", flush=True)
    if machine.missing and not unconfined:
        raise GraderError(
            f"Student code was not run, since here it could {', and '.join(machine.missing)}. "
            f"To accept that risk, build the autograder with {UNCONFINED}."
        )
    result = judge_submission(root, assignment, machine)
    manual = [one.id for one in marked_by_hand(assignment.settings)]
    results = results_of(result, manual, group_size(root))
    write_whole(root / "results" / "results.json", to_json(results))
    print(staff_notes(result))


def judge_submission(root: Path, assignment: Assignment, machine: Machine) -> SubmissionResult:
    """The zip has the choice of isolation. The solution is asked again, about this machine."""
    carried = root / "source" / SOLUTION_CHECK
    solution = SolutionCheck()
    if carried.is_file():
        solution = msgspec.json.decode(carried.read_bytes(), type=SolutionCheck)
    setup = Setup(
        assignment=with_isolation(assignment, solution),
        machine=machine,
        private=[root],
        second_opinions=True,
    )
    (result,) = judge_unstored([Entry("submission", root / "submission")], setup)
    return result


def group_size(root: Path) -> int:
    try:
        return len(json.loads((root / "submission_metadata.json").read_bytes())["users"])
    except (OSError, ValueError, KeyError, TypeError):
        return 1


def staff_notes(result: SubmissionResult) -> str:
    output = TextOutput()
    for note in filter(None, [result.error, *result.attention]):
        output.say(note)
    for criterion in result.criteria:
        withheld = [
            ProblemGroup(t.staff_problem, [t.id]) for t in criterion.tests if t.staff_problem
        ]
        output.failures(withheld, result.sources)
    return output.text


if __name__ == "__main__":
    try:
        grade_submission(Path(sys.argv[1]), unconfined=UNCONFINED in sys.argv[2:])
    except (GraderError, InputError, OSError) as error:
        sys.exit(printable(str(error)))
