"""What to tell a student about a result, in whatever medium: one message a cause."""

from collections.abc import Hashable, Iterable
from typing import Literal, NamedTuple

from grader.results import (
    CriterionResult,
    Declaration,
    Frame,
    GateResult,
    Points,
    Problem,
    Status,
    SubmissionResult,
    TestResult,
    total,
)
from grader.text.notebook_names import is_cell
from grader.text.numbers import points
from grader.text.wording import counted, listed, one_line, plural

ShownStatus = Status | Literal["marked"]

_HEADINGS = {
    "files": "A problem with your files",
    "syntax": "Python cannot read this code",
    "missing_name": "A name is missing",
    "signature": "Not defined as asked",
    "forbidden": "Not allowed in this assignment",
    "style": "Style",
    "wrong_answer": "Wrong answer",
    "exception": "Your code raised an error",
    "not_recursive": "Recursion is required",
    "comparison": "The values cannot be compared",
    "skipped": "The test was skipped",
    "documentation": "Documentation",
    "design": "Design",
    "weak_tests": "A gap in your tests",
    "timeout": "Out of time",
    "endless_recursion": "Endless recursion",
    "memory": "Out of memory",
    "output": "Too much output",
    "disk": "Too much written to disk",
    "exit": "Your code ended the program",
    "crash": "Python crashed",
    "input": "Waiting for input",
    "channel": "Contact with your code was lost",
    "hidden": "Hidden test",
}
_STATUS_WORDS = {
    "passed": "Passed",
    "failed": "Not passed",
    "skipped": "Not run",
    "error": "Not graded",
    "unmarked": "Still to be marked",
}
CHANGE_WORDS = {
    "deduction": "Deduction",
    "addition": "Points added",
    "comment": "Comment",
    "mark": "Mark",
    "extension": "Extension",
    "override": "Score set by your instructor",
    "late": "Late",
}
_EXTRA_WORDS = {"Passed": "earned", "Partly passed": "partly earned", "Not passed": "not earned"}
_BRIEF = 160  # characters
_UNEXPLAINED = Problem(cause="wrong_answer", message="This test did not pass.")


class ProblemGroup(NamedTuple):
    """One cause, with all the tests that it failed."""

    problem: Problem  # as the first of the tests met it
    tests: list[str]  # their names; none where the problem belongs to no test
    others: list[tuple[str, Problem]] = []  # the later tests that saw something else


def failures(part: CriterionResult | GateResult) -> list[ProblemGroup]:
    """The distinct problems of a gate or criterion, in the order in which they arose."""
    if part.status == "error":
        return []  # the grader's fault, so there is nothing for the student to fix
    found = {_evidence(problem): ProblemGroup(problem, [], []) for problem in part.problems}
    for test in part.tests if isinstance(part, CriterionResult) else ():
        if test.status == "failed":
            problem = test.problem or _UNEXPLAINED
            told = _evidence(problem)
            key = told if told in found else _identity(problem)
            group = found.setdefault(key, ProblemGroup(problem, [], []))
            if problem.mistake or told == _evidence(group.problem):
                group.tests.append(test.name)
            else:
                group.others.append((test.name, problem))
    return list(found.values())


def _identity(problem: Problem) -> Hashable:
    """Equal for failures that most likely have one cause, whatever input led to them."""
    if place := _lines_at_fault(problem):
        return place
    if problem.cause == "wrong_answer":
        return problem.cause, *problem.frames[-1:]  # the function, where that is known
    return problem.cause if problem.cause == "timeout" else _evidence(problem)


def _lines_at_fault(problem: Problem) -> Hashable:
    """None where they are not known."""
    if problem.cycle:  # it is the same cycle wherever it was entered
        return frozenset(frame.function for frame in problem.cycle)
    if problem.frames and problem.frames[0].last_line:  # a loop
        return problem.frames[0]
    is_at_fault = problem.mistake or problem.cause in ("exception", "exit", "input")
    return (problem.mistake, problem.frames[-1]) if problem.frames and is_at_fault else None


def _evidence(problem: Problem) -> Hashable:
    told = (problem.cause, problem.message, problem.hint, problem.expected, problem.actual)
    if problem.cause == "wrong_answer":
        shown = (*problem.pictures, *problem.dialogue)
        return (*told, *problem.frames[-1:], problem.call, problem.check, *shown)
    return (*told, _lines_at_fault(problem) or tuple(problem.frames[-1:]))


class Cause(NamedTuple):
    part: CriterionResult | GateResult
    group: ProblemGroup
    told_under: str  # the title of an earlier part that failed on the same lines


def causes(result: SubmissionResult) -> list[Cause]:
    """Every group of failures, in the order of the rubric."""
    parts: list[GateResult | CriterionResult] = [*result.gates, *result.criteria]
    found = []
    first: dict[Hashable, CriterionResult | GateResult] = {}
    for part in (part for part in parts if part.status == "failed"):
        groups = failures(part)
        if not groups and isinstance(part, CriterionResult) and part.findings:
            groups = [ProblemGroup(Problem(cause="style", message=""), [])]
        for group in groups:
            problem = group.problem
            is_of_a_file = problem.cause in ("files", "syntax", "forbidden")
            key = problem.message if is_of_a_file else _lines_at_fault(problem)
            earlier = first.setdefault(key or object(), part)
            found.append(Cause(part, group, "" if earlier is part else earlier.title))
    return found


