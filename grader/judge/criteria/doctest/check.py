"""Type each example into the student's module, and compare the result here in the judge."""

import ast
import doctest
import functools
import io
import sys

from msgspec.structs import replace

from grader.assignment import module_name
from grader.bridge.trusted import endings
from grader.bridge.trusted.connection import Bridge
from grader.bridge.trusted.console import Discard
from grader.judge.case import Case
from grader.judge.criteria.dialogues import shortened
from grader.judge.criteria.doctest import DoctestCriterion, ok, otter, sessions, sessions_in
from grader.judge.criteria.doctest.comparisons import unasked_comparisons
from grader.judge.criteria.doctest.definitions import definition_of, last_binding, prints_its_result
from grader.judge.criteria.doctest.order import differ_only_in_order, differ_only_in_type
from grader.judge.criteria.doctest.reading import converted
from grader.judge.criteria.doctest.sessions import Example, Session, as_typed
from grader.judge.criteria.suite.check import check_suite
from grader.judge.criteria.suite.task import Task
from grader.judge.runner.assertions import around_difference
from grader.judge.runner.blame import missing_name
from grader.judge.runner.outcomes import Collected, Listener, Outcome
from grader.judge.runner.refusals import refusal_behind
from grader.probes.parts import parts_of_cells
from grader.probes.sessions import run_until
from grader.probes.stepping import Given
from grader.results import CriterionResult, Frame, Passage, Problem
from grader.source.facts import parse
from grader.testing.scripts import standard_streams

WRONG = "The last example below gave a different result from the one expected."
NO_RESULT = (
    "A function gives None when it reaches no return statement, or returns the result of a call "
    "such as sort() or append()."
)
OTHER_TYPE = (
    "The items are right, but the example shows a plain dictionary. Use dict(...) on yours."
)
TYPE_FOR_STAFF = "An example of {} failed only as the result is another kind of dictionary."
NO_ERROR = "The last example below should have raised an error."
OTHER_ERROR = "The last example below raised a different error from the one expected."
OTHER_ORDER = "The items are the same, and only their order differs. An example compares the text."
ORDER_FOR_STAFF = (
    "An example of {} failed only on the order of a set or a dictionary. If that does not matter, "
    "have the example sort it."
)
PRINTS_FOR_STAFF = (
    "{} prints what the solution returns. An example that only shows the result cannot tell, "
    "and so passes."
)
SHOWS_NOTHING = "The last example below should have shown nothing."
NOT_TRUE = "The last check below did not hold."
UNANSWERED = "{} still holds `...` where your answer belongs."
ONLY_BLANKS = "The only difference is in blanks at the end of a line."
GIVEN_MODULE = "_given_notebook"
OF_QUESTION = "It belongs to {}."


def check_doctest(criterion: DoctestCriterion, case: Case) -> CriterionResult:
    driver = functools.partial(_run_sessions, criterion, case.public_only)
    places = filter(None, criterion.places)
    found = [one for place in places for one in sessions_in(place, criterion, case.assignment)]
    result = check_suite(criterion.as_suite(), case, driver)
    questions = {one.name: one.question for one in found if criterion.format == "otter"}
    for test in result.tests:
        if test.hidden and test.problem and (name := questions.get(test.id.partition("::")[2])):
            test.problem.hint = f"{OF_QUESTION.format(name)} {test.problem.hint}".strip()
    result.shared_isolation = any(one.is_function for test in found for one in test.cases)
    return result


def _run_sessions(
    criterion: DoctestCriterion, public_only: bool, task: Task, listener: Listener, bridge: Bridge
) -> None:
    (place,) = task.suites
    found = sessions_in(place, criterion, task.sandboxes.assignment)
    stops: dict[str, int] = {}
    given = _given_notebook(criterion, task)
    tree = parse(given[0]) if given else task.sources.trees.get(criterion.file)
    if (criterion.format == "otter" or criterion.after_cells) and tree:
        stops = otter.stops_in(tree, [one.question for one in found])
        found = sorted(found, key=lambda one: stops[one.question])
    if public_only and not any(one.weight for one in found if not one.hidden):
        found = [replace(one, weight=None) for one in found]  # the hidden ones have all the points
    tests = [
        Collected(
            suite=place,
            name=one.name,
            title=one.title or one.name,
            weight=one.weight,
            hidden=one.hidden,
        )
        for one in found
    ]
    doubts = unasked_comparisons(task.sources, task.sandboxes.assignment.folder, criterion.examples)
    for position in listener.collected(tests):
        listener.begin(position)
        session = found[position]
        run = SessionRun(session, criterion, task, bridge, stops.get(session.question), given)
        problem = run.first_problem()
        if doubts and not problem and any(one.compares for one in session.examples):
            run.attention += doubts
            doubts = []
        raised = [error for error, _ in bridge.activity.raised.values()]
        refused = next(filter(None, map(refusal_behind, raised)), "")
        outcome = Outcome(
            status="failed" if problem else "passed",
            problem=problem,
            refused=refused,
            attention=run.attention,
        )
        if not listener.finish(position, outcome):
            break


