"""Each known-wrong solution fails what it should, and which of them a self-test would miss."""

from collections.abc import Iterator

from msgspec.structs import replace

from grader.authoring.remarks import Remark, failures_of
from grader.authoring.verifier import Verifier
from grader.authoring.wrong_folder import GATES, Wrong
from grader.report.failures import fails_a_gate
from grader.results import SubmissionResult, TestResult
from grader.text.wording import counted, listed

ADD_A_TEST = "Add a test that catches its mistake."


def check_wrong(verifier: Verifier, solutions: list[Wrong]) -> Iterator[Remark]:
    if not solutions:
        advice = "Put the mistakes that you expect there, to see that the suites catch them."
        yield Remark("note", "There are no solutions in wrong/.", [advice])
        return
    judged = list(zip(solutions, verifier.judge([wrong.files for wrong in solutions]), strict=True))
    remarks = [remark for pair in judged for remark in _remarks_on(*pair)]
    yield from remarks
    if all(remark.level != "fault" for remark in remarks):
        count = counted(len(solutions), "solution")
        yield Remark("ok", f"wrong/ holds {count}, and each fails what it should.")
    caught = [(wrong, result) for wrong, result in judged if _failed(result)]
    if caught:
        yield _caught_only_when_graded(
            verifier, [wrong for wrong, result in caught if not _is_seen(result)]
        )


def _failed(result: SubmissionResult) -> set[str]:
    failed = {one.id for one in result.criteria if one.status == "failed" or one.failed_extra_tests}
    return {GATES} if fails_a_gate(result) else failed


def _remarks_on(wrong: Wrong, result: SubmissionResult) -> Iterator[Remark]:
    name, failed = f"wrong/{wrong.name}", _failed(result)
    if result.status != "graded":
        yield Remark("fault", f"{name} could not be graded.", failures_of(result))
    elif fails_a_gate(result) and GATES not in (wrong.expected or ()):
        remedy = f'Fix it, or if that is its point, list it with ["{GATES}"] in expected.toml.'
        headline = f"{name} fails a gate, so no test was tried on it."
        details = [*failures_of(result), remedy]
        yield Remark("note" if wrong.expected is None else "fault", headline, details)
    elif wrong.expected is not None:
        yield from _mismatches(name, wrong.expected, result)
    elif not failed:
        yield Remark("fault", f"{name} gets full marks.", [ADD_A_TEST])


def _mismatches(name: str, expected: frozenset[str], result: SubmissionResult) -> Iterator[Remark]:
    failed = _failed(result)
    forfeited = {one.id for one in result.criteria if one.status == "skipped"}
    if missed := sorted(expected - failed - forfeited):
        yield Remark("fault", f"{name} passes {listed(missed)}, which it must fail.", [ADD_A_TEST])
    # Like any other work, it may leave the extra credit undone.
    optional = {one.id for one in result.criteria if one.extra_credit or one.status == "passed"}
    if extra := sorted(failed - expected - optional):
        only = replace(result, criteria=[one for one in result.criteria if one.id in extra])
        details = [*failures_of(only), "If that is right, say so in wrong/expected.toml."]
        yield Remark("fault", f"{name} fails {listed(extra)}, which it must pass.", details)


def _is_seen(result: SubmissionResult) -> bool:
    """Whether it is already plain that a self-test fails too, which saves running one."""
    return fails_a_gate(result) or any(
        one.status == "failed"
        and (one.findings or any(_is_public_failure(test) for test in one.tests))
        for one in result.criteria
    )


def _is_public_failure(test: TestResult) -> bool:
    # A missed bug is named in the report, yet a self-test does not try it.
    of_tester = test.problem is not None and test.problem.cause == "weak_tests"
    return test.status == "failed" and not test.hidden and not of_tester


def _caught_only_when_graded(verifier: Verifier, suspects: list[Wrong]) -> Remark:
    results = verifier.judge([wrong.files for wrong in suspects], public_only=True)
    names = [
        f"wrong/{wrong.name}"
        for wrong, result in zip(suspects, results, strict=True)
        if result.is_faultless
    ]
    if not names:
        return Remark("ok", "No mistake is caught by hidden tests alone.")
    advice = "A student with such a mistake has no warning. If that is unfair, add a public test."
    return Remark("note", "These pass every public test, and then lose points:", [*names, advice])
