"""What a run of pytest is asked to do, and what it reports back."""

from collections.abc import Iterable
from typing import Annotated, Literal, Protocol

from msgspec import Meta, Struct

from grader.results import Later, Picture, Problem, RecursionEvidence
from grader.testing.host import ReplayRequest

LONGEST_NUMBER = 40


class RunRequest(Struct, kw_only=True):
    root: str  # the assignment's folder, or the sandbox's copy of it
    suites: list[str]  # relative to the root
    boards: str | None
    temporary: str  # the folder under which tmp_path lies
    backstop_seconds: float  # for pytest-timeout; 0 turns it off
    has_own_process: bool = False  # which ends with the run, so nothing need be put back
    allows_batches: bool = False
    replay: ReplayRequest | None = None
    watched: tuple[str, ...] = ()
    # What the suites' own files do, for a run in the sandbox, which does not analyse them.
    inspects: bool = False
    imports_star: bool = False
    seeds: bool = False  # something seeds a random generator, so no test may seed it again
    draws: bool = True  # if not, the generators keep the seeds that are meant for the student
    extra_tests: dict[str, list[str]] = {}  # by suite, the functions that are extra credit
    modules: list[str] = []  # the top-level names of the student's and the provided ones
    plugins: list[str] = []
    files: tuple[str, ...] = ()  # those that the student is asked for
    asked_names: list[str] = []  # in those, so none is a slip for another
    names_places: bool = False  # a suite looks for files in ways that `Locations` must follow
    laid_out: list[str] = []  # the files that are meant to be in the working folder
    is_proven: bool = False  # the solution passes these suites
    has_namesakes: bool = False
    linter_configs: dict[str, str] | None = None  # None: no suite uses a linter

    def not_asked_for(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name not in self.asked_names]


class Collected(Struct, kw_only=True):
    """A test, with what gradescope-utils decorators say of it."""

    suite: str
    name: str  # such as "TestStack::test_push[3]"
    title: str
    weight: float | None = None
    hidden: bool = False
    visibility: Later | None = None
    error_text: str | None = None  # shown in place of any failure
    number: Annotated[str, Meta(max_length=LONGEST_NUMBER)] = ""  # such as "1.2"

    @property
    def id(self) -> str:
        return f"{self.suite}::{self.name}"


class Outcome(Struct, kw_only=True):
    # "excused": the suite itself skips it or expects it to fail, so it counts for nothing.
    status: Literal["passed", "failed", "excused", "error"]
    problem: Problem | None = None
    error: str = ""  # the suite's own fault. Any `problem` is for if it turns out not to be.
    # Set where either side may be at fault. If the solution fails alike, the suite is.
    doubt: str = ""
    place: tuple[str, int] | None = None  # where the suite was: a file from the root, and a line
    suite_suspected: bool = False  # the test had not used the student's code when it raised
    # It ran out of time in a way that the bridge's own work may explain.
    overran: bool = False
    unsupported: bool = False  # the error is that split isolation cannot follow the test
    refused: str = ""  # what the sandbox did not let the student's code do
    after_a_batch: bool = False  # this test or an earlier one was told that it may batch its cases
    reveal: bool = False
    replayable: int = 0  # which of the test's `replayable` calls failed, counted from 1
    stopped: bool = False  # that call was recorded, and interrupted when the recording was full
    points: float | None = None  # out of its weight, where the test sets them itself
    recursion: list[RecursionEvidence] = []
    attention: list[str] = []
    for_marker: list[str] = []
    watched: Picture | None = None
    recorded: dict[str, bytes] = {}
    suite: str = ""  # the file that could not be collected


class Listener(Protocol):
    def not_collected(self, outcome: Outcome) -> None: ...

    def collected(self, tests: list[Collected]) -> list[int]:
        """Return the positions of the tests to run."""

    def begin(self, position: int) -> None: ...

    def finish(self, position: int, outcome: Outcome) -> bool:
        """Return whether to go on in this sandbox."""
