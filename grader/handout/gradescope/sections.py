"""A result as Gradescope's sections: does it compile, do the names comply, then the rubric."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from grader.handout.gradescope.format import (
    GradescopeResults,
    Section,
    Visibility,
    not_graded,
    without_score,
)
from grader.handout.gradescope.writing import TextOutput
from grader.report.extra_credit import OPTIONAL, extra_earned, in_points, set_apart
from grader.report.failures import ProblemGroup, earns_nothing, failures, status_word, tally
from grader.report.terminal.problems import print_findings
from grader.results import (
    CriterionResult,
    GateResult,
    Points,
    Problem,
    SubmissionResult,
    TestResult,
    total,
)
from grader.text.numbers import out_of, points
from grader.text.wording import one_line

COMPILING = ("files", "compiles", "imports")  # the other gates are about names
NO_WORK = "No work was found in this submission. Upload your files again."
ONE_FOR_THE_PAIR = (
    "A pair hands in once on Gradescope: one of you uploads the code and adds the other as a "
    "group member."
)
WHEN: dict[Visibility, str] = {
    "after_due_date": "after the due date",
    "after_published": "once grades are published",
}


def results_of(
    result: SubmissionResult, manual: Collection[str], members: int
) -> GradescopeResults:
    """`manual` holds the ids of the criteria that are left to Gradescope's rubric."""
    if result.status == "grader_error":
        return not_graded()
    if result.status == "missing":
        message = f"No code was found. {ONE_FOR_THE_PAIR}" if result.awaits_partner else NO_WORK
        return without_score("missing", "Nothing to grade", message)
    automatic = [one for one in set_apart(result).criteria if one.id not in manual]
    sections = [
        *_gate_sections(result),
        *(_criterion_section(one, result) for one in automatic),
        *(section for one in automatic for section in _later_sections(one, result)),
    ]
    for number, section in enumerate(sections, 1):
        section.number = str(number)
    return GradescopeResults(
        score=result.score or 0,
        output=_summary(result, total(map(_maximum, automatic)), members),
        tests=sections,
        extra_data={"status": "graded"},
    )


def _maximum(criterion: CriterionResult) -> Points:
    """The sections' maximums add up to the assignment's Autograder Points."""
    return 0 if criterion.extra_credit else criterion.max_score


def _summary(result: SubmissionResult, out_of_points: float, members: int) -> str:
    # Gradescope withholds its own total while any section is waiting to be shown.
    output = TextOutput()
    output.say(f"Score: {out_of(result.score or 0, out_of_points)}")
    if earned := extra_earned(result):
        output.say(earned)
    if by_hand := total([result.max_score, -out_of_points]):
        output.say(f"Your instructor marks the other {points(by_hand)} of the points.")
    if earns_nothing(result):
        output.say("Nothing earns points until the code compiles and the names comply.")
    if result.declaration and len(result.declaration.people) > members:
        output.say(f"Your {result.declaration.file} names a partner. {ONE_FOR_THE_PAIR}")
    for note in result.notes:
        output.say(note, label="Note: ")
    return output.text


def _gate_sections(result: SubmissionResult) -> Iterator[Section]:
    compiling = [gate for gate in result.gates if gate.id in COMPILING]
    yield _gate_section("Does it compile?", compiling, result.sources)
    if naming := [gate for gate in result.gates if gate.id not in COMPILING]:
        yield _gate_section("Do the names comply?", naming, result.sources)


def _gate_section(name: str, gates: list[GateResult], sources: dict[str, str]) -> Section:
    output = TextOutput()
    for gate in gates:
        output.say(f"{gate.title}: {status_word(gate).lower()}")
    output.failures([failure for gate in gates for failure in failures(gate)], sources)
    statuses = {gate.status for gate in gates}
    return Section(
        name=name,
        status="failed" if "failed" in statuses else "passed" if statuses == {"passed"} else None,
        output=output.text,
        visibility="visible",
    )


def _criterion_section(criterion: CriterionResult, result: SubmissionResult) -> Section:
    output = TextOutput()
    output.say(": ".join(filter(None, [status_word(criterion), tally(criterion)])))
    if criterion.extra_credit and criterion.status != "passed":
        output.say(f"{OPTIONAL} It is worth {in_points(criterion.max_score)}.")
    for evidence in criterion.recursion:
        if evidence.recursive:
            output.say(evidence.summary)
    if criterion.shared_isolation:
        output.say("These tests ran in the same process as your code (shared isolation).")
    print_findings(output, criterion.findings, result.sources)
    found = failures(shown_now(criterion))
    if criterion.findings:
        found = [failure for failure in found if failure.problem.cause != "style"]
    output.failures(found, result.sources)
    _list_lost_points(output, criterion)
    section = Section(name=one_line(criterion.title), output=output.text, visibility="visible")
    if criterion.extra_credit:
        section.name += " (extra credit)"
        if not criterion.score:  # Gradescope would show 0 of 0 as passed
            return section
    is_good = criterion.status == "passed" or criterion.extra_credit
    section.status = "passed" if is_good else "failed"
    section.score, section.max_score = criterion.score, _maximum(criterion)
    return section


def _list_lost_points(output: TextOutput, criterion: CriterionResult) -> None:
    if lost := [test for test in criterion.tests if test.max_score and test.status != "passed"]:
        output.line()
        output.say("Still to earn" if criterion.extra_credit else "Where points were lost")
    for test in lost:
        output.say(f"{out_of(test.score or 0, test.max_score or 0)}  {test.name}", indent=2)


def _later_sections(criterion: CriterionResult, result: SubmissionResult) -> Iterator[Section]:
    for when in WHEN:
        if found := shown_later(criterion, when):
            output = TextOutput()
            output.failures(found, result.sources)
            name = f"{one_line(criterion.title)}: hidden tests"
            section = Section(name=name, output=output.text, visibility=when)
            yield section if criterion.extra_credit else replace(section, status="failed")


def shown_now(criterion: CriterionResult) -> CriterionResult:
    return replace(criterion, tests=list(map(_without_details, criterion.tests)))


def shown_later(criterion: CriterionResult, when: Visibility) -> list[ProblemGroup]:
    details = [(test, _deferred(test)) for test in criterion.tests]
    return [ProblemGroup(one[1], [test.name]) for test, one in details if one and one[0] == when]


def _without_details(test: TestResult) -> TestResult:
    if (deferred := _deferred(test)) is None:
        return test
    message = f"Your code failed a hidden test. The details are shown {WHEN[deferred[0]]}."
    return replace(test, problem=Problem(cause="hidden", message=message))


def _deferred(test: TestResult) -> tuple[Visibility, Problem] | None:
    if not test.hidden or test.problem is None:
        return None
    if test.problem.cause != "hidden":  # its author reveals it
        return "after_published", test.problem
    if test.visibility and test.staff_problem:
        # What the code printed could hold the input of a test that is never to be shown.
        return test.visibility, replace(test.staff_problem, output="")
    return None
