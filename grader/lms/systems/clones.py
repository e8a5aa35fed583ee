"""A folder of git clones. Commit times are the student's to set, so none is read."""

from grader.intake.entries import is_paperwork, unique_ids
from grader.intake.names import shared_start
from grader.lms.model import Attempt, FeedbackFormat, Folder, Lms
from grader.results import HandIn, Identity

FEEDBACK_FILE = "FEEDBACK.md"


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


def _feedback_name(identity: Identity, hand_in: HandIn) -> str:
    return f"{hand_in.repository or hand_in.label}/{FEEDBACK_FILE}"


LMS = Lms(
    name="git clones",
    read=read,
    ids_are_folder_names=True,
    feedback=FeedbackFormat(
        _feedback_name,
        f"Commit each {FEEDBACK_FILE} to the repository of that name.",
        reaches_groups=True,
        is_markdown=True,
    ),
)
