"""Find a notebook that stands for a Python file, and stage the file that is made of it."""

from collections.abc import Collection, Iterator

from grader.intake.contents import HandedFile
from grader.intake.matching import Candidate, best_candidates, find_candidates, find_numbered
from grader.intake.names import Parts, has_notebooks_name, shown, split_path
from grader.results import Problem
from grader.source.compiling import compile_source
from grader.source.facts import facts_of
from grader.source.notebooks.exports import convert_export
from grader.source.notebooks.format import SAVE_AGAIN, NotANotebook, Notebook, read_notebook
from grader.source.notebooks.joining import Converted, convert_notebook
from grader.source.notebooks.magics import cell_magic, written_file
from grader.submission import Submission
from grader.text.decoding import decode_source
from grader.text.notebook_names import cell_name, notebook_name


def as_notebook(target: Parts) -> Parts:
    return (*target[:-1], notebook_name(target[-1]))


def find_notebooks(
    files: list[HandedFile], wanted: Collection[Parts]
) -> dict[Parts, list[Candidate]]:
    """By each Python file that is wanted, the notebooks of its name."""
    targets = {as_notebook(one): one for one in wanted if one[-1].endswith(".py")}
    names = [name for name in targets if name not in wanted]
    notebooks = {
        file._replace(parts=(*file.parts[:-1], file.parts[-1].removesuffix(".json"))): file
        for file in files
        if has_notebooks_name(file.parts[-1])
    }
    found = find_candidates(list(notebooks), names)
    found |= find_numbered(list(notebooks), [name for name in names if not found[name]])
    return {
        targets[name]: _distinct([one._replace(file=notebooks[one.file]) for one in candidates])
        for name, candidates in found.items()
        if candidates
    }


def only_notebook(files: list[HandedFile], target: Parts) -> list[Candidate]:
    """The one notebook among `files`, whatever it is called."""
    notebooks = [f for f in files if has_notebooks_name(f.parts[-1]) and ".." not in f.parts]
    found = _distinct([Candidate(file, as_notebook(target), 0, True) for file in notebooks])
    return found if len(found) == 1 else []


def imports_module(file: HandedFile, target: Parts) -> bool:
    """Whether a notebook imports the Python file of its name, without writing it."""
    notebook, name = _read(file.data), target[-1]
    if not notebook or any(one.parts[-1] == name for one in written_files(notebook, file.parts)):
        return False
    return name.removesuffix(".py") in facts_of(convert_notebook(notebook, name).text).modules


def _distinct(candidates: list[Candidate]) -> list[Candidate]:
    """Of copies that differ only in their outputs, the best placed."""
    if len(candidates) < 2:
        return candidates
    by_cells: dict[object, Candidate] = {}
    for one in [*best_candidates(candidates), *candidates]:
        notebook = _read(one.file.data)
        by_cells.setdefault(notebook.cells if notebook else one.file, one)
    return list(by_cells.values())


def _read(data: bytes) -> Notebook | None:
    try:
        return read_notebook(data)
    except NotANotebook:
        return None


def notebook_in(file: HandedFile) -> Notebook | Problem | None:
    """It goes by what the file holds, since names get changed. None for Python source."""
    if not has_notebooks_name(file.parts[-1]):
        return _read(file.data) if file.data[:100].lstrip().startswith(b"{") else None
    try:
        return read_notebook(file.data)
    except NotANotebook as reason:
        text = decode_source(file.data).text
        is_json = text.lstrip()[:1] in ("", "{", "[")
        if not is_json and not isinstance(compile_source("", text), Problem):
            return None
        message = f"{shown(file.parts)} cannot be read as a notebook, because {reason}."
        return Problem(cause="files", message=message, hint=SAVE_AGAIN)


def stage_notebook(submission: Submission, path: str, notebook: Notebook, data: bytes) -> list[str]:
    """Returns notes for the student."""
    converted = convert_notebook(notebook, path)
    _stage(submission, path, converted)
    keep_prose(submission, path, notebook, data)
    is_foreign = notebook.language and "python" not in notebook.language.lower()
    if is_foreign and converted.conversion.unreadable:
        language = shown([notebook.language])
        return [f"{notebook_name(path)} says that it is written in {language}, not in Python."]
    return []


def keep_prose(submission: Submission, path: str, notebook: Notebook, data: bytes) -> None:
    name = notebook_name(path)
    submission.originals[name] = data
    submission.prose[path] = [
        (cell_name(name, number), cell.text)
        for number, cell in enumerate(notebook.cells, 1)
        if cell.kind != "code" and cell.text.strip()
    ]


def stage_if_exported(submission: Submission, path: str) -> list[str]:
    """For a Python file that is staged already. Returns notes for the student."""
    data = submission.files[path]
    if not (export := convert_export(data.decode(), path)):
        return []
    _stage(submission, path, export.converted)
    submission.originals[path] = data
    submission.prose[path] = [(path, text) for text in export.prose]
    return [f"{path} comes from a notebook, so it was read as one: cell by cell, without magics."]


def _stage(submission: Submission, path: str, converted: Converted) -> None:
    submission.files[path] = converted.text.encode()
    submission.cells[path] = converted.first_lines
    submission.conversions[path] = converted.conversion


def written_files(notebook: Notebook, beside: Parts) -> Iterator[HandedFile]:
    """What its %%writefile cells would have left in its folder."""
    texts: dict[Parts, str] = {}
    for cell in notebook.cells:
        lines = cell.text.split("\n") if cell.kind == "code" else []
        if (parts := split_path(written_file(lines))) and ".." not in parts:
            _, arguments, position = cell_magic(lines)
            before = texts.get(parts, "") if {"-a", "--append"} & {*arguments} else ""
            texts[parts] = before + "\n".join(lines[position + 1 :]).removesuffix("\n") + "\n"
    for parts, text in texts.items():
        yield HandedFile(beside[:-1] + parts, text.encode(errors="replace"))
