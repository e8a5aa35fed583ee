"""Results as plain typed data. Every page, table and export is a function of these."""

import functools
from collections.abc import Iterable
from fractions import Fraction
from typing import Literal, NamedTuple

from msgspec import UNSET, Struct, UnsetType, field
from msgspec.structs import replace

FORMAT = 1
MOST_STEPS = 400  # in a replay, besides its silent ones
MOST_WATCHED_STEPS = 4000  # in one that a student asks for

Points = int | float
Spot = tuple[float, float, float, float]  # x, y, width and height, in a drawing's own units
Later = Literal["after_due_date", "after_published"]
Scope = Literal["assignment", "criterion"]
Status = Literal["passed", "failed", "skipped", "error", "unmarked"]
Cause = Literal[
    # The work itself
    "files",
    "syntax",
    "missing_name",
    "signature",
    "forbidden",
    "style",
    "wrong_answer",
    "exception",
    "not_recursive",
    "comparison",
    "skipped",
    "design",
    "documentation",
    "weak_tests",
    # The ways in which a run ends early
    "timeout",
    "endless_recursion",
    "memory",
    "output",
    "disk",
    "exit",
    "crash",
    "input",
    "channel",
    # All that a student learns of a hidden test's failure
    "hidden",
]


def as_points(value: Fraction) -> Points:
    """Round an exact score once, for storing: 60, not 60.0."""
    return int(value) if value.denominator == 1 else float(value)


@functools.lru_cache(maxsize=1024)
def exact(points: Points) -> Fraction:
    """Recover the fraction that a stored score stands for, so that thirds add up."""
    return Fraction(str(points)).limit_denominator(10**7)


def total(scores: Iterable[Points]) -> Points:
    return as_points(sum(map(exact, scores), Fraction()))


def over_cap(earned: Points, cap: Points | UnsetType) -> Points:
    return 0 if cap is UNSET else max(0, total([earned, -cap]))


class Frame(Struct, frozen=True, omit_defaults=True):
    """A place in the student's own code."""

    file: str
    line: int
    function: str = ""
    column: int = 0  # counted from 1; 0 when unknown
    last_line: int = 0  # where it is a whole loop


class Step(Struct, frozen=True, omit_defaults=True):
    """One moment of a replay."""

    words: str
    depth: int  # the student's calls that are under way
    frame: Frame | None = None
    spot: Spot | None = None  # what to highlight
    call: str = ""  # the call that it begins, with the arguments
    result: str | None = None  # of the call that it ends
    shades: bool = False  # its spot stays shaded from now on
    label: str = ""  # written on that spot
    decides: str = ""  # why this is the step that decides the outcome
    skipped: int = 0  # how many steps were left out before it
    silent: bool = False  # it was left out, but the stack or the shading needs it

    def deciding(self, why: str) -> "Step":
        return replace(self, decides=why)


class Replay(Struct, frozen=True, omit_defaults=True):
    steps: tuple[Step, ...]
    cut_short: bool = False  # the code went on after the last step
    svg: str = ""  # the drawing as it is before the first step, if that differs
    deepest: int = 0  # of all the steps, even those that were left out


class Picture(Struct, frozen=True, omit_defaults=True):
    """A drawing for pages, and the same in text for terminals and screen readers."""

    svg: str
    text: str
    caption: str = ""
    replay: Replay | None = None
    shows_output: bool = False  # so the report need not repeat what the student's code printed
    watch_with: str = ""  # the words after `watch` that show the same input


class Passage(Struct, frozen=True):
    """A stretch of a program's dialogue, or of a Python session."""

    # "missing" should have been printed and was not; "unwanted" was, and should not have been.
    kind: Literal["printed", "typed", "missing", "unwanted", "left_out"]
    text: str


class Problem(Struct, kw_only=True, omit_defaults=True):
    """One cause of lost points, in words for the student."""

    cause: Cause
    message: str
    hint: str = ""
    frames: list[Frame] = []  # outermost first; the last is where it happened
    cycle: list[Frame] = []  # calls that follow `frames`, over and over
    repeats: int = 0  # how often the cycle went round
    call: str = ""  # the last call into the student's code, such as "leap_year(1900)"
    check: str = ""  # the line of the suite that failed
    expected: str | None = None
    actual: str | None = None
    is_after_call: bool = False  # `actual` is not what `call` returned, but was found after it
    is_within: bool = False  # `expected` was sought in `actual`, which may hold more
    pictures: list[Picture] = []
    dialogue: list[Passage] = []
    output: str = ""  # what the code printed, shortened
    mistake: str = ""  # the kind of beginner's mistake that `message` names, such as "not_called"
    symptom: str = ""  # and how it showed in the test
    missing: str = ""  # with the cause "missing_name", that name


