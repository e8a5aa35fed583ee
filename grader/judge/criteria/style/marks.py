"""Turn a tool's findings into points, and into a summary for the student."""

import ast
from collections import Counter

from msgspec.structs import replace

from grader.judge.criteria.scoring import pass_or_fail
from grader.judge.criteria.style import StyleCriterion
from grader.results import CriterionResult, Finding, Problem, as_points, exact
from grader.source.student_code import Sources
from grader.text.numbers import points
from grader.text.wording import counted, listed, plural

MAX_FINDINGS = 300
NOT_CHECKED = (
    "Style can be checked only in code that compiles, so {} loses all that style can cost."
)
NO_CODE = "There is no code yet whose style could be checked."
OUTLINE = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Pass, ast.Raise)
SILENCERS = {"pylint": "# pylint: disable"}


def files_to_check(sources: Sources) -> dict[str, str]:
    return {
        path: text
        for path, text in sources.texts.items()
        if path in sources.trees and (text.strip() or path.rpartition("/")[2] != "__init__.py")
    }


def mark_style(
    criterion: StyleCriterion,
    sources: Sources,
    findings: list[Finding],
    unfinished: str,
    *,
    stand_alone: bool = False,
) -> CriterionResult:
    """`unfinished` says why the tool did not get through the code."""
    broken = [path for path in sources.texts if path not in sources.trees]
    has_code = any(map(_has_code, sources.trees.values()))
    if stand_alone and not (has_code or broken):
        return pass_or_fail(criterion, [Problem(cause="style", message=NO_CODE)])
    # Where files stand alone, handing in a broken one must cost little more than leaving it out.
    costs_all = bool(broken) and not (stand_alone and has_code and criterion.deduct_per_kind)
    lines = {frame.file: frame.line for one in sources.problems for frame in one.frames}
    findings = [
        *findings,
        *(Finding(f, lines.get(f) or 1, 1, "E901", "the file does not compile") for f in broken),
    ]
    order = {path: index for index, path in enumerate(sources.texts)}
    findings.sort(key=lambda one: (order[one.file], one.line, one.column, one.code))
    problems = [Problem(cause="style", message=unfinished)] if unfinished else []
    if findings:
        problems = [_summary(criterion, findings)]
    if costs_all:
        problems[0].hint = NOT_CHECKED.format(listed(broken))
    result = replace(pass_or_fail(criterion, problems), findings=_shown(findings))
    if problems and criterion.deduct_per_kind:
        most = min(exact(criterion.points), exact(criterion.deduct_at_most or criterion.points))
        kinds = len({finding.code for finding in findings})
        # Code that was not read in full may have every kind.
        each = most if costs_all or unfinished else exact(criterion.deduct_per_kind)
        result.score = as_points(exact(criterion.points) - min(most, max(kinds, 1) * each))
    return result


def _has_code(tree: ast.Module) -> bool:
    """More than the outline that a starter has."""
    return any(
        isinstance(node, ast.stmt)
        and not isinstance(node, OUTLINE)
        and not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        for node in ast.walk(tree)
    )


def _shown(findings: list[Finding]) -> list[Finding]:
    """The first ones, and one of each later kind."""
    first = findings[:MAX_FINDINGS]
    later = {finding.code: finding for finding in reversed(findings[MAX_FINDINGS:])}
    seen = {finding.code for finding in first}
    return first + [finding for code, finding in reversed(later.items()) if code not in seen]


def _summary(criterion: StyleCriterion, findings: list[Finding]) -> Problem:
    counts = Counter(finding.code for finding in findings[:MAX_FINDINGS]).most_common()
    kinds = listed((f"{code} ({count})" if count > 1 else code for code, count in counts), 6)
    if len(findings) > MAX_FINDINGS:
        amount = f"more than {MAX_FINDINGS} style faults. The first {MAX_FINDINGS} are"
    else:
        amount = counted(len(findings), "style fault")
    message = f"{criterion.tool} found {amount}: {kinds}."
    return Problem(cause="style", message=message, hint="" if criterion.hint else _rule(criterion))


def _rule(criterion: StyleCriterion) -> str:
    rule = "These points need code with no style faults."
    if each := criterion.deduct_per_kind:
        most = min(criterion.points, criterion.deduct_at_most or criterion.points)
        cost = f"{points(each)} {plural('point', each)}"
        rule = f"Each kind of fault costs {cost}, however often it comes, up to {points(most)}."
    return f"{rule} A {SILENCERS.get(criterion.tool, '# noqa')} comment hides none."
