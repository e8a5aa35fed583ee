"""Have the chosen tool read a student's code."""

from grader.judge.case import Case
from grader.judge.criteria.style import StyleCriterion
from grader.judge.criteria.style.cells import without_artefacts
from grader.judge.criteria.style.check import pycodestyle_findings
from grader.judge.criteria.style.linters import linter_findings
from grader.judge.criteria.style.marks import mark_style
from grader.results import CriterionResult, Finding

Found = tuple[list[Finding], str]  # with why the tool did not finish, if it did not


def judge_style(criterion: StyleCriterion, case: Case) -> CriterionResult:
    sources = case.sources.required_part()

    def find() -> Found:
        if criterion.tool == "pycodestyle":
            return pycodestyle_findings(criterion, sources)
        return linter_findings(criterion, sources, case.sandboxes)

    findings, unfinished = case.seen(criterion, find, Found)
    if criterion.tool != "pycodestyle":
        case.attention.extend(filter(None, [unfinished]))
    findings = without_artefacts(findings, case.submission, sources)
    stand_alone = case.assignment.settings.gates.scope == "criterion"
    return mark_style(criterion, sources, findings, unfinished, stand_alone=stand_alone)