class TestResult(Struct, kw_only=True, omit_defaults=True):
    __test__ = False

    id: str
    name: str
    status: Status  # "skipped": it never ran, and earns nothing
    score: Points | None = None  # None in an all-or-nothing criterion, but for extra credit
    max_score: Points | None = None
    extra_credit: bool = False  # its points are on top of the criterion's
    hidden: bool = False
    visibility: Later | None = None  # when its author lets Gradescope show a hidden test
    problem: Problem | None = None  # what the student may see
    staff_problem: Problem | None = None  # all of it, where that is more


class Finding(Struct, frozen=True):
    """One style fault."""

    file: str
    line: int
    column: int  # counted from 1
    code: str
    message: str


class Depth(Struct, frozen=True):
    input: str  # such as "12 tiles"
    depth: int


class RecursionEvidence(Struct, kw_only=True):
    recursive: bool
    summary: str
    cycle: list[Frame] = []  # each function at the line where it calls the next
    depths: list[Depth] = []
    tried: str = ""  # what came of switching the recursion off, where it passed


class WrittenAnswer(Struct, frozen=True, omit_defaults=True):
    number: int
    text: str
    place: Frame | None = None  # where it begins


class CriterionResult(Struct, kw_only=True, omit_defaults=True):
    id: str
    title: str
    status: Status
    score: Points
    max_score: Points
    reason: str = ""  # why it was skipped
    problems: list[Problem] = []  # those that belong to no single test
    tests: list[TestResult] = []
    findings: list[Finding] = []
    recursion: list[RecursionEvidence] = []
    answers: list[WrittenAnswer] = []
    shared_isolation: bool = False
    marked: bool = False  # a person gave the score
    for_marker: list[str] = []  # what the tests saw and cannot judge; for staff only
    watched: Picture | None = None  # what `grader watch` is to show
    recorded: dict[str, bytes] = {}  # what `grader record` is to write, by its path
    untested: Points = 0  # the part of `max_score` that a self-test could not try
    extra_credit: bool = False  # its `max_score` is no part of the submission's
    extra_score: Points = 0  # the part of `score` that single tests gave on top of their share

    @property
    def extra_earned(self) -> Points:
        return self.score if self.extra_credit else self.extra_score

    @property
    def failed_extra_tests(self) -> list[str]:
        """Their ids. They leave the criterion's status as it is."""
        return [test.id for test in self.tests if test.extra_credit and test.status == "failed"]


class GateResult(Struct, kw_only=True, omit_defaults=True):
    """A condition without which the score is 0, or that of each criterion that uses the file."""

    id: str
    title: str
    status: Status
    problems: list[Problem] = []
    scope: Scope = "assignment"


class Person(Struct, frozen=True):
    name: str = ""
    login: str = ""


class Declaration(Struct, frozen=True):
    """What a student's own file says of their pair."""

    file: str
    people: tuple[Person, ...]
    has_work: bool  # code came with it
    fault: str = ""  # why the file could not be read


class Identity(Struct, kw_only=True, frozen=True, omit_defaults=True):
    """Who a student is, as far as the download and the roster say."""

    name: str = ""
    section: str = ""
    email: str = ""
    login: str = ""
    number: str = ""  # the institution's: SIS id, student id or OrgDefinedId
    lms_id: str = ""  # the LMS's own: Canvas's user id, or Moodle's participant number


class HandIn(Struct, kw_only=True, frozen=True, omit_defaults=True):
    """What the download says of one attempt. Nothing here comes from file times."""

    time: str = ""  # ISO 8601, with no offset where the download names no zone
    late: bool | None = None  # where the download carries a flag
    label: str = ""  # its folder or prefix in the download, which feedback must repeat
    group: str = ""
    repository: str = ""  # its name on GitHub Classroom, where the roster gives it
    extension: str = ""  # the end of one that the LMS granted, like `time`; else the LMS's words
    undecided: bool = False  # in a final result: it may be late, and no penalty was taken


class Adjustment(Struct, kw_only=True, frozen=True, omit_defaults=True):
    """A change after the automatic run. The student sees it with its reason."""

    kind: Literal["deduction", "addition", "comment", "mark", "extension", "override", "late"]
    points: Points = 0  # the change to the score
    reason: str = ""
    place: Frame | None = None


