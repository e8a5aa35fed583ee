"""Turn the outcomes of a criterion's tests into points, and into what a student may see."""

from collections.abc import Iterable
from fractions import Fraction

from msgspec.structs import replace

from grader.assignment.criteria import SuiteCriterion, TestSettings
from grader.assignment.selection import is_selected, spellings
from grader.errors import GraderError
from grader.judge.criteria.scoring import give_extra, share_points, unjudged
from grader.judge.runner.outcomes import Collected, Outcome
from grader.results import CriterionResult, Problem, Status, SuiteTest, TestResult, as_points, exact
from grader.source.listed_tests import listed_tests
from grader.source.suite_files import SuiteFiles
from grader.text.numbers import points
from grader.text.wording import did_you_mean, natural_order

HIDDEN_FAILURE = "Your code failed a hidden test."
PART_OF_ITS_POINTS = "This test gave part of its points."
OUT_OF_TIME = "The time for your submission ran out, so the remaining tests were not run."
ONLY_EXTRA_IS_PUBLIC = "Its ordinary tests are hidden. They run when your work is graded."
MOST_FOR_MARKER = 20

TestRun = tuple[Collected, Outcome | None]


def names_of(test: Collected) -> list[str]:
    """The keys of `tests` that can mean this test, most particular first."""
    bare = test.name.partition("[")[0]
    owner, _, function = bare.rpartition("::")
    return [test.name, test.name.removeprefix(f"{owner}::"), bare, function, owner]


def settings_for(test: Collected, criterion: SuiteCriterion) -> TestSettings:
    found = (criterion.tests[name] for name in names_of(test) if name in criterion.tests)
    return next(found, TestSettings())


def is_chosen(test: Collected, criterion: SuiteCriterion) -> bool:
    return is_selected(criterion.only, test.suite, test.name)


def suites_in_use(criterion: SuiteCriterion, files: SuiteFiles) -> list[str]:
    """Without those that have nothing of `only`, unless a name is made as the suite runs."""
    holders = [files.may_define(name, criterion.suites) for name in criterion.only]
    if not (holders and all(holders)):
        return list(criterion.suites)
    return [suite for suite in criterion.suites if any(suite in some for some in holders)]


def is_hidden(test: Collected, criterion: SuiteCriterion) -> bool:
    chosen = settings_for(test, criterion).hidden
    return criterion.suites.get(test.suite, True) or (test.hidden if chosen is None else chosen)


def is_extra(test: Collected, criterion: SuiteCriterion) -> bool:
    """A table that only gives one case a hint must not make that case ordinary work."""
    said = (criterion.tests[key].extra_credit for key in names_of(test) if key in criterion.tests)
    return next((one for one in said if one is not None), False)


def extra_functions(
    criterion: SuiteCriterion, suites: Iterable[str], files: SuiteFiles
) -> dict[str, list[str]]:
    """By suite, the test functions that are extra credit, such as "TestStack::test_push"."""
    found: dict[str, list[str]] = {}
    for suite in suites if criterion.has_extra_tests else ():
        for test in tests_not_loaded(suite, files.text(files.assignment.folder / suite), None):
            if is_extra(test, criterion):
                found.setdefault(suite, []).append(test.name)
    return found


def check_selected_tests_exist(criterion: SuiteCriterion, collected: list[Collected]) -> None:
    known = {name for test in collected for name in spellings(test.suite, test.name)}
    _check_names("only", criterion.only, known, "the suite does not have")


def check_named_tests_exist(criterion: SuiteCriterion, tests: list[Collected]) -> None:
    known = {name for test in tests for name in names_of(test) if name}
    lack = "is not among the tests of `only`" if criterion.only else "the suite does not have"
    _check_names("tests", criterion.tests, known, lack)


def _check_names(key: str, names: Iterable[str], known: set[str], lack: str) -> None:
    for name in names:
        if name not in known:
            cause = f"`{key}` in assignment.toml names {name!r}, which {lack}."
            raise GraderError(f"{cause} {did_you_mean(name, known)}".strip())


def check_sum_of_weights(criterion: SuiteCriterion, tests: list[Collected]) -> None:
    ordinary = [test for test in tests if not is_extra(test, criterion)]
    found = as_points(sum(weights_of(ordinary, criterion), Fraction()))
    if criterion.points_are_weights and found != criterion.max_score:
        raise GraderError(
            f"The tests' weights come to {points(found)} when they run, but their source shows "
            f"{points(criterion.max_score)}. Write points = {points(found)} in assignment.toml."
        )


def tests_not_loaded(
    suite: str, text: str, known: list[SuiteTest] | None, only: tuple[str, ...] = ()
) -> list[Collected]:
    """What a suite that could not be loaded would have run. `known` is from the solution's run."""
    if known is None:
        listed = [one for one in listed_tests(text) for _ in range(one.cases_among(only, suite))]
        known = [SuiteTest(one.name, one.weight, one.hidden) for one in listed]
    return [
        Collected(
            suite=suite, name=name, title=name.replace("::", "."), weight=weight, hidden=hidden
        )
        for name, weight, hidden in known
    ]


def weights_of(tests: list[Collected], criterion: SuiteCriterion) -> list[Fraction]:
    # As on Gradescope, once a suite weighs its tests, one without a weight is worth nothing.
    default = 0 if any(test.weight for test in tests) else 1
    chosen = [(settings_for(test, criterion).weight, test.weight, default) for test in tests]
    return [max(Fraction(), exact(next(w for w in ways if w is not None))) for ways in chosen]


