"""Decide whether one run of a program is what its case expects."""

import ast
import shlex
from collections.abc import Iterable, Iterator

from grader.judge.criteria.dialogues import shortened
from grader.judge.criteria.io import IoCriterion
from grader.judge.criteria.io.cases import IoCase
from grader.judge.criteria.io.differences import described
from grader.judge.criteria.io.matching import TooSlow, first_mismatch
from grader.judge.criteria.io.prompts import at_the_longest, turns_of
from grader.judge.criteria.io.running import Ran
from grader.judge.criteria.io.screen import Screen, screen_of, screens_of
from grader.judge.runner.outcomes import Outcome
from grader.judge.runner.refusals import refusal_behind
from grader.results import Frame, Passage, Problem
from grader.source.student_code import Sources
from grader.testing.scripts import ScriptRun, Turn
from grader.text.decoding import decode
from grader.text.wording import one_line, shorten, some_of

ASKED_AGAIN = "Your program asked for more input after the last line had been typed."
COUNT_THE_INPUTS = "Look for an input() too many, or for a loop that should have stopped."
ONLY_ASKED_AGAIN = (
    "{}: the output was right, but a case failed as the program asked for more input."
)
MAY_BE_PROMPTS = (
    "{}: a case failed only on lines printed just before a read, which may be part of a question."
)
ASK_INSIDE_INPUT = (
    "If that text is part of a question, put it inside input(...). Otherwise do not print it."
)
NOTHING_RAN = "Nothing was printed or read. If your code is in a function, call that function."
TOO_SLOW = "{}: a pattern took too long on this output, so the case failed. Simplify the pattern."


def command_of(case: IoCase, criterion: IoCriterion) -> str:
    command = shlex.join(["python", criterion.program, *case.arguments])
    return command if case.is_typed else f"{command} < {shlex.quote(case.parts['in'])}"


def verdict(case: IoCase, ran: Ran, criterion: IoCriterion, sources: Sources) -> Outcome:
    script = ran.script
    lacked_input = isinstance(script.error, EOFError) and script.wanted_more
    screens = screens_of(script, criterion.prompts, sources, case.text("out"))
    try:
        problem = ran.crash if ran.crash and not lacked_input else None
        problem = problem or next(filter(None, _faults(case, ran, criterion, screens)), None)
        in_doubt = bool(problem and not ran.crash) and _only_prompts(case, ran, criterion, sources)
    except TooSlow:
        problem = Problem(cause="output", message="Your output is too long to be checked.")
        return Outcome(status="failed", problem=problem, attention=[TOO_SLOW.format(case.path)])
    attention = []
    if lacked_input and ran.crash:
        if problem is None and not _is_a_pause(ran.crash.frames, sources):
            attention = [ONLY_ASKED_AGAIN.format(criterion.label)]
        if attention or (problem and not _went_wrong_earlier(case, script, criterion, sources)):
            frames = ran.crash.frames
            problem = Problem(
                cause="input", message=ASKED_AGAIN, hint=COUNT_THE_INPUTS, frames=frames
            )
    if problem is None:
        return Outcome(status="passed")
    if in_doubt:
        problem.hint, attention = ASK_INSIDE_INPUT, [MAY_BE_PROMPTS.format(criterion.label)]
    problem.call = command_of(case, criterion)
    shown = shortened(problem.dialogue or screen_of(turns_of(script)).passages())
    problem.dialogue = [Passage("left_out", f"$ {problem.call}\n"), *shown]
    if script.unread:
        unread = some_of([line or "an empty line" for line in script.unread], 8)
        gap = "\n" * bool(shown and shown[-1].kind != "missing" and shown[-1].text[-1] != "\n")
        problem.dialogue.append(
            Passage("left_out", f"{gap}[Input that was never read: {shorten(unread, 200)}]")
        )
    refused = refusal_behind(script.error)
    return Outcome(status="failed", problem=problem, refused=refused, attention=attention)


