"""Sort out the files that are not Python: data, expected results, and students' own documents."""

import re
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

from grader.authoring.importing.draft import Draft, LeftOut
from grader.authoring.importing.names import is_reference
from grader.authoring.importing.source import Source
from grader.authoring.importing.suites import is_named_as_test, is_test_folder
from grader.authoring.importing.versions import is_unfinished, locate
from grader.probes.linting import CONFIG_FILES
from grader.source.facts import TOOLS, Facts, combined, mentions, strings_in
from grader.source.imports import called_name
from grader.text.files import Files

OUR_FOLDERS = ("provided", "solution", "starter", "wrong")
LONGEST_PATH = 200
PLACEHOLDER = "folder.keep"
_FILE_IN_A_FOLDER = re.compile(r"(\./)?(\w[\w-]*/){1,4}\w[\w-]*\.(?!py$)\w{1,8}")
_NEVER_DATA = re.compile(r"(?i)(.*/)?(\.[^/]*|.*\.pyc?|assignment\.toml)")
_DOCUMENTS = (".md", ".rst", ".sql", ".sh", ".html", ".css", ".js", ".ipynb", ".pdf")
_EXPECTED = re.compile(r"(?i)(?<![a-z])(expected|golden|correct|out|outputs?|ans)(?![a-z])")
_INPUT = re.compile(
    r"(?i)((data|inputs?|files|assets|resources)/.*|(?!requirements|readme|license|runtime)[^/]*)"
    r"\.(txt|csv|tsv|dat)|data/.*"
)
_WRITING = frozenset("savefig savetxt to_csv to_excel to_json write_text write_bytes".split())


def add_data(
    draft: Draft,
    source: Source,
    solution: Files,
    of_tests: Facts,
    of_work: Facts,
    *,
    is_given: bool,
    readers: Facts,
) -> None:
    """`is_given` says that the source holds no work of the student's.

    `readers` are the suites that run none of the student's code.
    """
    facts = combined([of_tests, of_work])
    outputs = {name for files in (draft.work, draft.solution) for name in _written_by(files)}
    versions = [draft.solution, draft.work, *draft.other_work.values()]
    # Only finished work shows what students' code opens.
    must_guess = all(map(is_unfinished, versions))
    for path in [*source.files, *source.unread]:
        is_needed = is_named(path, facts) or (must_guess and _looks_like_input(path))
        if path in draft.files or _NEVER_DATA.fullmatch(path) or not is_needed:
            continue
        file = PurePosixPath(path)
        with_tests = is_given or any(map(is_test_folder, file.parts[:-1]))
        if path in source.unread:
            draft.left_out.append(LeftOut(f"the file {path}", source.unread[path]))
        elif file.parts[0] in OUR_FOLDERS or (file.name in outputs and not with_tests):
            continue
        elif with_tests or not (
            _is_document(path, source, solution, of_tests, of_work)
            or (not solution and _is_under_test(path, readers, of_work))
        ):
            draft.written[path] = source.files[path]
            draft.data.append(path)
            if (_EXPECTED.search(path) or is_reference(path)) and not is_named(path, of_work):
                draft.expected_data.append(path)
        elif mentions(of_tests.string_lines, file.name):
            draft.optional_files.append(path)
            draft.work[path] = source.files[path]
    for path, data in solution.items() if draft.solution else ():
        is_own = path not in draft.data and not _NEVER_DATA.fullmatch(path)
        if is_own and is_named(path, facts) and PurePosixPath(path).name not in outputs:
            draft.solution.setdefault(path, data)
    if not of_tests.names.isdisjoint(TOOLS):
        draft.written |= {name: source.files[name] for name in CONFIG_FILES if name in source.files}
    keep_named_folders(draft, source, facts)
    draft.data = _by_folders(draft.data, draft)


def keep_named_folders(draft: Draft, source: Source, facts: Facts) -> None:
    """Code may write to tests/out.txt, and the working folder has only folders of data."""
    paths = [PurePosixPath(one) for one in facts.strings if _FILE_IN_A_FOLDER.fullmatch(one)]
    named = {path.parent for path in paths if path.as_posix() not in source.files}
    named |= {PurePosixPath(one) for one in facts.strings if is_test_folder(one.strip("./"))}
    present = {folder for path in source.files for folder in PurePosixPath(path).parents}
    laid_out = [*draft.data, *draft.files, *draft.provided]
    present -= {folder for path in laid_out for folder in PurePosixPath(path).parents}
    for folder in sorted(named & present):
        if folder.parts[0] not in OUR_FOLDERS:
            draft.written[f"{folder}/{PLACEHOLDER}"] = b"The tests need this folder.\n"
            draft.data.append(f"{folder}/{PLACEHOLDER}")


def _looks_like_input(path: str) -> bool:
    is_staffs = _EXPECTED.search(path) or is_reference(path) or is_named_as_test(path)
    return bool(_INPUT.fullmatch(path)) and not is_staffs


def _is_document(path: str, source: Source, solution: Files, tests: Facts, work: Facts) -> bool:
    """Whether students write it: the tests read it, and their code does not."""
    if is_named(path, work) or not is_named(path, tests):
        return False
    if found := locate(path, solution):
        return solution[found] != source.files[path] or path.endswith(_DOCUMENTS)
    is_answer = PurePosixPath(path).stem.lower() in ("answer", "answers") and "/" not in path
    return not solution and (is_answer or path.endswith(_DOCUMENTS))


def _is_under_test(path: str, readers: Facts, work: Facts) -> bool:
    """Whether students fill it in, as they may a file with their name."""
    is_staffs = _EXPECTED.search(path) or is_reference(path) or is_named(path, work)
    return mentions(readers.string_lines, PurePosixPath(path).name) and not is_staffs


def is_named(path: str, facts: Facts) -> bool:
    """Whether some code may open this file: by its name, its folder's, or a pattern."""
    file = PurePosixPath(path)
    if mentions(facts.string_lines, file.name):
        return True
    pieces = {piece for one in facts.strings for piece in re.split(r"[\\/]", one[:LONGEST_PATH])}
    by_ending = re.search(rf"(?m)(?:^|[*?}}]|%[sd]){re.escape(file.suffix)}$", facts.string_lines)
    return not pieces.isdisjoint(file.parts[:-1][-2:]) or bool(file.suffix and by_ending)


def _written_by(work: Files) -> Iterator[str]:
    """The names of files that it makes. A copy that it left must not pass for a student's."""
    source = Source("", work)
    calls = [call for path in source.python for call in source.calls(path)]
    read = set()
    made = set()
    for call in calls:
        strings = strings_in(call)
        names = {PurePosixPath(one).name for one in strings}
        is_open = called_name(call) == "open"
        if called_name(call) in _WRITING or (is_open and {"w", "wb", "wt", "w+"} & set(strings)):
            made |= names
        elif is_open or called_name(call).startswith(("read", "load")):
            read |= names
    yield from made - read


def _by_folders(paths: Collection[str], draft: Draft) -> list[str]:
    """With a folder in the place of its files, where it holds several and nothing else."""
    others = {*draft.written, *draft.expected_data} - (set(paths) - set(draft.expected_data))
    mixed = {str(folder) for path in others for folder in PurePosixPath(path).parents} | {"."}

    def shortened(path: str) -> str:
        folders = [str(one) for one in PurePosixPath(path).parents if str(one) not in mixed]
        is_shared = folders and sum(one.startswith(f"{folders[-1]}/") for one in paths) > 2
        return folders[-1] if is_shared else path

    return list(dict.fromkeys(map(shortened, paths)))
