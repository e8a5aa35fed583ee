"""The formats that can be imported. The first that recognises a source reads it."""

from grader.authoring.importing.draft import Format
from grader.authoring.importing.formats import classroom, folder, gradescope

FORMATS: tuple[Format, ...] = (
    gradescope.FORMAT,
    classroom.FORMAT,
    folder.FORMAT,
)
