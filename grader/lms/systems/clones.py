"""A folder of git clones. Commit times are the student's to set, so none is read."""

from grader.intake.entries import is_paperwork, unique_ids
from grader.intake.names import shared_start
from grader.lms.model import Attempt, Folder, Lms
from grader.results import HandIn, Identity


def read(folder: Folder) -> list[Attempt]:
    names = [
        name
        for name, is_folder in folder.names.items()
        if name != ".." and (is_folder or not is_paperwork(name))
    ]
    clones = [name for name in names if folder.holds(name, ".git")]
    if 2 * len(clones) <= len(names):
        return []
    prefix = _prefix(folder.name, clones)
    # The ids are those of a plain folder, and what is no clone is graded all the same.
    return [
        Attempt(
            {id_: Identity(login=id_.removeprefix(prefix))},
            {name: "" if folder.names[name] else name},
            HandIn(label=name),
        )
        for name, id_ in unique_ids(names).items()
    ]


def _prefix(folder: str, clones: list[str]) -> str:
    """What comes before the login in `lab-2-mquill`."""
    shared = shared_start(clones)
    slug = folder.removesuffix("submissions")
    if slug != folder and slug.endswith("-") and shared.startswith(slug):
        return slug
    return shared[: shared.rfind("-") + 1] if len(clones) > 1 else ""


LMS = Lms(name="git clones", read=read, ids_are_folder_names=True)
