"""What well-typed settings must also satisfy: safe paths, unique ids, things that exist."""

import re
import sys
from collections.abc import Iterable
from importlib.util import find_spec

from grader.assignment import Assignment, Settings, module_name
from grader.assignment.deadline import check_deadline
from grader.assignment.extra_credit import check_extra_credit
from grader.assignment.paths import check_path
from grader.assignment.rubric_items import check_rubric_items
from grader.assignment.signatures import parse_signature
from grader.errors import InputError
from grader.judge.criteria import kind_of
from grader.judge.criteria.validation import check_among
from grader.text.files import files_under
from grader.text.wording import did_you_mean, listed


def check_assignment(assignment: Assignment) -> None:
    """Raise InputError for the first mistake. A missing suite is reported when it is run."""
    _check_files(assignment)
    _check_criteria(assignment)
    check_extra_credit(assignment.settings)
    _check_gates(assignment.settings)
    check_pairs(assignment.settings)
    for path in assignment.settings.data:
        _check_data(path, assignment)
    for package in assignment.settings.packages:
        _check_package(package)
    if watch := assignment.settings.watch:
        check_path("`watch`", watch)
        if not (assignment.folder / watch).is_file():
            raise InputError(f"`watch`: there is no file {watch!r}. Add it, or remove the setting.")
    check_rubric_items(assignment.settings.rubric_items)
    if assignment.settings.deadline:
        check_deadline(assignment.settings.deadline)


def _check_files(assignment: Assignment) -> None:
    files = assignment.settings.files
    if not files:
        raise InputError('`files` is empty. List what students hand in, such as ["leap.py"].')
    provided = {path.casefold() for path in assignment.provided_files()}
    for file in assignment.settings.all_files:
        key = "`files`" if file in files else "`optional_files`"
        check_path(key, file)
        if any(part.startswith(".") for part in file.split("/")) or re.search(r"[*?]", file):
            raise InputError(f"{key}: {file!r} is hidden or a pattern. Name each file plainly.")
        if file.casefold() in provided:
            raise InputError(
                f"{key}: {file!r} is also in provided/, which wins over a student's copy. "
                f"Move it to starter/, or take it out of {key}."
            )
    if twice := _repeated(files):
        raise InputError(f"`files` lists {twice!r} twice. Remove one.")
    if twice := _repeated(assignment.settings.all_files):
        raise InputError(f"`optional_files`: {twice!r} is already listed. Remove one.")


def _check_criteria(assignment: Assignment) -> None:
    criteria = assignment.settings.criteria
    if not criteria:
        raise InputError(
            "there are no `criteria`. Add a [[criteria]] table with an id, points and a suite."
        )
    if twice := _repeated(criterion.id for criterion in criteria):
        raise InputError(f"two criteria have the `id` {twice!r}. Rename one.")
    for number, criterion in enumerate(criteria, 1):
        if not criterion.id.strip() or not criterion.id.isprintable():
            raise InputError(f'criterion {number}: `id` must be a short name, such as "tests".')
        try:
            kind_of(criterion).validate(criterion, assignment)
        except InputError as error:
            raise InputError(f"criterion {criterion.id!r}: {error}") from None


def _check_gates(settings: Settings) -> None:
    check_among("`gates.scripts`", settings.gates.scripts, settings.all_files, "`files`")
    for name in settings.gates.forbidden_names:
        if not all(part.isidentifier() for part in name.split(".")):
            raise InputError(
                f"`gates.forbidden_names`: {name!r} is not a Python name. "
                'Give one name an item, such as ["eval", "os.system"].'
            )
    modules = [module_name(file) for file in settings.all_files if file.endswith(".py")]
    for signature in settings.gates.signatures:
        try:
            parse_signature(signature, modules)
        except InputError as error:
            raise InputError(f"`gates.signatures`: {error}") from None


def check_pairs(settings: Settings) -> None:
    if settings.pairs:
        check_among("`pairs`", [settings.pairs], settings.optional_files, "`optional_files`")


def _check_data(path: str, assignment: Assignment) -> None:
    check_path("`data`", path)
    folder = assignment.folder
    if not (folder / path).exists():
        remedy = did_you_mean(
            path,
            (f.relative_to(folder).as_posix() for f in files_under(folder)),
            "Add it, or take it out of `data`.",
        )
        raise InputError(f"`data`: {path!r} is not in the assignment's folder. {remedy}")


def _check_package(name: str) -> None:
    if name.isidentifier() and (name in sys.modules or find_spec(name)):
        return
    if import_names := _import_names(name):
        remedy = f"Give the name that is imported: {listed(map(repr, import_names))}."
    elif name.isidentifier():
        remedy = f"Install it for {sys.executable}, or take it out of `packages`."
    else:
        remedy = "Give the top-level name that is imported, with no version, such as 'numpy'."
    raise InputError(f"`packages`: no package {name!r} is installed. {remedy}")


def _import_names(distribution: str) -> list[str]:
    from grader.sandbox.readable import distributions_by_package

    return sorted(
        name
        for name, owners in distributions_by_package().items()
        if name.isidentifier() and distribution.lower() in map(str.lower, owners)
    )


def _repeated(words: Iterable[str]) -> str:
    seen = set()
    for word in words:
        if word.casefold() in seen:
            return word
        seen.add(word.casefold())
    return ""
