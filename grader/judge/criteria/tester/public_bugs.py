"""Check the settings for the bugs that a self-test plants."""

import ast

from grader.assignment import Assignment
from grader.errors import InputError
from grader.judge.criteria.tester import PublicBug, TesterCriterion
from grader.judge.criteria.tester.planted_bugs import read_kinds
from grader.source.subjects import Subject
from grader.text.wording import did_you_mean


def validate_public_bugs(
    criterion: TesterCriterion, assignment: Assignment, subject: Subject
) -> None:
    ids = [one.id for one in assignment.settings.criteria]
    earlier = ids[: ids.index(criterion.id)]
    for name in criterion.subject_tested_by:
        if name not in earlier:
            remedy = did_you_mean(name, earlier, "Put that criterion above this one.")
            raise InputError(f"`subject_tested_by`: {name!r} is no earlier criterion. {remedy}")
    if not criterion.public_bugs:
        return
    if not criterion.bugs:
        raise InputError("`public_bugs` are examples of the kinds in `bugs`. Give `bugs` too.")
    if not criterion.subject_tested_by and subject.file not in assignment.provided_files():
        raise InputError(
            f"`public_bugs` are planted on the student's own {subject.cls}, which must be right. "
            "Name the criteria that test it in `subject_tested_by`."
        )
    kinds = read_kinds(assignment, criterion)
    for bug in criterion.public_bugs:
        if kinds and bug.kind not in kinds:
            remedy = did_you_mean(bug.kind, kinds, "Copy one from there.")
            raise InputError(
                f"`public_bugs`: {criterion.bugs} has no bug of the kind {bug.kind!r}. {remedy}"
            )
        _check_code(bug, criterion)


def _check_code(bug: PublicBug, criterion: TesterCriterion) -> None:
    where = f"`public_bugs`: the `code` for {bug.kind!r}"
    try:
        compile(bug.code, "code", "exec")
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{where} does not compile: {error}. Fix it.") from None
    body = ast.parse(bug.code).body
    names = [node.name for node in body if isinstance(node, ast.FunctionDef)]
    if not names or len(names) < len(body) or "__init__" in names:
        raise InputError(
            f"{where} must be methods and nothing else, and not the constructor, "
            'as in "def size(self): return 0".'
        )
    for name in names:
        if name not in criterion.methods:
            remedy = did_you_mean(name, criterion.methods, "Add it there.")
            raise InputError(f"{where} defines {name!r}, which is not in `methods`. {remedy}")
