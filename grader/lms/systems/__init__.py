"""The learning management systems. Each has a module here, and a row in `SYSTEMS`."""

from grader.lms.model import Lms
from grader.lms.systems import blackboard, brightspace, canvas, clones, gradescope, moodle

# They are tried in this order, so those with the more distinctive names come first.
SYSTEMS = (
    gradescope.LMS,
    moodle.LMS,
    blackboard.LMS,
    brightspace.LMS,
    canvas.LMS,
    clones.LMS,
)
NO_LMS = Lms(name="", read=lambda folder: [], ids_are_folder_names=True)


def lms_named(name: str) -> Lms:
    return next((lms for lms in SYSTEMS if lms.name == name), NO_LMS)
