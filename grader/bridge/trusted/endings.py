"""The ways in which student code can stop, each with a message for the student."""

import errno
import re
import signal
from collections.abc import Sequence
from typing import NamedTuple

from grader.probes.tracebacks import KEPT_OUTER, Place, StudentFiles
from grader.results import Cause, Frame, Problem
from grader.sandbox.plan import MEGABYTE, Plan
from grader.sandbox.watched import Allowance, Exit
from grader.text.wording import plural, suggestion

LONGEST_CYCLE = 40
MOST_FRAMES = 12
FULL_DUMP = 95  # faulthandler stops at about a hundred frames
DEEP = 1000
DUMPED_FRAME = re.compile(r'^  File "(.*)", line (\d{1,9}) in (.*)$', re.MULTILINE)

HINTS: dict[Cause, str] = {
    "timeout": "Look for a loop whose condition never changes, or for work that is repeated.",
    "endless_recursion": "Every call must get closer to a base case, and must not go back to "
    "something that is already done.",
    "memory": "Look for a loop that keeps adding to a list, a string or a dictionary, or for one "
    "that is made very large at once.",
    "output": "Look for a print() inside a loop that never ends.",
    "disk": "Look for a loop that keeps writing to a file.",
    "exit": "Use return to leave a function. exit() and quit() end the whole program.",
    "input": "Use the arguments that you are given. Code for trying things out belongs under "
    'if __name__ == "__main__":',
}
USE_SHARED = (
    'Set isolation = "shared" on this criterion to run its suite beside the student\'s code.'
)


class Raised(NamedTuple):
    """What the sandbox says of an exception."""

    message: str
    intended_name: str
    places: Sequence[Place]
    omitted: int


def problem(cause: Cause, message: str, places: Sequence[Place] = (), omitted: int = 0) -> Problem:
    frames, cycle, repeats = fold([Frame(*place) for place in places], omitted)
    hint = HINTS.get(cause, "")
    return Problem(
        cause=cause, message=message, hint=hint, frames=frames, cycle=cycle, repeats=repeats
    )


def fold(frames: list[Frame], omitted: int) -> tuple[list[Frame], list[Frame], int]:
    """Split a deep stack into the way in, the calls that go round, and how often they do."""
    if len(frames) <= MOST_FRAMES:
        return frames, [], 0
    inner = frames[KEPT_OUTER:] if omitted else frames
    # A walk may turn at different lines each time round, so fall back on the names alone.
    for key in (lambda frame: frame, lambda frame: (frame.file, frame.function)):
        if cycle := repeating_end(inner, [key(frame) for frame in inner]):
            keys = [key(frame) for frame in cycle]
            start = next(n for n, frame in enumerate(frames) if key(frame) in keys)
            turn = keys.index(key(frames[start]))
            repeats = (len(frames) + omitted - start) // len(cycle)
            return frames[:start][-MOST_FRAMES:], cycle[turn:] + cycle[:turn], repeats
    return frames[-MOST_FRAMES:], [], 0


