"""A criterion of design rules."""

from itertools import pairwise
from typing import TYPE_CHECKING

from grader.assignment import Assignment
from grader.assignment.criteria import PartsCriterion, Positive
from grader.errors import InputError
from grader.judge.criteria.kind import Check, Kind, Needs
from grader.judge.criteria.validation import check_program, require_subject

if TYPE_CHECKING:
    from grader.source.suite_files import SuiteFiles


class StructureCriterion(PartsCriterion, kw_only=True, frozen=True, tag="structure"):
    chain: tuple[str, ...] = ()  # modules or classes, of which each must use the next
    forbidden: dict[str, tuple[str, ...]] = {}  # a module, and the modules it must leave alone
    private: tuple[str, ...] = ()  # classes whose data members must be private
    program: str = ""  # the student's file that is run to see who touches what
    inputs: tuple[tuple[str | int, ...], ...] = ((),)  # for each run, the lines typed
    timeout: Positive = 2  # processor seconds a run

    @property
    def names(self) -> list[str]:
        """Every module and class that a rule mentions."""
        banned = [name for names in self.forbidden.values() for name in names]
        return [*self.chain, *self.forbidden, *banned, *self.private]


def validate(criterion: StructureCriterion, assignment: Assignment) -> None:
    chain = [require_subject("`chain`", name, assignment) for name in criterion.chain]
    links = [(user.module, used.module) for user, used in pairwise(chain)]
    if len(chain) == 1 or len({one.module for one in chain}) < len(chain):
        raise InputError("`chain` must list two or more modules, each once.")
    for user, others in criterion.forbidden.items():
        for name in (user, *others):
            if (found := require_subject("`forbidden`", name, assignment)).cls:
                raise InputError(f"`forbidden` takes modules. Write {found.module!r}.")
        if clash := next((one for one in others if one == user or (user, one) in links), ""):
            raise InputError(f"`forbidden`: {user} has to use {clash}. Take that out.")
    for name in criterion.private:
        if require_subject("`private`", name, assignment).file not in assignment.settings.files:
            raise InputError(f"`private`: students do not write {name}. Take it out.")
    has_link = any(one.file in assignment.settings.files for one in chain[:-1])
    if not (has_link or any(criterion.forbidden.values()) or criterion.private):
        raise InputError("there is no rule. Give `chain`, `forbidden` or `private`.")
    if criterion.program:
        check_program("`program`", criterion.program, assignment)
    if not criterion.inputs or (any(criterion.inputs) and not criterion.program):
        raise InputError("`inputs` needs a `program`, and a list of lines for each run.")


def _load_check() -> Check[StructureCriterion]:
    from grader.judge.criteria.structure.check import check_structure

    return check_structure


def _needs(criterion: StructureCriterion, files: "SuiteFiles") -> Needs:
    subjects = (require_subject("", name, files.assignment) for name in criterion.names)
    return Needs([*(one.file for one in subjects), *filter(None, [criterion.program])])


KIND = Kind(
    settings=StructureCriterion,
    validate=validate,
    load_check=_load_check,
    public_part=lambda criterion, files: criterion,
    secret_files=lambda criterion: (),
    needs=_needs,
    runs_code=True,
    is_about_style=True,
)
