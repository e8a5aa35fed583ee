"""Find the tests that pass work which computes nothing: an outline, or an always-equal fake."""

import ast
from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import NamedTuple

from msgspec.structs import replace

from grader.assignment import Assignment, Gates
from grader.assignment.criteria import PartsCriterion, SuiteCriterion
from grader.authoring.remarks import Remark, failures_of, first_few
from grader.authoring.verifier import Verifier
from grader.judge.criteria.doctest import DoctestCriterion
from grader.results import CriterionResult, SubmissionResult
from grader.source.checks import has_a_check
from grader.source.facts import parse
from grader.source.notebooks.files import as_python
from grader.source.suite_files import SuiteFiles
from grader.text.decoding import decode
from grader.text.files import Files
from grader.text.wording import counted, listed

REMEDY = "Add a test that only a real answer passes, such as one of its type or with `is`."
ALWAYS_EQUAL = """
class _AlwaysEqual:
    def __init__(self, *args, **kwargs): pass
    def _yes(self, *args): return True
    def _again(self, *args, **kwargs): return _AlwaysEqual()
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __contains__ = __bool__ = _yes
    __call__ = __getitem__ = __abs__ = __round__ = __neg__ = _again
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _again
    __truediv__ = __rtruediv__ = _again
    def __ne__(self, other): return False
    def __hash__(self): return 0
    def __iter__(self): return iter(())
    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return _AlwaysEqual()
"""
NOTHING = """
class _Nothing:
    def __init__(self, *args, **kwargs): pass
"""
EXCEPTION_ENDINGS = ("Error", "Exception", "Warning")
ONLY_A_FAILURE_COUNTS = "What a test prints or returns costs nothing. Check answers with `assert`."


class Style(NamedTuple):
    """Of a module that has the solution's names and none of its code."""

    prelude: str
    base: str  # of its classes
    answer: str


FAKE = Style(ALWAYS_EQUAL, "_AlwaysEqual", "_AlwaysEqual()")
OUTLINE = Style(NOTHING, "_Nothing", "None")


def check_fake(verifier: Verifier, solution: Files, starter: Files) -> Iterator[Remark]:
    settings = verifier.assignment.settings
    suites = [
        one for one in settings.criteria if isinstance(one, SuiteCriterion | DoctestCriterion)
    ]
    if not suites:
        return
    # Nothing may keep a test from running. A real cheat would get past the gates.
    thorough = verifier.with_settings(
        criteria=tuple(replace(one, all_or_nothing=False, required=False) for one in suites),
        gates=Gates(scripts=settings.gates.scripts),
    )
    result, outline = thorough.judge([_fake_of(solution, starter, one) for one in (FAKE, OUTLINE)])
    unchecked = dict(_criteria_without_checks(verifier.assignment, suites, outline))
    yield from unchecked.values()
    if broken := next((one for one in (outline, result) if one.status != "graded"), None):
        name = "Work whose functions do nothing" if broken is outline else "An always-equal fake"
        yield Remark("fault", f"{name} gets a grader error, and so no score.", failures_of(broken))
        return
    judged = [
        pair for pair in zip(suites, result.criteria, strict=False) if pair[0].id not in unchecked
    ]
    shared = verifier.solution.shared if verifier.solution else {}
    remarks = [one for pair in judged for one in _remarks_on(*pair, pair[0].id in shared)]
    yield from remarks
    tried = {one.id for one in result.criteria if one.tests}
    if untried := [one.id for one in suites if one.id not in tried]:
        causes = replace(result, criteria=[one for one in result.criteria if not one.tests])
        headline = f"The fake could not be tried on {listed(untried)}."
        yield Remark("note", headline, failures_of(causes))
    elif not (remarks or unchecked):
        yield Remark("ok", "An always-equal fake passes no test.")


def _criteria_without_checks(
    assignment: Assignment, criteria: Sequence[PartsCriterion], outline: SubmissionResult
) -> Iterator[tuple[str, Remark]]:
    """Those whose points wrong work gets too, by their ids."""
    files = SuiteFiles(assignment)
    results = {one.id: one for one in outline.criteria}
    for criterion in (one for one in criteria if one.points):
        if isinstance(criterion, SuiteCriterion):
            modules = files.reached_from([*criterion.first_suites, *criterion.hidden_suites])
            if not any(has_a_check(parse(files.text(module))) for module in modules):
                headline = f"The tests of {criterion.id!r} check nothing, so wrong work passes."
                yield criterion.id, Remark("fault", headline, [ONLY_A_FAILURE_COUNTS])
                continue
        if criterion.id in results and _passes_in_full(criterion, results[criterion.id]):
            headline = f"Work whose functions do nothing passes {criterion.id!r} in full."
            yield criterion.id, Remark("fault", headline, [ONLY_A_FAILURE_COUNTS])


def _passes_in_full(criterion: PartsCriterion, result: CriterionResult) -> bool:
    ordinary = [test.status for test in result.tests if not test.extra_credit]
    return set(ordinary) == {"passed"} if criterion.all_or_nothing else result.status == "passed"


def _fake_of(solution: Files, starter: Files, style: Style) -> Files:
    return {
        name: fake_source(parse(decode(data).text), style).encode()
        if name.endswith(".py")
        else starter.get(name) or b"Anything\n"
        for name, data in as_python(solution).items()
    }


def _remarks_on(
    criterion: PartsCriterion, result: CriterionResult, was_told: bool
) -> Iterator[Remark]:
    """`was_told`: an earlier note has said that this criterion can be forged."""
    passed = [test.id for test in result.tests if test.status == "passed"]
    if not passed:
        return
    total = len(result.tests)
    if _passes_in_full(criterion, result):
        headline = f"An always-equal fake passes {criterion.id!r} in full."
        yield Remark("note" if was_told else "fault", headline, [*first_few(passed), REMEDY])
    else:
        share = f"{len(passed)} of {counted(total, 'test')}"
        yield Remark("note", f"An always-equal fake passes {share} in {criterion.id!r}:", passed)


def fake_source(tree: ast.Module, style: Style = FAKE) -> str:
    """A module that has the same names, and does nothing."""
    # Imports stay, since a package may pass on the names of its modules.
    imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    return "\n".join([*map(ast.unparse, imports), style.prelude, *_definitions(tree, style), ""])


def _definitions(scope: ast.AST, style: Style) -> Iterator[str]:
    for node in ast.iter_child_nodes(scope):
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                if not name.startswith("__") and not _is_property(node):
                    keyword = "async def" if isinstance(node, ast.AsyncFunctionDef) else "def"
                    yield f"{keyword} {name}(*args, **kwargs): return {style.answer}"
            case ast.ClassDef(name):
                body = "\n".join(_definitions(node, style)) or "pass"
                yield f"class {name}({_base(node) or style.base}):\n{indent(body, '    ')}"
            case ast.Name(name, ast.Store()):
                if not name.startswith("__"):
                    yield f"{name} = {style.answer}"
            case _:
                yield from _definitions(node, style)


def _is_property(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """These are left to `__getattr__`."""
    names = map(ast.unparse, function.decorator_list)
    return any(name.endswith(("property", ".setter", ".deleter")) for name in names)


def _base(cls: ast.ClassDef) -> str:
    """`pytest.raises` needs an exception class to stay one."""
    names = [cls.name, *map(ast.unparse, cls.bases)]
    return "Exception" if any(name.endswith(EXCEPTION_ENDINGS) for name in names) else ""