def heading(problem: Problem) -> str:
    if problem.mistake:
        return "Not written yet" if problem.mistake == "not_written" else "A mistake in your code"
    return _HEADINGS.get(problem.cause, "A problem")


def in_brief(problem: Problem) -> str:
    """One line, for a failure that is not shown in full."""
    if not problem.call or problem.expected is None or problem.actual is None:
        text = problem.message
    elif problem.is_after_call:
        text = f"After {problem.call}, the test found {problem.actual}, not {problem.expected}."
    else:
        text = f"{problem.call} gave {problem.actual}, not {problem.expected}."
    return one_line(text if len(text) <= _BRIEF else f"{text[:_BRIEF]}...")


def shown_status(criterion: CriterionResult) -> ShownStatus:
    """A person's mark short of full is no failure, though it is stored as one."""
    return "marked" if criterion.marked and criterion.status == "failed" else criterion.status


def status_word(part: CriterionResult | GateResult | TestResult) -> str:
    word = _status_word(part)
    if isinstance(part, GateResult) or not part.extra_credit:
        return word
    return f"Extra credit, {_EXTRA_WORDS.get(word, word.lower())}"


def _status_word(part: CriterionResult | GateResult | TestResult) -> str:
    if isinstance(part, CriterionResult) and shown_status(part) == "marked":
        return "Marked"
    if isinstance(part, CriterionResult) and part.status == "failed" and part.score > 0:
        return "Partly passed"
    return _STATUS_WORDS[part.status]


def has_faults(criterion: CriterionResult) -> bool:
    """A mark short of full, given by a person, leaves nothing to show but its reason."""
    evidence = criterion.problems or criterion.tests or criterion.findings
    return criterion.status == "failed" and bool(evidence)


def never_ran(criterion: CriterionResult) -> list[str]:
    return [test.name for test in criterion.tests if test.status == "skipped"]


def tally(criterion: CriterionResult) -> str:
    """A few words for the rubric on how a criterion went."""
    if criterion.status in ("skipped", "error"):
        return criterion.reason if criterion.status == "skipped" else ""
    if criterion.status == "unmarked" or (criterion.reason and not criterion.tests):
        return criterion.reason
    if criterion.untested and criterion.reason:
        return criterion.reason
    if criterion.findings:
        return f"{counted(len(criterion.findings), 'style fault')} to fix"
    if not criterion.tests:
        return ""
    passed = sum(test.status == "passed" for test in criterion.tests)
    if passed == len(criterion.tests):
        return counted(passed, "test")
    if len(criterion.tests) == 1:
        return ""
    unrun = len(never_ran(criterion))
    told = f"{passed:,} of {counted(len(criterion.tests), 'test')} passed"
    return f"{told}, {unrun:,} not run" if unrun else told


def tested_out_of(criterion: CriterionResult) -> Points:
    return total([criterion.max_score, -criterion.untested])


def untested(criteria: Iterable[CriterionResult]) -> str:
    """What a self-test says of the points that it could not try."""
    more = total(criterion.untested for criterion in criteria if not criterion.extra_credit)
    verb = "is" if more == 1 else "are"
    return f"{points(more)} more {plural('point', more)} {verb} not tested here." if more else ""


def still_to_mark(result: SubmissionResult) -> str:
    noun = plural("point", result.unmarked)
    has_extra = any(one.extra_credit and one.status == "unmarked" for one in result.criteria)
    end = ", counting extra credit." if has_extra else "."
    return f"{points(result.unmarked)} {noun} still to be marked{end}" if result.unmarked else ""


def without_code(declared: Declaration) -> str:
    """For a student who handed in only a pair's file."""
    people = listed(person.name or person.login for person in declared.people)
    named = declared.fault or f"Your {declared.file} names {people or 'nobody'}."
    return (
        f"No code was found. {named} You take your partner's score when they hand in the code, "
        f"and each {declared.file} gives both your names and logins."
    )


def fails_a_gate(result: SubmissionResult) -> bool:
    return any(gate.status == "failed" for gate in result.gates)


def earns_nothing(result: SubmissionResult) -> bool:
    """Whether a gate has cost every criterion."""
    return any(gate.status == "failed" and gate.scope == "assignment" for gate in result.gates)


def place(frame: Frame) -> str:
    """`file:line`, which editors and terminals turn into a link."""
    joint = ", line " if is_cell(frame.file) else ":"
    where = f"{frame.file}{joint}{frame.line}" if frame.line > 0 else frame.file
    return one_line(f"{where}, in {frame.function}" if frame.function else where)


def cycle_names(cycle: list[Frame]) -> list[str]:
    """The functions of a cycle, with the first again at the end."""
    return [frame.function or frame.file for frame in (*cycle, *cycle[:1])]