def repeating_end(frames: list[Frame], keys: list[object]) -> list[Frame]:
    """The shortest cycle that fills the deep end, where a few helpers may lie on top."""
    end = len(keys) - min(8, len(keys) // 4)
    for length in range(1, min(LONGEST_CYCLE, end // 3) + 1):
        start = min(end // 2, end - 3 * length)
        if keys[start : end - length] == keys[start + length : end]:
            return frames[end - length : end]
    return []


def endless_recursion(places: Sequence[Place], omitted: int) -> Problem:
    found = problem("endless_recursion", "", places, omitted)
    names = list(dict.fromkeys(f"{f.function}()" for f in found.cycle if f.function[:1] != "<"))
    if len(names) > 1:
        doing = f"{', '.join(names[:-1])} and {names[-1]} kept calling each other"
    else:
        doing = f"{names[0] if names else 'a function'} kept calling itself"
    found.message = f"Your recursion did not stop: {doing} until Python ran out of room."
    return found


def not_written(place: Place) -> Problem:
    return Problem(
        cause="exception",
        mistake="not_written",
        message=f"{place[2]}() is not written yet: it still raises NotImplementedError.",
        hint="Replace this line with your own code.",
        frames=[Frame(*place)],
    )


def out_of_memory(plan: Plan, places: Sequence[Place] = ()) -> Problem:
    return problem("memory", f"Your code used more than {plan['memory_mb']} MB of memory.", places)


def disk_full(plan: Plan, places: Sequence[Place]) -> Problem:
    message = f"Your code wrote more than {plan['scratch_mb']} MB of files, or too many of them."
    return problem("disk", message, places)


def waiting_for_input(places: Sequence[Place]) -> Problem:
    message = "Your code asked for input from the keyboard, but nobody is typing during this check."
    return problem("input", message, places)


def from_exception(error: BaseException, raised: Raised, plan: Plan) -> Problem:
    places, omitted = raised.places, raised.omitted
    if isinstance(error, RecursionError) and len(places) > MOST_FRAMES:
        return endless_recursion(places, omitted)
    # With the recursion limit lifted, Python runs out of memory and may not say so.
    if isinstance(error, MemoryError | SystemError) and omitted > DEEP:
        return endless_recursion(places, omitted)
    if isinstance(error, MemoryError) or (type(error) is OSError and error.errno == errno.ENOMEM):
        return out_of_memory(plan, places)
    if isinstance(error, SystemExit):
        return problem("exit", "Your code ended the program before the check was over.", places)
    if type(error) is OSError and error.errno in (errno.ENOSPC, errno.EFBIG):
        return disk_full(plan, places)
    if type(error) is NotImplementedError and places:
        return not_written(places[-1])
    if type(error) is ModuleNotFoundError and error.name in plan["modules"]:
        return problem("files", f"Your module {error.name} is needed, and is not there.", places)
    if isinstance(error, SyntaxError) and (file := StudentFiles(plan).name(str(error.filename))):
        places = [*places, (file, error.lineno or 1, "")]
    text = StudentFiles(plan).shorten(raised.message)
    message = f"Your code raised {type(error).__name__}" + (f": {text}" if text else ".")
    found = problem("exception", message, places, omitted)
    found.hint = exception_hint(error, raised, plan)
    return found


def exception_hint(error: BaseException, raised: Raised, plan: Plan) -> str:
    if raised.intended_name:
        return suggestion(raised.intended_name)
    if "'NoneType'" in raised.message:
        return "A value on this line is None. Find where it came from, and handle that case first."
    if isinstance(error, ModuleNotFoundError):
        provided = [file[:-3].replace("/", ".") for file in plan["provided"] if file[-3:] == ".py"]
        for module in provided:
            if module.rpartition(".")[2] == str(error.name).rpartition(".")[2].lower():
                return suggestion(module)
        return "You can import the standard library, what is provided and the files you hand in."
    if isinstance(error, PermissionError):
        return "During grading, code cannot use other files, the network or other programs."
    return ""


def from_exit(ended: Exit, allowance: Allowance, plan: Plan) -> Problem:
    places, cut_short = last_stack(ended.diagnostics, StudentFiles(plan))
    nearest = places[-MOST_FRAMES:]  # among which the judge looks for the loop
    if ended.breach == "processor":
        used = f"{_seconds(allowance.processor_seconds)} of processor time"
        return problem("timeout", f"Your code was still running after {used}.", nearest)
    if ended.breach == "elapsed":
        waited = _seconds(float(f"{allowance.elapsed_seconds:.3g}"))
        found = problem("timeout", f"Your code had not finished after {waited}.", nearest)
        if ended.waited:
            found.hint = "Look for something that waits for ever, or for a long time.sleep()."
        return found
    if ended.breach == "output":
        printed = f"{allowance.output_bytes / MEGABYTE:g} MB"
        return problem("output", f"Your code printed more than {printed} of text.", nearest)
    if ended.breach == "disk":
        return disk_full(plan, nearest)
    if cut_short and fold([Frame(*place) for place in places], 0)[1]:
        endless = endless_recursion(places, 0)
        endless.frames, endless.repeats = [], 0  # the dump holds the innermost calls only
        return endless
    if ended.breach == "memory" or "MemoryError" in ended.diagnostics:
        return out_of_memory(plan, nearest)
    if ended.status >= 0:
        return problem("exit", f"Your code ended the program at once, with status {ended.status}.")
    names = {number.value: number.name for number in signal.Signals}
    name = names.get(-ended.status, f"signal {-ended.status}")
    return problem("crash", f"Your code made Python itself stop ({name}).", places[-1:])


def _seconds(number: float) -> str:
    return f"{number:g} {plural('second', number)}"


def last_stack(diagnostics: str, files: StudentFiles) -> tuple[list[Place], bool]:
    """The student's frames in faulthandler's latest dump, and whether it left deeper ones out."""
    for dump in reversed(diagnostics.split("(most recent call first):")[1:][-8:]):
        found = [
            (files.name(unescape(f)), int(n), name) for f, n, name in DUMPED_FRAME.findall(dump)
        ]
        if places := [(file, line, unescape(name)) for file, line, name in reversed(found) if file]:
            return places, len(found) >= FULL_DUMP
    return [], False


def unescape(text: str) -> str:
    """faulthandler writes ASCII only."""
    return re.sub(
        r"\\(?:x([89a-f][0-9a-f])|u([0-9a-f]{4}))", lambda m: chr(int(m[1] or m[2], 16)), text
    )


class Ending(BaseException):
    """The student's code failed in a way that no test can have expected.

    Like `Unsupported` it is no `Exception`, so that neither `pytest.raises(Exception)` nor a
    suite's own `except` mistakes it for the behaviour that they were looking for.
    """

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem


class Unsupported(BaseException):
    """The suite does what split isolation does not support: a grader error, never a zero."""

    def __init__(self, idiom: str, remedy: str = USE_SHARED, *, anywhere: bool = False) -> None:
        """With `anywhere`, shared isolation does not support it either."""
        where = "" if anywhere else ", which does not work when tests run outside the sandbox"
        super().__init__(f"The suite {idiom}{where}. {remedy}")
