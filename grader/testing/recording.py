"""Recording the student's calls, so that a report can replay them over a picture."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, TypeVar

import msgspec

from grader.probes.recorder import LONGEST_VALUE, MOST_ARGUMENTS, MOST_EVENTS
from grader.results import MOST_STEPS, Frame, Replay, Spot, Step
from grader.testing import host

T = TypeVar("T")


class Event(NamedTuple):
    """Something that the student's code did. All of it is only what the sandbox claims."""

    kind: Literal["call", "return", "use"]  # "use": it called a watched function
    function: str
    arguments: tuple[str, ...]  # each as a short `repr`, without `self`
    result: str | None  # None in a "call", and where an exception ended the function
    depth: int  # the student's calls that are under way after it
    file: str
    line: int

    def step(self, words: str = "", spot: Spot | None = None) -> Step:
        call = f"{self.function}({', '.join(self.arguments)})"
        end = "raises an error" if self.result is None else f"returns {self.result}"
        plain = f"{call} begins" if self.kind == "call" else f"{call} {end}"
        return Step(words or plain, self.depth, Frame(self.file, self.line), spot)


class Recording(NamedTuple):
    events: list[Event]
    cut_short: bool  # the code went on after the last event
    value: object = None  # what the run returned
    error: BaseException | None = None  # or raised


def record_calls(
    run: Callable[[], object], *, watch: Iterable[object] = (), stop: bool = False
) -> Recording:
    """Call `run`, and record the student's calls and those that they make of `watch`.

    With `stop`, the code is interrupted once the recording is full, so that even a loop ends.
    """
    finish = host.current.start_recording(list(watch), stop)
    value = error = None
    try:
        value = run()
    except (Exception, SystemExit) as raised:
        error = raised
    finally:
        recorded = finish()
    try:
        events, cut_short = msgspec.convert(recorded, tuple[list[Event], bool])
    except (msgspec.ValidationError, UnicodeError):
        events, cut_short = [], False
    return Recording(list(map(_bounded, events[:MOST_EVENTS])), cut_short, value, error)


def _bounded(event: Event) -> Event:
    return event._replace(
        function=event.function[:LONGEST_VALUE],
        arguments=tuple(text[:LONGEST_VALUE] for text in event.arguments[:MOST_ARGUMENTS]),
        result=event.result and event.result[:LONGEST_VALUE],
    )


def replayable(
    run: Callable[[], T],
    *,
    watch: Iterable[object] = (),
    describe: Callable[[Event], Step | None] = Event.step,
) -> T:
    """Return `run()`. If the `illustrate` block around it then fails, its picture gets a replay.

    Nothing is recorded now: the grader runs the test once more for that, after the verdict.
    `describe` turns an event into a step, or leaves it out.
    """
    __tracebackhide__ = True
    replays = host.current.replays
    replays.count += 1
    if replays.request is None or replays.request.number != replays.count:
        return run()
    recording = record_calls(run, watch=watch, stop=replays.request.stop)
    if steps := [step for step in map(describe, recording.events) if step]:
        replays.stopped = recording.cut_short and replays.request.stop
        cut_short = recording.cut_short or len(steps) > MOST_STEPS
        replays.replay = Replay(tuple(steps[:MOST_STEPS]), cut_short)
    if recording.error:
        raise recording.error
    return recording.value  # type: ignore[return-value]
