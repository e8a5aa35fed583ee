"""Have the chosen tool read a student's code."""

from grader.judge.case import Case
from grader.judge.criteria.style import StyleCriterion
from grader.judge.criteria.style.cells import without_artefacts
from grader.judge.criteria.style.check import pycodestyle_findings
from grader.judge.criteria.style.linters import linter_findings
from grader.judge.criteria.style.marks import mark_style
from grader.results import CriterionResult


def judge_style(criterion: StyleCriterion, case: Case) -> CriterionResult:
    sources = case.sources.required_part()
    if criterion.tool == "pycodestyle":
        findings, unfinished = pycodestyle_findings(criterion, sources)
    else:
        findings, unfinished = linter_findings(criterion, sources, case.sandboxes)
        case.attention.extend(filter(None, [unfinished]))
    findings = without_artefacts(findings, case.submission, sources)
    stand_alone = case.assignment.settings.gates.scope == "criterion"
    return mark_style(criterion, sources, findings, unfinished, stand_alone=stand_alone)
