"""Tell the workers what the last grading can spare them."""

from msgspec.structs import replace

from grader.assignment.criteria import SuiteCriterion
from grader.grading.store import GradingRun, Store
from grader.grading.stored_solution import reusable_solution, settled_criteria
from grader.grading.workers.messages import Setup
from grader.submission import Entry


def with_what_is_known(
    setup: Setup, grading: GradingRun, entries: list[Entry], store: Store
) -> Setup:
    settled = settled_criteria(store, solution_keys(setup))
    suites = [one for one in setup.assignment.settings.criteria if isinstance(one, SuiteCriterion)]
    has_same_suites = all(one.id in settled for one in suites)
    is_all_known = has_same_suites and all(_is_same_work(one, grading, store) for one in entries)
    solution = reusable_solution(store, grading.conditions)
    return replace(setup, solution=solution, settled=settled, expects_runs=not is_all_known)


def solution_keys(setup: Setup) -> dict[str, str]:
    """By criterion. The solution's check also adds up the weights."""
    if setup.keys is None:
        return {}
    keys = {}
    for one in setup.assignment.settings.criteria:
        weights = {name: test.weight for name, test in getattr(one, "tests", {}).items()}
        given = {name: weight for name, weight in weights.items() if weight is not None}
        keys[one.id] = f"{setup.keys.criteria[one.id]} {weights if given else ''}"
    return keys


def _is_same_work(entry: Entry, grading: GradingRun, store: Store) -> bool:
    return bool(store.of_same_work(entry.id, grading.keys[entry.id])) and store.has_runs(entry.id)
