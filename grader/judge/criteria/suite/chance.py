"""What a suite and a student's code do with clocks and random numbers, going by their source."""

import hashlib
import math
from typing import NamedTuple

from grader.source.student_code import Sources
from grader.source.suite_files import SuiteFiles

REAL_SLEEP_SECONDS = 10  # where code may notice a sleep that was skipped
DRAWING = ("random", "numpy")


class Habits(NamedTuple):
    sleeps: float  # for how many seconds `time.sleep` must take real time
    suite_seeds: bool
    anyone_seeds: bool
    suite_draws: bool
    student_draws: bool


def habits_of(suites: list[str], files: SuiteFiles, sources: Sources) -> Habits:
    facts = files.facts(suites)
    may_notice = facts.reads_the_systems_clock or sources.reads_the_systems_clock
    imported = {*sources.imported, *files.provided_imports}
    return Habits(
        sleeps=math.inf
        if facts.reads_a_clock or facts.starts_programs or facts.sets_an_alarm
        else may_notice * REAL_SLEEP_SECONDS,
        suite_seeds=facts.seeds,
        anyone_seeds=facts.seeds or files.provided_seeds or sources.seeds,
        suite_draws=not facts.modules.isdisjoint(DRAWING),
        student_draws=any(name.partition(".")[0] in DRAWING for name in imported),
    )


def students_seed(name: str) -> str:
    """The suite is seeded with the name itself, which must not reach the student's code."""
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()