def _only_prompts(case: IoCase, ran: Ran, criterion: IoCriterion, sources: Sources) -> bool:
    """Whether the case would pass if prompts could have any number of printed lines."""
    if criterion.prompts != "ignored":
        return False
    turns = turns_of(ran.script)
    screen = screen_of(turns, at_the_longest(turns, sources, case.text("out")))
    return not any(_faults(case, ran, criterion, [screen]))


def _is_a_pause(frames: list[Frame], sources: Sources) -> bool:
    """Whether it stopped at an input() whose answer is not used, as to hold a window open."""
    if not frames or frames[-1].file not in sources.trees:
        return False
    return any(
        node.lineno == frames[-1].line and ast.unparse(node.value.func) == "input"
        for node in sources.nodes(frames[-1].file)
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    )


def _went_wrong_earlier(
    case: IoCase, script: ScriptRun, criterion: IoCriterion, sources: Sources
) -> bool:
    """Whether the output differs at a place before its last line, which may be a prompt."""
    actual = next(screens_of(script, criterion.prompts, sources)).compared
    mismatch = first_mismatch(case.text("out"), actual, criterion.match, criterion.tolerance)
    if not (mismatch and mismatch.wanted and mismatch.found):
        return False
    return mismatch.found.start <= actual.rstrip().rfind("\n")


def _faults(
    case: IoCase, ran: Ran, criterion: IoCriterion, screens: Iterable[Screen]
) -> Iterator[Problem | None]:
    script = ran.script
    yield _in_the_output(case, script, criterion, screens)
    if "err" in case.parts:
        yield _in_text(case.text("err"), script.errors, "Standard error", script, criterion)
    for name, path in case.written.items():
        yield _in_a_file(name, case.files[path], ran, criterion)
    if case.status not in (None, script.status):
        yield Problem(
            cause="wrong_answer",
            message="Your program ended with the wrong exit status.",
            hint="sys.exit(n) ends a program with status n. Otherwise the status is 0.",
            expected=str(case.status),
            actual=str(script.status),
        )


def _in_the_output(
    case: IoCase, script: ScriptRun, criterion: IoCriterion, screens: Iterable[Screen]
) -> Problem | None:
    expected, match = case.text("out"), criterion.match
    furthest = None
    for screen in screens:
        mismatch = first_mismatch(expected, screen.compared, match, criterion.tolerance)
        if mismatch is None:
            return None
        reached = mismatch.wanted.start if mismatch.wanted else len(expected)
        if furthest is None or reached > furthest[0]:
            furthest = reached, mismatch, screen
    assert furthest
    problem = described(furthest[1], expected, furthest[2], match, "The output")
    problem.hint = _hint(case, script)
    return problem


def _hint(case: IoCase, script: ScriptRun) -> str:
    if script.errors.strip() and "err" not in case.parts:
        said = one_line(shorten(script.errors.strip(), 200)).replace("`", "'")
        return f"This went to standard error, which is not part of the output: {said}"
    return "" if any(turn.printed or turn.typed for turn in script.turns) else NOTHING_RAN


def _in_a_file(name: str, wanted: bytes, ran: Ran, criterion: IoCriterion) -> Problem | None:
    expected, written = decode(wanted).text, ran.written[name]
    if written is None:
        return Problem(cause="wrong_answer", message=f"Your program did not write the file {name}.")
    if "\0" in expected:
        message = f"The file {name} does not hold the expected bytes."
        return None if written == wanted else Problem(cause="wrong_answer", message=message)
    return _in_text(expected, decode(written).text, f"The file {name}", ran.script, criterion)


def _in_text(
    expected: str, actual: str, what: str, script: ScriptRun, criterion: IoCriterion
) -> Problem | None:
    screen: Screen = screen_of([Turn(actual, None)])
    mismatch = first_mismatch(expected, screen.compared, criterion.match, criterion.tolerance)
    if mismatch is None:
        return None
    problem = described(mismatch, expected, screen, criterion.match, what)
    run = screen_of(turns_of(script)).passages()
    gap = "" if not run or run[-1].text.endswith("\n") else "\n"
    problem.dialogue = [*run, Passage("left_out", f"{gap}[{what}]\n"), *problem.dialogue]
    return problem
