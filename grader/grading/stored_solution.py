"""The reference solution's check, kept so that later runs judge by the same findings."""

from msgspec import Struct

from grader.grading.store import Store
from grader.results import SolutionCheck, SolutionRun

FILE = "solution.json"


class StoredSolution(Struct, frozen=True):
    conditions: str
    check: SolutionCheck
    keys: dict[str, str] = {}  # of each criterion


def keep_solution(
    store: Store, conditions: str, check: SolutionCheck, keys: dict[str, str]
) -> None:
    store.keep(FILE, StoredSolution(conditions, check, keys))


def kept_solution(store: Store, conditions: str) -> SolutionCheck | None:
    kept = store.kept(FILE, StoredSolution)
    return kept.check if kept and kept.conditions == conditions else None


def reusable_solution(store: Store, conditions: str) -> SolutionCheck | None:
    """A fault is looked at again, since its cause may have been on the machine."""
    check = kept_solution(store, conditions)
    return check if check and check.present and not check.faults else None


def settled_criteria(store: Store, keys: dict[str, str]) -> dict[str, SolutionRun | None]:
    """Those that the solution passed, and that have not changed since."""
    kept = store.kept(FILE, StoredSolution)
    if not kept or not kept.check.present or kept.check.gates:
        return {}
    runs = {id: kept.check.criteria.get(id) for id in keys if kept.keys.get(id) == keys[id]}
    # A warning does not say which criterion it is about, but none is about a suite that ran.
    return {
        id: run for id, run in runs.items() if (not run.fault if run else not kept.check.warnings)
    }
