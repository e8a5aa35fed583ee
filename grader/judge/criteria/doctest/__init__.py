"""A criterion that the examples in the instructor's docstrings decide."""

import contextlib
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
from msgspec.structs import replace

from grader.assignment import Assignment, module_name
from grader.assignment.cases import CasesCriterion
from grader.assignment.paths import check_path
from grader.errors import InputError
from grader.judge.criteria.doctest.sessions import Format, Session
from grader.judge.criteria.kind import WITHHELD, Check, Kind, Needs
from grader.judge.criteria.validation import check_places, check_program, check_test_names
from grader.text.notebook_names import python_name
from grader.text.wording import did_you_mean, listed

if TYPE_CHECKING:
    from grader.source.suite_files import SuiteFiles

TO_HIDE = "Move its examples to `hidden_examples`."

Option = Literal[
    "ELLIPSIS", "NORMALIZE_WHITESPACE", "IGNORE_EXCEPTION_DETAIL", "DONT_ACCEPT_TRUE_FOR_1"
]


class DoctestCriterion(CasesCriterion, kw_only=True, frozen=True, tag="doctest"):
    examples: str
    hidden_examples: str = ""
    file: str = ""  # the student's; by default the one that is named like `examples`
    only: tuple[str, ...] = ()  # functions and classes; by default all that have examples
    options: tuple[Option, ...] = ()
    format: Format = "doctest"
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] | None = None  # otter's, for every cell
    seed_variable: str = ""  # it is given the seed, in place of the generators
    notebook: str = ""  # the instructor's, which imports `file` and is run before otter's tests
    after_cells: bool = False  # ok's examples find the variables of the student's notebook
    hidden_files: tuple[str, ...] = ()  # data and provided files that a kit leaves out
    sessions: dict[str, str] = {}  # set in a kit, since the file of examples may be the solution
    has_hidden_cases: bool = False  # read from `examples`

    @property
    def has_hidden_tests(self) -> bool:
        return self.has_hidden_cases or super().has_hidden_tests

    @property
    def places(self) -> tuple[str, str]:
        return self.examples, self.hidden_examples

    @property
    def imported(self) -> tuple[str, ...]:
        return (self.file,)


def _complete(criterion: DoctestCriterion, assignment: Assignment) -> DoctestCriterion:
    criterion = replace(criterion, file=criterion.file or _file_for(criterion, assignment))
    if criterion.format != "doctest" and not criterion.sessions:
        with contextlib.suppress(InputError):  # `validate` says so
            check_places(criterion, "examples")
            found = sessions_in(criterion.examples, criterion, assignment)
            return replace(criterion, has_hidden_cases=any(one.hidden for one in found))
    return criterion


def _file_for(criterion: DoctestCriterion, assignment: Assignment) -> str:
    """Of several files of that name, it takes the one whose folders agree furthest."""
    wanted = PurePosixPath(python_name(criterion.examples)).parts[::-1]

    def agreement(file: str) -> int:
        pairs = enumerate(zip(PurePosixPath(file).parts[::-1], (*wanted, ""), strict=False))
        return next((n for n, (a, b) in pairs if a != b), len(PurePosixPath(file).parts))

    nearest = max(assignment.settings.all_files, key=agreement, default="")
    is_only = criterion.format != "doctest" and len(assignment.settings.all_files) == 1
    return nearest if agreement(nearest) or is_only else ""


def sessions_in(place: str, criterion: DoctestCriterion, assignment: Assignment) -> list[Session]:
    from grader.judge.criteria.doctest.examples import session_of
    from grader.judge.criteria.doctest.reading import read_sessions

    if place == WITHHELD:
        return []
    if criterion.sessions and criterion.format != "doctest":
        return [_decoded(text) for text in criterion.sessions.values()]
    if criterion.sessions:
        return [session_of(name, text, place) for name, text in criterion.sessions.items()]
    module = module_name(criterion.file) if criterion.file else ""
    found = read_sessions(assignment.folder, place, criterion.format, module)
    return [one for one in found if not criterion.only or any(map(one.is_of, criterion.only))]


def _decoded(text: str) -> Session:
    try:
        return msgspec.json.decode(text, type=Session)
    except msgspec.DecodeError:
        raise InputError("`sessions` is damaged. Get the kit again.") from None


def _encoded(session: Session, format: Format) -> str:
    return session.as_text() if format == "doctest" else msgspec.json.encode(session).decode()


