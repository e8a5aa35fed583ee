"""What the settings of tester and structure criteria must satisfy beyond their types."""

from collections.abc import Collection
from itertools import pairwise

from grader.assignment import Assignment, module_name
from grader.criteria.structure import StructureCriterion
from grader.criteria.tester import TesterCriterion
from grader.errors import InputError
from grader.source.subjects import Subject, find_subject
from grader.text.wording import did_you_mean, listed


def check_tester_settings(criterion: TesterCriterion, assignment: Assignment, owner: str) -> None:
    _check_program(f"{owner}`tester`", criterion.tester, assignment)
    subject = _subject(f"{owner}`subject`", criterion.subject, assignment)
    if not subject.cls or subject.file == criterion.tester:
        raise InputError(f'{owner}`subject` must be a class of another file, as in "stack.Stack".')
    for name in criterion.methods:
        if not name.isidentifier() or (name.startswith("_") and not name.endswith("__")):
            raise InputError(
                f"{owner}`methods`: {name!r} is not the name of a public method. "
                'Give bare names, such as ["__init__", "push"].'
            )
    if not criterion.methods and not criterion.bugs:
        raise InputError(f"{owner}there is nothing to check. Give `methods`, `bugs` or both.")


def check_structure_settings(
    criterion: StructureCriterion, assignment: Assignment, owner: str
) -> None:
    chain = [_subject(f"{owner}`chain`", name, assignment) for name in criterion.chain]
    links = [(user.module, used.module) for user, used in pairwise(chain)]
    if len(chain) == 1 or len({one.module for one in chain}) < len(chain):
        raise InputError(f"{owner}`chain` must list two or more modules, each once.")
    for user, others in criterion.forbidden.items():
        for name in (user, *others):
            if (found := _subject(f"{owner}`forbidden`", name, assignment)).cls:
                raise InputError(f"{owner}`forbidden` takes modules. Write {found.module!r}.")
        if clash := next((one for one in others if one == user or (user, one) in links), ""):
            raise InputError(f"{owner}`forbidden`: {user} has to use {clash}. Take that out.")
    for name in criterion.private:
        if _subject(f"{owner}`private`", name, assignment).file not in assignment.settings.files:
            raise InputError(f"{owner}`private`: students do not write {name}. Take it out.")
    has_link = any(one.file in assignment.settings.files for one in chain[:-1])
    if not (has_link or any(criterion.forbidden.values()) or criterion.private):
        raise InputError(f"{owner}there is no rule. Give `chain`, `forbidden` or `private`.")
    if criterion.program:
        _check_program(f"{owner}`program`", criterion.program, assignment)
    if not criterion.inputs or (any(criterion.inputs) and not criterion.program):
        raise InputError(f"{owner}`inputs` needs a `program`, and a list of lines for each run.")


def _check_program(key: str, file: str, assignment: Assignment) -> None:
    python = [name for name in assignment.settings.files if name.endswith(".py")]
    if file not in python:
        raise InputError(f"{key}: {file!r} is not a Python file in `files`. {_guess(file, python)}")


def _subject(key: str, name: str, assignment: Assignment) -> Subject:
    files = [*assignment.settings.files, *assignment.provided_files()]
    if subject := find_subject(name, files):
        return subject
    modules = [module_name(file) for file in files if file.endswith(".py")]
    raise InputError(
        f"{key}: {name!r} is not a module in `files` or provided/, nor a class of one. "
        + _guess(name.rpartition(".")[0] or name, modules)
    )


def _guess(name: str, choices: Collection[str]) -> str:
    return did_you_mean(name, choices, f"Choose from {listed(choices)}.")
