"""Tell the student what was repaired on the way in, and what could not be."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from grader.intake import limits
from grader.intake.contents import Contents, HandedFile, not_read
from grader.intake.matching import Candidate, content_of
from grader.intake.names import OTHER_ARCHIVES, Parts, folded, shown
from grader.intake.reading import inner_zips
from grader.results import Problem
from grader.source.notebooks.format import SAVE_AGAIN
from grader.text.notebook_names import is_notebook, notebook_name
from grader.text.wording import listed, near_miss


def repair_notes(chosen: Candidate, candidates: list[Candidate]) -> list[str]:
    source, target = shown(chosen.file.parts), shown(chosen.target)
    notes = []
    if chosen.home:
        notes.append(f"Your work was found inside the extra folder {shown(chosen.home)}/.")
    if chosen.folders < len(chosen.target) - 1:
        notes.append(f"{source} was read as if it lay in the folder {shown(chosen.target[:-1])}/.")
    if chosen.renamed:
        notes.append(f"{source} was renamed to {chosen.target[-1]}.")
    elif not chosen.exact_case:
        notes.append(f"{source} was read as {target}; mind the spelling and the letter case.")
    content = content_of(chosen.file)
    others = [shown(other.file.parts) for other in candidates if content_of(other.file) != content]
    if others:
        notes.append(f"{source} was graded, and not the different {listed(others)}.")
    return notes


def graded_instead(chosen: HandedFile, other: HandedFile) -> str:
    return f"{shown(chosen.parts)} was graded, not the code in {shown(other.parts)}."


def conflict(target: Parts, candidates: list[Candidate]) -> Problem:
    paths = listed(shown(candidate.file.parts) for candidate in candidates)
    return Problem(
        cause="files",
        message=f"{len(candidates)} different files could be {shown(target)}: {paths}.",
        hint="Keep the one that you want graded, and remove the rest.",
    )


def unreadable(file: HandedFile) -> Problem:
    hint = "Hand in the file itself, in a folder or an ordinary zip."
    return Problem(
        cause="files",
        message=not_read(file.parts, file.obstacle),
        hint=SAVE_AGAIN if is_notebook(file.parts[-1]) else hint,
    )


def nearly_named(
    target: Parts, unused: list[HandedFile], lacking: Sequence[Parts]
) -> HandedFile | None:
    """The file that may be meant for it, and not rather for another of those `lacking`."""
    own, stems = _stem(target[-1]), [_stem(one[-1]) for one in (target, *lacking)]
    by_stem = {_stem(file.parts[-1]): file for file in reversed(unused)}
    guess = near_miss(own, by_stem, cutoff=0.75)
    if not guess or (guess != own and near_miss(guess, stems, cutoff=0.75) not in (own, "")):
        return None
    return by_stem[guess]


def missing(target: Parts, unused: list[HandedFile], guess: HandedFile | None = None) -> Problem:
    """`guess` is the file that may be meant for it."""
    if guess:
        path = shown(guess.parts)
        same_kind = PurePosixPath(folded(path)).suffix == PurePosixPath(target[-1]).suffix
        remedy = "rename it" if same_kind else "save it as a plain text file with that name"
        if not same_kind and is_notebook(target[-1]):
            remedy = "hand in the notebook itself"
        elif is_notebook(path) and target[-1].endswith(".py"):
            remedy = f"rename it to {notebook_name(target[-1])}"
        hint = f"You handed in {path}. If that is meant to be {shown(target)}, {remedy}."
    elif unused:
        hint = f"Check its name. You handed in {listed(shown(file.parts) for file in unused)}."
    else:
        hint = "Add it, with exactly this name."
    return Problem(cause="files", message=f"{shown(target)} is missing.", hint=hint)


def closed_archives(contents: Contents) -> list[str]:
    """Why archives that may hold the missing files were not opened."""
    foreign = [
        f"{shown(file.parts)} is a kind of archive that cannot be opened. Hand in a .zip instead."
        for file in contents.files
        if file.parts[-1].lower().endswith(OTHER_ARCHIVES)
    ]
    return foreign + [
        f"{shown(file.parts)} was not opened: zips are nested more than {limits.MAX_ZIP_DEPTH} "
        "deep. Zip your files once."
        for file in inner_zips(contents)
    ]


def grouped_notes(template: str, paths_by_reason: dict[str, list[str]]) -> list[str]:
    return [
        template.format(paths=listed(dict.fromkeys(paths)), reason=reason)
        for reason, paths in paths_by_reason.items()
    ]


def _stem(name: str) -> str:
    """The same for GameBoard.py and game-board.java, but for letter case."""
    return "".join(filter(str.isalnum, name.partition(".")[0][:100]))
