"""Keep what came of running a student's code, so that a later grading need not run it again.

Only what was seen is kept. Points, titles and hints are always worked out anew from it.
"""

import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import msgspec
from msgspec import Struct

from grader.sandbox.clock import clock
from grader.submission import Submission
from grader.text.json import to_json

T = TypeVar("T")


class RunKeys(Struct, frozen=True):
    """Digests of what runs depend on, but for the student's work."""

    gates: str
    criteria: dict[str, str]


class KeptRun(Struct, frozen=True):
    seen: msgspec.Raw
    seconds: float  # of the submission's time
    spare_seconds: float  # of the time for second opinions
    attention: list[str]
    disputes: list[str]
    label: str  # of the criterion, which a remark may quote


class Step(NamedTuple):
    """One run, as its caller knows it."""

    inputs: object  # all that it depends on, besides the files that were handed in
    attention: list[str]  # the two lists to which it may add
    disputes: list[str]
    deadline: float | None = None
    label: str = ""


class Reuse:
    """For one submission."""

    def __init__(self, keys: RunKeys, earlier: bytes = b"") -> None:
        """`earlier` is what `kept` gave at the last grading."""
        self.keys = keys
        try:
            self._earlier = msgspec.json.decode(earlier, type=dict[str, KeptRun])
        except (msgspec.DecodeError, UnicodeError):
            self._earlier = {}
        self._kept: dict[str, KeptRun] = {}
        self._work = b""
        self._reused = self._made = 0
        self.ran: list[str] = []  # the ids of the criteria that had to be run

    def note_work(self, submission: Submission) -> None:
        work = submission.files, submission.cells, submission.conversions
        self._work = hashlib.sha256(to_json(work)).digest()

    @property
    def counts(self) -> tuple[int, int]:
        return self._reused, self._made

    def note_checked(self, id: str, before: tuple[int, int], *, runs_code: bool) -> None:
        """`before` is from `counts`. A kind that keeps nothing has run its code all the same."""
        if self._made > before[1] or (runs_code and self.counts == before):
            self.ran.append(id)

    @property
    def has_reused(self) -> bool:
        return self._reused > 0

    @property
    def is_all_from_before(self) -> bool:
        return self.has_reused and not (self._made or self.ran)

    def kept(self) -> bytes:
        return to_json(self._kept)

    def run(self, step: Step, work: Callable[[], T], shape: Any) -> T:
        """What `work` gives, or gave. Either way it has been through JSON, so the two are alike."""
        key = hashlib.sha256(self._work + to_json(step.inputs)).hexdigest()[:32]
        run = self._earlier.get(key)
        is_worded_alike = run and (run.label == step.label or not run.attention)
        if run and is_worded_alike and _has_ample_time(step, run.seconds):
            try:
                seen: T = msgspec.json.decode(run.seen, type=shape)
            except msgspec.DecodeError:
                pass
            else:
                self._repeat_effects(run, step)
                self._kept[key], self._reused = run, self._reused + 1
                return seen
        run, self._made = _made(step, work), self._made + 1
        if _has_ample_time(step, run.seconds / 2):
            self._kept[key] = run
        return cast(T, msgspec.json.decode(run.seen, type=shape))

    def _repeat_effects(self, run: KeptRun, step: Step) -> None:
        """The later criteria must have the time that they would have had."""
        clock.set(clock.now() + run.seconds)
        clock.set_aside += run.spare_seconds
        step.attention.extend(run.attention)
        step.disputes.extend(run.disputes)


def _made(step: Step, work: Callable[[], object]) -> KeptRun:
    started, set_aside = clock.now(), clock.set_aside
    remarks, disputes = len(step.attention), len(step.disputes)
    seen = msgspec.Raw(to_json(work()))
    times = clock.now() - started, clock.set_aside - set_aside
    return KeptRun(seen, *times, step.attention[remarks:], step.disputes[disputes:], step.label)


def _has_ample_time(step: Step, seconds: float) -> bool:
    """A run that comes near the end of its time may go otherwise with a little more or less."""
    return step.deadline is None or step.deadline - clock.now() > 2 * seconds + 1