class SubmissionResult(Struct, kw_only=True):
    id: str
    status: Literal["graded", "missing", "grader_error"]
    score: Points | None
    max_score: Points
    identity: Identity = field(default_factory=Identity)
    hand_in: HandIn = field(default_factory=HandIn)
    adjustments: list[Adjustment] = []
    automatic_score: Points | None = None  # before the adjustments, where there are any
    gates: list[GateResult] = []
    criteria: list[CriterionResult] = []
    notes: list[str] = []  # on the files, such as what was repaired; the student sees these
    repaired: bool | None = None  # a name, folder or encoding; None where that was not recorded
    attention: list[str] = []  # what needs a person; for staff only
    # Failures that a second opinion did not confirm; for staff only. `export` waits for a review.
    disputes: list[str] = []
    in_conflict: bool = False  # two markers disagree, so `export` waits
    error: str = ""  # the grader's own failure; for staff only
    sources: dict[str, str] = {}  # the files that were checked, as they were read
    confinement: list[str] = []  # the layers that were on
    declaration: Declaration | None = None
    partner: str = ""  # an id; like `work_of`, only in a final result
    work_of: str = ""  # whose submission was judged, if not this student's
    extra_credit_cap: Points | UnsetType = UNSET  # unset, it is left out of the JSON

    @property
    def awaits_partner(self) -> bool:
        return self.status == "missing" and self.declaration is not None

    @property
    def unmarked(self) -> Points:
        """The points that the instructor has still to mark."""
        return total(one.max_score for one in self.criteria if one.status == "unmarked")

    @property
    def extra_earned(self) -> Points:
        return total(one.extra_earned for one in self.criteria)

    @property
    def over_cap(self) -> Points:
        """The extra credit that was earned, and does not count."""
        return over_cap(self.extra_earned, self.extra_credit_cap)

    @property
    def extra_counted(self) -> Points:
        return total([self.extra_earned, -self.over_cap])

    @property
    def passes_ordinary_work(self) -> bool:
        """Nothing failed, extra credit aside."""
        statuses = [one.status for one in self.criteria if not one.extra_credit]
        statuses += [gate.status for gate in self.gates]
        return self.status == "graded" and "failed" not in statuses

    @property
    def is_faultless(self) -> bool:
        missed = (one.status == "failed" or one.failed_extra_tests for one in self.criteria)
        return self.passes_ordinary_work and not any(missed)


class SuiteTest(NamedTuple):
    name: str
    weight: float | None
    hidden: bool


class SolutionRun(Struct, kw_only=True, omit_defaults=True):
    """How the reference solution fared on one criterion that runs code."""

    why_shared: str = ""  # what made it fail in split isolation, where `auto` chose shared
    failed: list[str] = []  # the ids of tests; "" for a failure that belongs to none
    skipped: list[str] = []
    fault: str = ""  # why it failed, with the remedy
    suites: dict[str, list[SuiteTest]] = {}  # the tests of each, where there are several
    worth: Points = 0  # the sum of the weights of the ordinary tests that counted


class SolutionCheck(Struct, kw_only=True, omit_defaults=True):
    """What the reference solution showed, before any student was judged. For staff only."""

    present: bool = False
    gates: dict[str, str] = {}  # the fault, for each that it failed
    criteria: dict[str, SolutionRun] = {}
    warnings: list[str] = []
    # The packages and files that it failed without. So does other work, wherever it needs them.
    lacked: list[str] = []

    @property
    def faults(self) -> list[str]:
        return [*self.gates.values(), *(one.fault for one in self.criteria.values() if one.fault)]

    @property
    def shared(self) -> dict[str, str]:
        """The criteria for which it chose shared isolation, each with the reason."""
        return {id: one.why_shared for id, one in self.criteria.items() if one.why_shared}


class ExtraCredit(Struct, frozen=True, omit_defaults=True):
    """What an assignment's settings say of it."""

    criteria: tuple[str, ...] = ()  # the ids of those that are extra credit as a whole
    cap: Points | None = None


class Run(Struct, kw_only=True):
    """What `results.json` holds besides the submissions."""

    format: int = FORMAT
    grader: str
    title: str
    max_score: Points
    criteria: dict[str, str] = field(default_factory=dict)  # id to title, in rubric order
    confinement: list[str] = []
    download: str = ""  # the kind of source, such as "Canvas"; "" for a plain folder
    ignored: list[str] = []  # entries of the source that are nobody's submission
    warnings: list[str] = []  # about the run as a whole, such as its review sheet or deadline
    solution: SolutionCheck = field(default_factory=SolutionCheck)
    extra_credit: ExtraCredit | UnsetType = UNSET

    @property
    def extra_criteria(self) -> tuple[str, ...]:
        return () if self.extra_credit is UNSET else self.extra_credit.criteria
