"""What the settings of conventions, answers and manual criteria must also satisfy."""

from collections.abc import Iterable, Sequence

from grader.assignment import Criterion, Settings, module_name
from grader.criteria.answers import AnswersCriterion
from grader.criteria.conventions import Constants, ConventionsCriterion
from grader.criteria.manual import ManualCriterion
from grader.errors import InputError
from grader.text.wording import did_you_mean, listed


def check_written_work(settings: Settings) -> None:
    if settings.pairs:
        _check_among("`pairs`", [settings.pairs], settings.optional_files, "`optional_files`")
    for criterion in settings.criteria:
        try:
            _check_criterion(criterion, settings)
        except InputError as error:
            raise InputError(f"criterion {criterion.id!r}: {error}") from None


def _check_criterion(criterion: Criterion, settings: Settings) -> None:
    match criterion:
        case ConventionsCriterion():
            _check_conventions(criterion, settings)
        case AnswersCriterion():
            _check_among(
                "`file`", [criterion.file], settings.all_files, "`files` or `optional_files`"
            )
            _check_labels((*criterion.header, *criterion.pair_header))
            if criterion.pair_header and not settings.pairs:
                raise InputError("`pair_header` is for pairs. Set `pairs`, or take it out.")
        case ManualCriterion(required=True):
            raise InputError(
                "it is marked after the others, so it cannot be `required`. Take that out."
            )


def _check_conventions(criterion: ConventionsCriterion, settings: Settings) -> None:
    if not (criterion.header or criterion.docstrings or criterion.constants or criterion.pydoc):
        raise InputError("it checks nothing. Set `header`, `docstrings`, `constants` or `pydoc`.")
    python = [file for file in settings.files if file.endswith(".py")]
    _check_among("`files`", criterion.files, python, "the assignment's Python `files`")
    _check_among("`pydoc`", criterion.pydoc, settings.all_files, "`files` or `optional_files`")
    pages = [f"{module_name(file)}.html" for file in python]
    for page in criterion.pydoc:
        if page.rpartition("/")[2] not in pages:
            raise InputError(f"`pydoc`: {page!r} is no module's page. They are {listed(pages)}.")
    _check_labels(criterion.header)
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


def _check_labels(labels: Sequence[str]) -> None:
    if not all(any(map(str.isalnum, label)) for label in labels):
        raise InputError('a header field has no name. Give one an item, such as ["Name", "Login"].')


def _check_among(key: str, files: Iterable[str], known: Sequence[str], home: str) -> None:
    for file in files:
        if file not in known:
            remedy = did_you_mean(file, known, "Add it there.")
            raise InputError(f"{key}: {file!r} is not in {home}. {remedy}")
