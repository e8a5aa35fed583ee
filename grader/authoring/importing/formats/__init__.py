"""The formats that can be imported. The first that recognises a source reads it."""

from grader.authoring.importing.draft import Format
from grader.authoring.importing.formats import classroom, doctests, folder, gradescope, otter, tmc

FORMATS: tuple[Format, ...] = (
    tmc.FORMAT,
    otter.FORMAT,
    gradescope.FORMAT,
    classroom.FORMAT,
    doctests.FORMAT,
    folder.FORMAT,
)