def _given_notebook(criterion: DoctestCriterion, task: Task) -> Given | None:
    if not (place := criterion.notebook):
        return None
    text, first_lines, _ = converted((task.sandboxes.assignment.folder / place).read_bytes(), place)
    return text, parts_of_cells(place, parse(text), first_lines).ranges


class SessionRun:
    def __init__(
        self,
        session: Session,
        criterion: DoctestCriterion,
        task: Task,
        bridge: Bridge,
        stop: int | None,
        given: Given | None,
    ) -> None:
        """`stop` is how many of a notebook's statements are run before it."""
        self._criterion, self._task, self._stop = criterion, task, stop
        self._is_ok = criterion.format == "ok"
        self._session, self._bridge, self._file = session, bridge, criterion.file
        self._module = module_name(criterion.file)
        self._given, self._scope = given, GIVEN_MODULE if given else self._module
        self._tree = task.sources.trees.get(criterion.file)
        self._flags = sum({doctest.OPTIONFLAGS_BY_NAME[name] for name in criterion.options})
        self._solution = task.sandboxes.assignment.folder / "solution" / criterion.file
        self._shown: list[Passage] = []
        self.attention: list[str] = []

    def first_problem(self) -> Problem | None:
        bridge, allowance = self._bridge, self._bridge.sandbox.allowance
        if self._stop is not None and (problem := self._run_notebook(self._stop)):
            return problem
        imports_it = self._is_ok and not self._criterion.after_cells  # in its examples
        module = "" if imports_it else self._scope
        for number, case in enumerate(self._session.cases):
            afresh = number == 0 and self._stop is None
            failure = bridge.attempt("begin_session", module, afresh, case.is_function)
            if isinstance(failure, Problem):
                return failure
            bridge.begin(allowance)  # importing is no part of an example
            if problem := self._first_problem_in(case):
                return problem
        if prints_its_result(self._session.name, self._tree, self._solution):
            self.attention.append(PRINTS_FOR_STAFF.format(self._session.name))
        return None

    def _run_notebook(self, stop: int) -> Problem | None:
        sandboxes, criterion = self._task.sandboxes, self._criterion
        seconds = sandboxes.limits.import_seconds
        self._bridge.begin(sandboxes.allowance(seconds, self._task.seconds_left))
        probe = run_until.__module__, run_until.__name__
        arguments = self._scope, stop, criterion.seed, criterion.seed_variable, self._given
        with standard_streams(sys.stdin, Discard(), Discard()):
            failure = self._bridge.attempt("call_library", *probe, *arguments)
        return failure if isinstance(failure, Problem) else None

    def _first_problem_in(self, case: sessions.Case) -> Problem | None:
        self._shown = []
        for example in case.examples:
            self._shown.append(Passage("typed", as_typed(example.source)))
            if problem := self._try(example):
                problem.dialogue = shortened([one for one in self._shown if one.text])
                hints = (self._unanswered(example) or problem.hint, case.hint)
                problem.hint = " ".join(filter(None, hints))
                return problem
        return None

    def _try(self, example: Example) -> Problem | None:
        is_loose = self._is_ok or not example.is_compared
        with standard_streams(sys.stdin, screen := io.StringIO(), Discard()):
            failure = self._bridge.attempt("run_example", example.source, is_loose)
        got = ok.shown(screen.getvalue()) if self._is_ok else screen.getvalue()
        got += "\n" if got and not got.endswith("\n") else ""
        if isinstance(failure, Problem):
            self._shown.append(Passage("printed", got))
            return self._after_an_error(example, failure)
        if not example.is_compared or self._agree(example, example.want, got):
            self._shown.append(Passage("printed", got))
            return None
        self._shown.append(Passage("unwanted", got))
        if example.exc_msg is not None:
            return self._wrong(example, NO_ERROR, example.exc_msg, got or "no error")
        problem = self._wrong(example, WRONG if example.want else SHOWS_NOTHING, example.want, got)
        if not got:
            problem.actual, problem.hint = "None", NO_RESULT
        elif _trimmed(example.want) == _trimmed(got):
            problem.hint = ONLY_BLANKS
        elif differ_only_in_order(example.want, got):
            problem.hint = OTHER_ORDER
            self.attention.append(ORDER_FOR_STAFF.format(self._session.name))
        elif differ_only_in_type(example.want, got):
            problem.hint = OTHER_TYPE
            self.attention.append(TYPE_FOR_STAFF.format(self._session.name))
        return problem

    def _after_an_error(self, example: Example, failure: Problem) -> Problem | None:
        if not self._bridge.running or not self._bridge.activity.raised:
            return failure
        error, raised = list(self._bridge.activity.raised.values())[-1]
        if self._is_ok and example.is_compared:
            told = self._bridge.attempt("example_error")
            if type(told) is str and ok.error_agrees(example, told):
                self._shown.append(Passage("printed", told))
                return None
        if not raised.places and type(error) is AssertionError and example.exc_msg is None:
            problem = endings.problem("wrong_answer", f"{NOT_TRUE} {raised.message}".strip())
            problem.frames = self._definition(example)
            return problem
        if not raised.places and (missing := self._missing_name(error)):
            return missing
        told = None if example.exc_msg is None else self._bridge.attempt("example_error")
        if example.exc_msg is None or type(told) is not str:
            failure.frames = failure.frames or ([] if failure.cycle else self._definition(example))
            return failure
        # doctest names the module of an exception, except where that was run as a program.
        wanted, told = (one.removeprefix(f"{self._module}.") for one in (example.exc_msg, told))
        if self._flags_for(example) & doctest.IGNORE_EXCEPTION_DETAIL:
            agree = _name_of_error(wanted) == _name_of_error(told)
        else:
            agree = self._agree(example, wanted, told)
        self._shown.append(Passage("printed" if agree else "unwanted", told))
        if agree or failure.mistake or failure.cause not in ("exception", "exit"):
            return None if agree else failure
        problem = self._wrong(example, OTHER_ERROR, wanted, told)
        problem.frames = failure.frames or problem.frames
        return problem

    def _missing_name(self, error: BaseException) -> Problem | None:
        name = getattr(error, "name", None)
        if type(error) is not NameError or not isinstance(name, str) or not self._tree:
            return None
        defined = {getattr(node, "name", ""): node.lineno for node in self._tree.body}
        return missing_name(
            self._file, name, defined, lambda other: [Frame(self._file, defined[other], other)]
        )

    def _flags_for(self, example: Example) -> int:
        flags = self._flags
        for flag, is_on in example.options.items():
            flags = flags | flag if is_on else flags & ~flag
        return flags

    def _agree(self, example: Example, wanted: str, got: str) -> bool:
        if self._is_ok:
            return ok.agrees(wanted, got)
        ways = {got, got.replace(f"{self._module}.", "__main__.")}
        # Nobody can see a blank at the end of a line, and editors strip it from a docstring.
        trimmed = [(_trimmed(wanted), _trimmed(one)) for one in ways]
        pairs = [(wanted, one) for one in ways] + trimmed * (self._criterion.format == "doctest")
        check = doctest.OutputChecker().check_output
        return any(check(*pair, self._flags_for(example)) for pair in pairs)

    def _wrong(self, example: Example, message: str, wanted: str, got: str) -> Problem:
        problem = endings.problem("wrong_answer", message)
        wanted = wanted.replace(doctest.BLANKLINE_MARKER, "")
        problem.expected, problem.actual = around_difference(
            wanted.removesuffix("\n"), got.removesuffix("\n")
        )
        problem.frames = self._definition(example)
        problem.call = example.source.strip() if example.source.count("\n") == 1 else ""
        return problem

    def _definition(self, example: Example) -> list[Frame]:
        """Where the student defines what these examples are about."""
        name = self._session.name
        found = definition_of(name, self._tree)
        if self._session.title or not found:  # a question is not named after its subject
            name, found = self._subject(example)
        function = name.rpartition(".")[2] if hasattr(found, "name") else ""
        return [Frame(self._file, found.lineno, function)] if found else []

    def _subject(self, example: Example) -> tuple[str, ast.stmt | None]:
        stop = None if self._given else self._stop
        body = self._tree.body[:stop] if self._tree and self._session.question else []
        return last_binding(example.names, body)

    def _unanswered(self, example: Example) -> str:
        match self._subject(example):
            case name, ast.Assign(value=ast.Constant(value)) if value is ...:
                return UNANSWERED.format(name)
        return ""


def _trimmed(text: str) -> str:
    return "\n".join(line.rstrip(" \t") for line in text.split("\n"))


def _name_of_error(told: str) -> str:
    return told.partition("\n")[0].partition(":")[0].rpartition(".")[2]
