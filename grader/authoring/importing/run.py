"""Import an assignment: read it, try it in a spare folder, and only then write it."""

import shutil
import tempfile
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from grader.authoring.importing.choosing import choose
from grader.authoring.importing.draft import Draft, Format, LeftOut, suites_of
from grader.authoring.importing.enclosing import enclosing_advice
from grader.authoring.importing.formats import doctests, doctests_ok
from grader.authoring.importing.handout import add_linked_files
from grader.authoring.importing.outside import add_outside_files
from grader.authoring.importing.packages import install_command, is_installed
from grader.authoring.importing.relative_imports import redirect_relative_imports
from grader.authoring.importing.source import Source, read_source, read_work
from grader.authoring.importing.syntax import syntax_warning
from grader.authoring.importing.trial import Trial
from grader.authoring.importing.uses import Uses
from grader.authoring.importing.versions import is_unfinished, rivals_for
from grader.authoring.importing.writing import write_draft
from grader.authoring.remarks import Remark
from grader.authoring.scaffold import refuse_if_in_use
from grader.errors import InputError
from grader.sandbox.machine import Machine
from grader.text.wording import listed, one_line


def import_assignment(
    path: Path,
    output: Path,
    solution: Path | None,
    machine: Machine,
    tell: Callable[[str], None] = lambda line: None,
) -> list[Remark]:
    """`tell` is given a line before each step that may take long."""
    refuse_if_in_use(output)
    if path.is_dir() and output.resolve().is_relative_to(path.resolve()):
        raise InputError(f"{output} is inside {path}, which is never changed. Name another folder.")
    format, draft, first = _read(path, solution)
    if any("suite" in criterion for criterion in draft.criteria):
        draft.gates["spare_other_names"] = False  # as elsewhere, a failed import costs its file
    redirect_relative_imports(draft)
    _hide_answers(draft)
    with tempfile.TemporaryDirectory(prefix="grader-import-") as spare:
        folder = Path(spare).resolve() / "assignment"
        trial = Trial(draft, folder, machine, tell)
        lacking = list(_lacking(draft))
        tried = lacking or list(trial.run())
        _refuse_if_files_lack(draft, trial.has_passed or bool(lacking and draft.solution))
        write_draft(folder, draft, format.name)
        _move(folder, output)
    return [*first, _summary(draft, format.name), *_cautions(draft), *tried]


def _read(path: Path, solution: Path | None) -> tuple[Format, Draft, list[Remark]]:
    """With the remarks that come first, as they may be the cause of all others or of a refusal."""
    source = read_source(path)
    first = [Remark("note", advice)] if (advice := enclosing_advice(path)) else []
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # those of the source's own code, as it is parsed
            if warning := syntax_warning(source):
                first.insert(0, Remark("note", warning[0], warning[1:]))
            format, draft = _draft_of(source, path, solution)
    except (RecursionError, MemoryError):
        raise InputError(f"{path} holds code that is nested too deeply. Simplify it.") from None
    except InputError as refusal:
        lines = [one_line(line) for one in first for line in (one.headline, *one.details)]
        raise InputError("\n".join([*lines, str(refusal)])) from None
    return format, draft, first


def _draft_of(whole: Source, path: Path, solution: Path | None) -> tuple[Format, Draft]:
    format, source = choose(whole, path)
    work = read_work(solution) if solution else {}
    draft = format.read(source, work)
    if not draft.criteria and doctests_ok.settings_file(source):  # its runner starts ok
        format, left_out = doctests.FORMAT, draft.left_out
        draft = format.read(source, work)
        draft.left_out[:0] = left_out
    if rivals := next(filter(None, (rivals_for(name, work) for name in draft.files)), None):
        raise InputError(
            f"{solution} holds several versions: {one_line(listed(rivals, 4))}. Nothing was "
            "written. Give --solution the folder of the right one."
        )
    for name, why in source.unread.items() if not source.chosen else ():
        unread = LeftOut(f"the file {name}", why)
        if PurePosixPath(name).suffix in ("", ".py") and unread not in draft.left_out:
            draft.left_out.append(unread)
    add_outside_files(draft, source, _folder_of(source, path))
    if not draft.criteria:
        reasons = [f"  {one.sentence}" for one in draft.left_out]
        heading = f"{path} is {format.name}, but no test can be brought over. Nothing was written."
        raise InputError("\n".join([heading, *reasons]))
    add_linked_files(draft, source)
    return format, draft


def _folder_of(source: Source, path: Path) -> Path | None:
    """Where it lies on disk. It may be the one exercise somewhere below `path`."""
    path = path.resolve()
    if source.chosen:
        return path.parents[source.chosen.count("/")]
    return path / source.place if path.is_dir() else None


def _refuse_if_files_lack(draft: Draft, has_solution: bool) -> None:
    """Their tests would fail for all, and only a solution can keep that from lowering scores."""
    if draft.outside and not has_solution:
        names = {f"the file {name}" for name in draft.outside}
        reasons = [f"  {one.sentence}" for one in draft.left_out if one.what in names]
        heading = "The tests name files that cannot be brought over. Nothing was written."
        advice = (
            "Move them into the source, and correct the tests' paths. If the tests do not need "
            "them, give work that passes with --solution."
        )
        raise InputError("\n".join([heading, *map(one_line, reasons), advice]))


def _hide_answers(draft: Draft) -> None:
    """A kit holds whatever its public suites import."""
    uses = Uses(Source("", draft.written))
    for criterion in draft.criteria:
        reached = uses.closure(suites_of(criterion))
        if not criterion.get("hidden") and (found := sorted(set(draft.answers) & set(reached))):
            criterion["hidden"] = True
            draft.notes.append(
                f"Tests that import {listed(found)} are hidden, to keep it out of the kit. If you "
                "hand out no kit, or it holds no answers, take out `hidden = true`."
            )


def _lacking(draft: Draft) -> Iterator[Remark]:
    """Without its packages no work can be graded, so its looks must tell what it is."""
    missing = [one for one in (*draft.packages, *draft.test_packages) if not is_installed(one)]
    if not missing:
        return
    details = [f"Run: {install_command(missing)}", "Then remove the new folder, and import again."]
    yield Remark("fault", f"Nothing was graded, for want of {listed(missing)}.", details)
    if is_unfinished(draft.work):
        draft.starter = draft.starter or draft.stubs | draft.work
    elif not draft.solution:
        yield Remark("note", "The work in the source is left out until it can be tried.")


def _move(folder: Path, output: Path) -> None:
    was_there = output.exists()
    try:
        shutil.copytree(folder, output, dirs_exist_ok=True)
    except BaseException:
        for written in (output / one.name for one in folder.iterdir()) if was_there else [output]:
            shutil.rmtree(written) if written.is_dir() else written.unlink(missing_ok=True)
        raise


def _summary(draft: Draft, origin: str) -> Remark:
    found = {
        "Students hand in": draft.files,
        "They may hand in": draft.optional_files,
        "Provided": draft.provided,
        "Data": draft.data,
        "Packages": draft.packages,
        "Criteria": [criterion["id"] for criterion in draft.criteria],
    }
    details = [f"{label}: {listed(names)}" for label, names in found.items() if names]
    return Remark("ok", f"Read {origin}.", details)


def _cautions(draft: Draft) -> Iterator[Remark]:
    yield from (Remark("note", note) for note in dict.fromkeys(draft.notes))
    yield from (Remark("note", f"Not brought over: {one.sentence}") for one in draft.left_out)