def share_earned(test: Collected, outcome: Outcome | None) -> Fraction:
    if outcome is None:
        return Fraction()
    if outcome.points is not None and test.weight:
        return min(Fraction(1), max(Fraction(), exact(outcome.points) / exact(test.weight)))
    return Fraction(outcome.status == "passed")


def falls_short(test: Collected, outcome: Outcome) -> bool:
    return outcome.status != "excused" and share_earned(test, outcome) < 1


def surplus(test: Collected, outcome: Outcome | None, weight: Fraction) -> Fraction:
    """What `set_score` gave above `weight`. Gradescope counts all of it, even at the weight 0."""
    if outcome is None or outcome.points is None:
        return Fraction()
    given = max(Fraction(), exact(outcome.points))
    if test.weight and test.weight > 0:
        return weight * max(Fraction(), given / exact(test.weight) - 1)
    return Fraction() if weight else given


def mark(
    criterion: SuiteCriterion, runs: list[TestRun], *, public_only: bool = False
) -> CriterionResult:
    """`runs` holds each test that counts, with no outcome if it never ran."""
    runs = sorted(runs, key=lambda run: (not run[0].number, natural_order(run[0].number)))
    ordinary = [run for run in runs if not is_extra(run[0], criterion)]
    extra = [run for run in runs if is_extra(run[0], criterion)]
    result = _mark_ordinary(criterion, ordinary) if ordinary else _untried(criterion, public_only)
    for run in extra:
        _mark_extra(criterion, run, result)
    for number, test in enumerate((test for test in result.tests if test.hidden), 1):
        test.name = f"Hidden test {number}"
    result.shared_isolation = criterion.isolation == "shared"
    for (_, outcome), test in zip([*ordinary, *extra], result.tests, strict=True):
        if outcome and (outcome.reveal or not test.hidden or test.status == "passed"):
            result.recursion += outcome.recursion
    quoted = (text for _, outcome in runs if outcome for text in outcome.for_marker)
    result.for_marker = list(dict.fromkeys(quoted))[:MOST_FOR_MARKER]
    return result


def _mark_ordinary(criterion: SuiteCriterion, runs: list[TestRun]) -> CriterionResult:
    weights = weights_of([test for test, _ in runs], criterion)
    if criterion.points and not any(weights) and not criterion.all_or_nothing:
        raise GraderError("Every test has the weight 0, so the points cannot be shared.")
    shares = [share_earned(*run) for run in runs]
    tests = [mark_test(*run, share, criterion) for run, share in zip(runs, shares, strict=True)]
    result = share_points(criterion, shares, weights, tests)
    if criterion.points and result.score == result.max_score:  # all that failed weighs nothing
        result.status = "passed"
    if not criterion.all_or_nothing:
        rate = exact(criterion.points) / sum(weights) if any(weights) else 1
        for run, test, weight in zip(runs, tests, weights, strict=True):
            if above := surplus(*run, weight):
                give_extra(result, test, rate * above)
    stopped_at_failure = criterion.all_or_nothing and any(test.problem for test in result.tests)
    if not stopped_at_failure and any(outcome is None for _, outcome in runs):
        result.problems.append(Problem(cause="timeout", message=OUT_OF_TIME))
    return result


def _untried(criterion: SuiteCriterion, public_only: bool) -> CriterionResult:
    if not public_only:
        raise GraderError(
            "Every test that runs is extra credit, so none can earn the criterion's own points. "
            "Set extra_credit = true on the criterion, and take it off its tests."
        )
    result = unjudged(criterion, "skipped", ONLY_EXTRA_IS_PUBLIC)
    return replace(result, untested=criterion.max_score)


def _mark_extra(criterion: SuiteCriterion, run: TestRun, result: CriterionResult) -> None:
    """It is worth its weight in points, whatever becomes of the other tests."""
    test, share = run[0], share_earned(*run)
    ways = (settings_for(test, criterion).weight, test.weight, 1)
    worth = max(Fraction(), exact(next(way for way in ways if way is not None)))
    entry = mark_test(*run, share, criterion)
    entry.extra_credit, entry.max_score = True, as_points(worth)
    result.tests.append(entry)
    give_extra(result, entry, worth * share + surplus(*run, worth))


def mark_test(
    test: Collected, outcome: Outcome | None, share: Fraction, criterion: SuiteCriterion
) -> TestResult:
    status: Status = "skipped" if outcome is None else "passed" if share == 1 else "failed"
    hidden = is_hidden(test, criterion)
    entry = TestResult(id=test.id, name=test.title, status=status, hidden=hidden)
    if outcome is None or status == "passed":
        return entry
    full = outcome.problem or Problem(cause="wrong_answer", message=PART_OF_ITS_POINTS)
    hint = settings_for(test, criterion).hint or criterion.hint
    if hidden and outcome.reveal:
        # What the code printed could hold every hidden input so far.
        entry.problem, entry.staff_problem = replace(full, output="", check="", call=""), full
    elif hidden or test.error_text is not None:
        message = HIDDEN_FAILURE if hidden else test.error_text or ""
        entry.problem, entry.staff_problem = Problem(cause="hidden", message=message), full
        entry.visibility = test.visibility if test.error_text is None else None
    else:
        entry.problem = full
    entry.problem.hint = " ".join(filter(None, [entry.problem.hint, hint]))
    return entry
