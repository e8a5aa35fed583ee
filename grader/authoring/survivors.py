"""Judge the solution's mutants, and list those that no test notices."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.assignment import Assignment
from grader.assignment.cases import CasesCriterion
from grader.assignment.criteria import BaseCriterion, SuiteCriterion
from grader.authoring.mutants import EXEMPT, Mutant, mutants_of, mutants_of_notebook
from grader.authoring.remarks import Remark
from grader.authoring.verifier import Verifier
from grader.judge.criteria import kind_of
from grader.source.notebooks.files import notebooks_in
from grader.text.decoding import decode
from grader.text.files import Files
from grader.text.notebook_names import python_name
from grader.text.wording import counted

# A mutant gets this many times the processor time in which the solution passed.
SLOWDOWN = 4
FIRST_SECONDS = 0.125
ADVICE = (
    "Each is a hole in the suites, unless it behaves just as the solution does.\n"
    f"Add a test that it fails, or end its line with `{EXEMPT}`."
)


def check_mutants(verifier: Verifier, solution: Files) -> Iterator[Remark]:
    mutants = list(_mutants(verifier.assignment, solution))
    criteria = [c for c in verifier.assignment.settings.criteria if kind_of(c).catches_mutants]
    if not mutants or not criteria:
        yield Remark("note", "There is no code to mutate, or no test to try mutants on.")
        return
    quick = _with_short_limits(
        verifier, criteria, SLOWDOWN * _seconds_needed(verifier, criteria, solution)
    )
    results = quick.judge([solution | one.files for one in mutants])
    judged = list(zip(mutants, results, strict=True))
    errors = [f"\n{one.diff}\n{result.error}" for one, result in judged if result.error]
    survivors = [f"\n{one.diff}" for one, result in judged if result.is_faultless]
    total = counted(len(mutants), "mutant")
    if errors:
        headline = f"A grader error, and so no score, for {len(errors)} of {total}:"
        yield Remark("fault", headline, errors)
    if survivors:
        yield Remark("note", f"{len(survivors)} of {total} survived.", [ADVICE, *survivors])
    else:
        yield Remark("ok", f"None of {total} survived.")


def _mutants(assignment: Assignment, solution: Files) -> Iterator[Mutant]:
    provided = assignment.provided_files()
    testers = [file for c in assignment.settings.criteria for file in kind_of(c).student_tests(c)]
    for name, data in solution.items():
        if name.endswith(".py") and name not in provided and name not in testers:
            is_script = name in assignment.settings.gates.scripts
            yield from mutants_of(name, decode(data).text, is_script=is_script)
    for name, notebook in notebooks_in(solution).items():
        if (file := python_name(name)) in assignment.settings.all_files and file not in testers:
            is_script = file in assignment.settings.gates.scripts
            yield from mutants_of_notebook(name, notebook, is_script=is_script)


def _seconds_needed(
    verifier: Verifier, criteria: Sequence[BaseCriterion], solution: Files
) -> float:
    """A limit on a test that is enough for the solution, and not much more."""
    timeouts = [one.timeout for one in criteria if isinstance(one, SuiteCriterion | CasesCriterion)]
    longest = max([*timeouts, verifier.assignment.settings.limits.import_seconds])
    seconds = FIRST_SECONDS
    while SLOWDOWN * seconds < longest:
        if _with_short_limits(verifier, criteria, seconds).judge([solution])[0].is_faultless:
            break
        seconds *= SLOWDOWN
    return seconds


def _with_short_limits(
    verifier: Verifier, criteria: Sequence[BaseCriterion], seconds: float
) -> Verifier:
    """Judging that ends at the first failure, and gives a loop little time."""

    def shortened(criterion: BaseCriterion) -> BaseCriterion:
        if not isinstance(criterion, SuiteCriterion | CasesCriterion):
            return criterion
        timeout = min(criterion.timeout, seconds)
        return replace(criterion, required=True, all_or_nothing=True, timeout=timeout)

    limits = verifier.assignment.settings.limits
    return verifier.with_settings(
        criteria=tuple(map(shortened, criteria)),
        limits=replace(limits, import_seconds=min(limits.import_seconds, seconds)),
    )