def validate(criterion: DoctestCriterion, assignment: Assignment) -> None:
    check_places(criterion, "examples")
    places = [place for place in criterion.places if place]
    everything = replace(criterion, only=())
    found = [one for place in places for one in sessions_in(place, everything, assignment)]
    if not criterion.file:
        name = PurePosixPath(criterion.examples).name
        raise InputError(
            f"students hand in no {name}. Name the file that its examples are about: "
            f'file = "{assignment.settings.files[0]}".'
        )
    check_program("`file`", criterion.file, assignment)
    names = list(dict.fromkeys(one.name for one in found))
    for name in criterion.only:
        if not any(one.is_of(name) for one in found):
            remedy = did_you_mean(name, names, f"These have: {listed(names)}.")
            raise InputError(f"`only`: {name!r} has no examples in {listed(places)}. {remedy}")
    chosen = [one for place in places for one in sessions_in(place, criterion, assignment)]
    check_test_names(criterion, [one.name for one in chosen], TO_HIDE)
    for one in chosen:
        if one.obstacle:
            raise InputError(
                f"{one.name} cannot be run, because {one.obstacle}. Name the others in `only`."
            )
    for name in criterion.hidden_files:
        check_path("`hidden_files`", name)
        if not (assignment.folder / name).exists():
            raise InputError(
                f"`hidden_files`: there is no {name!r}. Give its path from this folder."
            )
    if criterion.after_cells and criterion.format != "ok":
        raise InputError('`after_cells` is for format = "ok". Take it out.')
    if criterion.notebook:
        _check_notebook(criterion, assignment)
    if criterion.options and criterion.format == "ok":
        raise InputError("ok has no `options`. Take them out.")
    if (criterion.seed is not None or criterion.seed_variable) and criterion.format != "otter":
        raise InputError('`seed` and `seed_variable` are for format = "otter". Take them out.')


def _check_notebook(criterion: DoctestCriterion, assignment: Assignment) -> None:
    from grader.judge.criteria.doctest.reading import converted

    if criterion.format != "otter":
        raise InputError('`notebook` is for format = "otter". Take it out.')
    check_path("`notebook`", place := criterion.notebook)
    if not (place.startswith("provided/") and (assignment.folder / place).is_file()):
        raise InputError(
            f"`notebook`: {place!r} is no file in provided/. Put it there, so that a kit has it."
        )
    converted((assignment.folder / place).read_bytes(), place)


def _load_check() -> Check[DoctestCriterion]:
    from grader.judge.criteria.doctest.check import check_doctest

    return check_doctest


def _public_part(criterion: DoctestCriterion, files: "SuiteFiles") -> DoctestCriterion:
    criterion = replace(criterion, hidden_files=())
    found = [] if criterion.hidden else sessions_in(criterion.examples, criterion, files.assignment)
    found = [one for one in found if not one.hidden]
    if not found:
        nothing = replace(criterion, only=(), tests={}, hint="", hidden_examples="")
        return replace(nothing, examples=WITHHELD, hidden=True)
    sessions = {one.name: _encoded(one, criterion.format) for one in found}
    return replace(
        criterion,
        sessions=sessions,
        only=(),
        hidden_examples=criterion.hidden_examples and WITHHELD,
        tests={name: test for name, test in criterion.tests.items() if name in sessions},
    )


def _needs(criterion: DoctestCriterion, files: "SuiteFiles") -> Needs:
    places = filter(None, criterion.places)
    found = [one for place in places for one in sessions_in(place, criterion, files.assignment)]
    return Needs([criterion.file], {name for one in found for name in one.names}, any_will_do=True)


def _secret_files(criterion: DoctestCriterion) -> list[str]:
    """Students need the starter, even where the criterion that reads it is hidden."""
    places = [*criterion.hidden_places, *criterion.hidden_files]
    places += [criterion.examples] * criterion.has_hidden_cases
    return [one for one in places if PurePosixPath(one).parts[0] != "starter"]


KIND = Kind(
    settings=DoctestCriterion,
    complete=_complete,
    validate=validate,
    load_check=_load_check,
    own_files=lambda criterion: criterion.places,
    public_part=_public_part,
    secret_files=_secret_files,
    needs=_needs,
    remedy="In an example, an empty line is written <BLANKLINE>, a set is best sorted, and ... "
    'stands for any text only with options = ["ELLIPSIS"].',
    runs_code=True,
)
