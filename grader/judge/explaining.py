"""Point a result's problems at their causes in the student's source."""

import ast
from collections.abc import Iterator

from grader.results import Frame, Problem, SubmissionResult
from grader.source.mistakes.mending import Suspect
from grader.source.student_code import Sources

IN_A_LOOP = ("timeout", "output", "memory", "disk")
MOST_LOOPS = 2


def explain(problem: Problem, suspect: Suspect) -> None:
    """Lead with the mistake, and keep what the test saw as its symptom."""
    problem.symptom, problem.mistake = _symptom(problem), suspect.kind
    problem.message, problem.hint = suspect.message, suspect.hint
    problem.frames, problem.cycle, problem.repeats = [suspect.place], [], 0
    if problem.expected is None and problem.actual is not None:  # only the latest value seen
        problem.actual, problem.call = None, ""


def point_at_causes(result: SubmissionResult, sources: Sources) -> None:
    problems = list(_problems_in(result))
    explained = {one.symptom: one for one in problems if one.symptom}
    for problem in problems:
        if problem.mistake:
            continue
        if problem.cause == "exception" and (same := explained.get(_symptom(problem))):
            explain(problem, Suspect(same.mistake, same.frames[0], same.message, same.hint, ()))
        elif problem.cause in IN_A_LOOP and problem.frames:
            _point_at_loops(problem, sources)


def _symptom(problem: Problem) -> str:
    if problem.cause != "exception" or not problem.frames:
        return problem.message
    place = problem.frames[-1]
    return f"{problem.message.rstrip('.')} ({place.file}, line {place.line})."


def _problems_in(result: SubmissionResult) -> Iterator[Problem]:
    for gate in result.gates:
        yield from gate.problems
    for criterion in result.criteria:
        yield from criterion.problems
        for test in criterion.tests:
            yield from filter(None, [test.problem, test.staff_problem])


def _point_at_loops(problem: Problem, sources: Sources) -> None:
    """Where the code was stopped is chance. The loops that it was in are not."""
    loops = {
        Frame(frame.file, node.lineno, frame.function, last_line=node.end_lineno or 0): None
        for frame in problem.frames
        if frame.file in sources.trees
        for node in sources.nodes(frame.file)
        if isinstance(node, ast.While) and node.lineno <= frame.line <= (node.end_lineno or 0)
    }
    problem.frames = list(loops)[:MOST_LOOPS] or problem.frames[-1:]
    if loops:
        problem.message += f" It was in {'these loops' if len(loops) > 1 else 'this loop'}."
