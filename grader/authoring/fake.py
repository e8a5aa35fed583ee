"""Find the tests that are passed by a fake, whose every answer claims to equal anything."""

from collections.abc import Iterator

from msgspec.structs import replace

from grader.assignment import Gates
from grader.assignment.criteria import SuiteCriterion
from grader.authoring.fake_source import fake_source
from grader.authoring.remarks import Remark, failures_of, first_few
from grader.authoring.trials import Trials
from grader.results import CriterionResult
from grader.source.facts import parse
from grader.text.decoding import decode
from grader.text.files import Files
from grader.text.wording import counted, listed

REMEDY = "Add a test that only a real answer passes, such as one of its type or with `is`."


def check_fake(trials: Trials, solution: Files, starter: Files) -> Iterator[Remark]:
    settings = trials.assignment.settings
    suites = [one for one in settings.criteria if isinstance(one, SuiteCriterion)]
    if not suites:
        return
    # Nothing may keep a test from running. A real cheat would get past the gates.
    thorough = trials.with_settings(
        criteria=tuple(replace(one, all_or_nothing=False, required=False) for one in suites),
        gates=Gates(scripts=settings.gates.scripts),
    )
    (result,) = thorough.judge([_fake_of(solution, starter)])
    judged = list(zip(suites, result.criteria, strict=False))
    remarks = [remark for pair in judged for remark in _remarks_on(*pair)]
    yield from remarks
    tried = {one.id for one in result.criteria if one.tests}
    if untried := [one.id for one in suites if one.id not in tried]:
        causes = replace(result, criteria=[one for one in result.criteria if not one.tests])
        headline = f"The fake could not be tried on {listed(untried)}."
        yield Remark("note", headline, failures_of(causes))
    elif not remarks:
        yield Remark("ok", "An always-equal fake passes no test.")


def _fake_of(solution: Files, starter: Files) -> Files:
    return {
        name: fake_source(parse(decode(data).text)).encode()
        if name.endswith(".py")
        else starter.get(name) or b"Anything\n"
        for name, data in solution.items()
    }


def _remarks_on(criterion: SuiteCriterion, result: CriterionResult) -> Iterator[Remark]:
    passed = [test.id for test in result.tests if test.status == "passed"]
    if not passed:
        return
    total = len(result.tests)
    in_full = len(passed) == total if criterion.all_or_nothing else result.status == "passed"
    if in_full:
        headline = f"An always-equal fake passes {criterion.id!r} in full."
        yield Remark("fault", headline, [*first_few(passed), REMEDY])
    else:
        share = f"{len(passed)} of {counted(total, 'test')}"
        yield Remark("note", f"An always-equal fake passes {share} in {criterion.id!r}:", passed)
