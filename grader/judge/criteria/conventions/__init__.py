"""A criterion of headers, docstrings, named constants and documentation pages."""

import re

from grader.assignment import Assignment, module_name
from grader.assignment.criteria import PartsCriterion, SettingsTable
from grader.errors import InputError
from grader.judge.criteria.kind import READABLE, Check, Kind, Needs, all_the_code
from grader.judge.criteria.validation import check_among, check_labels
from grader.text.wording import listed


class Constants(SettingsTable, kw_only=True, frozen=True):
    """A family of constants, and the places where one of them belongs."""

    names: tuple[str, ...]  # as students write them: "Light.RED"
    # Calls whose last listed parameter takes one: "Light(place, colour)".
    passed_to: tuple[str, ...] = ()
    returned_by: tuple[str, ...] = ()  # functions and methods that return one

    def takers(self) -> dict[str, tuple[int, str]]:
        """By function, the position and the name of the parameter that takes a constant."""
        takers = {}
        for call in self.passed_to:
            if not (
                match := re.fullmatch(r"(?:\w+\.)*(\w+)\((?:\w+,)*(\w+)\)", call.replace(" ", ""))
            ):
                raise InputError(
                    f"`constants.passed_to`: {call!r} cannot be read. Write a call whose last "
                    'parameter takes the constant, such as "set_colour(colour)".'
                )
            takers[match[1]] = (call.count(","), match[2])
        return takers


class ConventionsCriterion(PartsCriterion, kw_only=True, frozen=True, tag="conventions"):
    files: tuple[str, ...] = ()  # by default every Python file that is asked for
    header: tuple[str, ...] = ()
    docstrings: bool = False
    constants: Constants | None = None
    pydoc: tuple[str, ...] = ()  # pages, such as "light.html"


def validate(criterion: ConventionsCriterion, assignment: Assignment) -> None:
    settings = assignment.settings
    if not (criterion.header or criterion.docstrings or criterion.constants or criterion.pydoc):
        raise InputError("it checks nothing. Set `header`, `docstrings`, `constants` or `pydoc`.")
    python = [file for file in settings.files if file.endswith(".py")]
    check_among("`files`", criterion.files, python, "the assignment's Python `files`")
    check_among("`pydoc`", criterion.pydoc, settings.all_files, "`files` or `optional_files`")
    pages = [f"{module_name(file)}.html" for file in python]
    for page in criterion.pydoc:
        if page.rpartition("/")[2] not in pages:
            raise InputError(f"`pydoc`: {page!r} is no module's page. They are {listed(pages)}.")
    check_labels(criterion.header)
    if criterion.constants:
        _check_constants(criterion.constants)


def _check_constants(constants: Constants) -> None:
    if not constants.names or not (constants.passed_to or constants.returned_by):
        raise InputError("`constants` needs `names`, and `passed_to` or `returned_by`.")
    words = [word for name in constants.names for word in name.split(".")]
    for word in (*words, *constants.returned_by):
        if not word.isidentifier():
            raise InputError(f"`constants`: {word!r} is not a Python name. Give the name alone.")
    constants.takers()


def _load_check() -> Check[ConventionsCriterion]:
    from grader.judge.criteria.conventions.check import check_conventions

    return check_conventions


KIND = Kind(
    settings=ConventionsCriterion,
    validate=validate,
    load_check=_load_check,
    public_part=lambda criterion, files: criterion,
    secret_files=lambda criterion: (),
    needs=lambda criterion, files: Needs(
        criterion.files or all_the_code(criterion, files).files, gates=READABLE
    ),
)
