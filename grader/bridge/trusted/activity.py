"""What happened on the bridge during one test. A suite's `except` cannot erase any of it."""

from dataclasses import dataclass, field
from itertools import islice
from threading import Thread
from typing import Any, NamedTuple

from grader.bridge.trusted.console import Transcript
from grader.bridge.trusted.endings import Raised, Unsupported
from grader.results import Problem

NOTHING = object()
FIRST_RAISED, LATEST_RAISED = 50, 200


class Call(NamedTuple):
    function: object
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    changed_arguments: bool = False
    result: object = NOTHING


@dataclass
class Activity:
    observed: bool = False  # the suite learnt more than that the names it asked for exist
    disclosed: bool = False  # the student's code was shown a value that the suite compares with
    loaded: bool = False  # the suite that was collected last was the first to import a module
    doubt: str = ""  # an ending that may be the bridge's fault or the suite's
    refusal: Problem | None = None
    unsupported: Unsupported | None = None
    call: Call | None = None
    missed: tuple[object, str] | None = None  # the last attribute that was not there
    raised: dict[int, tuple[BaseException, Raised]] = field(default_factory=dict)  # by id()
    result: object = NOTHING  # the latest value that the student's code gave
    emitted: list[Any] = field(default_factory=list)
    transcript: Transcript = field(default_factory=Transcript)
    thread: Thread | None = None

    def note_result(self, value: object) -> None:
        self.observed = True
        self.result = value

    def note_raised(self, error: BaseException, raised: Raised) -> None:
        """A test may expect thousands, and each holds on to the frames that it passed through."""
        self.raised.pop(id(error), None)
        self.raised[id(error)] = error, raised
        if len(self.raised) > FIRST_RAISED + LATEST_RAISED:
            del self.raised[next(islice(self.raised, FIRST_RAISED, None))]
