"""The reference solution's check, kept so that later runs judge by the same findings."""

from msgspec import Struct

from grader.grading.store import Store
from grader.results import SolutionCheck

FILE = "solution.json"


class StoredSolution(Struct, frozen=True):
    conditions: str
    check: SolutionCheck


def keep_solution(store: Store, conditions: str, check: SolutionCheck) -> None:
    store.keep(FILE, StoredSolution(conditions, check))


def kept_solution(store: Store, conditions: str) -> SolutionCheck | None:
    kept = store.kept(FILE, StoredSolution)
    return kept.check if kept and kept.conditions == conditions else None


def reusable_solution(store: Store, conditions: str) -> SolutionCheck | None:
    """A fault is looked at again, since its cause may have been on the machine."""
    check = kept_solution(store, conditions)
    return check if check and check.present and not check.faults else None
