"""The conventions criterion: headers, docstrings, named constants and pydoc's pages."""

from grader.judge.case import Case
from grader.judge.criteria.conventions import ConventionsCriterion
from grader.judge.criteria.conventions.constants import constant_problems
from grader.judge.criteria.conventions.documentation import docstring_problems, pydoc_problems
from grader.judge.criteria.headers import header_problems, top_of
from grader.judge.criteria.scoring import Part, score_named_parts
from grader.results import CriterionResult


def check_conventions(criterion: ConventionsCriterion, case: Case) -> CriterionResult:
    sources = case.sources
    paths = criterion.files or case.assignment.settings.files
    trees = {path: sources.trees[path] for path in paths if path in sources.trees}
    parts = []
    if criterion.header:
        tops = {path: top_of(sources.texts[path], tree) for path, tree in trees.items()}
        prose = {path: cells for path, cells in case.submission.prose.items() if cells}
        for path in tops.keys() & prose.keys():  # where a notebook has its header
            tops[path] += "".join(f"\n{text}" for _, text in prose[path][:2])
        faults = list(header_problems(tops, criterion.header))
        for fault in faults:  # those lines are no lines of the file
            fault.frames = [frame for frame in fault.frames if frame.file not in prose]
        parts.append(Part("header", "File headers", faults))
    if criterion.docstrings:
        parts.append(Part("docstrings", "Docstrings", list(docstring_problems(trees))))
    if criterion.constants:
        found = constant_problems(criterion.constants, sources.trees)
        ours = [problem for problem in found if problem.frames[0].file in trees]
        parts.append(Part("constants", "Constants are used by name", ours))
    if criterion.pydoc:
        parts.append(Part("pydoc", "Pages from pydoc", list(pydoc_problems(criterion.pydoc, case))))
    return score_named_parts(criterion, parts)
