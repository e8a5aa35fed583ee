"""Recording the student's calls, so that a report can replay them over a picture."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, TypeVar

import msgspec
from msgspec.structs import replace

from grader.probes.recorder import LONGEST_VALUE, MOST_ARGUMENTS, MOST_EVENTS, MOST_EVENTS_IN_ALL
from grader.results import MOST_STEPS, MOST_WATCHED_STEPS, Frame, Replay, Spot, Step
from grader.testing import host
from grader.testing.replay_steps import RAISED, shortened, with_deciding_step

T = TypeVar("T")


class Event(NamedTuple):
    """Something that the student's code did. All of it is only what the sandbox claims."""

    # "use": it called a watched function. "loop": it was stopped here, after calling nothing.
    kind: Literal["call", "return", "use", "loop"]
    function: str
    arguments: tuple[str, ...]  # each as a short `repr`, without `self`
    result: str | None  # None in a "call", and where an exception ended the function
    depth: int  # the student's calls that are under way after it
    file: str
    line: int

    def step(
        self, words: str = "", spot: Spot | None = None, *, shades: bool = False, label: str = ""
    ) -> Step:
        call = f"{self.function}({', '.join(self.arguments)})"
        end = "raises an error" if self.result is None else f"returns {self.result}"
        plain = {"call": f"{call} begins", "loop": f"A loop in {self.function} goes on and on"}
        return Step(
            words or plain.get(self.kind, f"{call} {end}"),
            self.depth,
            Frame(self.file, self.line),
            spot,
            call=call if self.kind == "call" else "",
            result=(self.result or RAISED) if self.kind == "return" else None,
            shades=shades,
            label=label,
        )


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
    most = MOST_EVENTS if stop and not host.current.watched else MOST_EVENTS_IN_ALL
    finish = host.current.start_recording(list(watch), stop, most)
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
    return Recording(list(map(_bounded, events[:most])), cut_short, value, error)


def _bounded(event: Event) -> Event:
    return event._replace(
        function=event.function[:LONGEST_VALUE],
        arguments=tuple(text[:LONGEST_VALUE] for text in event.arguments[:MOST_ARGUMENTS]),
        result=event.result and event.result[:LONGEST_VALUE],
    )


def replay_of(
    recording: Recording,
    *,
    describe: Callable[[Event], Step | None] = Event.step,
    narrate: Callable[[Recording], Replay] | None = None,
) -> Replay:
    """Its steps, with the deciding one marked, and no more of them than a page can show."""
    if narrate:
        told = narrate(recording)
    else:
        told = Replay(tuple(filter(None, map(describe, recording.events))))
    steps = with_deciding_step(told.steps, cut_short=recording.cut_short)
    return replace(
        told,
        steps=tuple(shortened(steps, MOST_WATCHED_STEPS if host.current.watched else MOST_STEPS)),
        cut_short=recording.cut_short,
        deepest=max((event.depth for event in recording.events), default=0),
    )


def replayable(
    run: Callable[[], T],
    *,
    watch: Iterable[object] = (),
    describe: Callable[[Event], Step | None] = Event.step,
    narrate: Callable[[Recording], Replay] | None = None,
) -> T:
    """Return `run()`. If the `illustrate` block around it then fails, its picture gets a replay.

    Nothing is recorded now: the grader runs the test once more for that, after the verdict.
    `describe` turns an event into a step, or leaves it out. `narrate` does that for all at once.
    """
    __tracebackhide__ = True
    replays = host.current.replays
    replays.count += 1
    if replays.request is None or replays.request.number != replays.count:
        return run()
    recording = record_calls(run, watch=watch, stop=replays.request.stop)
    if (replay := replay_of(recording, describe=describe, narrate=narrate)).steps:
        replays.stopped = recording.cut_short and replays.request.stop
        replays.replay = replay
    if recording.error:
        raise recording.error
    return recording.value  # type: ignore[return-value]
