"""One student's work: where it lies, and what it holds once it has been taken in."""

from pathlib import Path

from msgspec import Struct

from grader.results import HandIn, Identity, Problem


class Piece(Struct, frozen=True):
    """A file or folder of an LMS's download."""

    stored: tuple[str, ...]  # its path in the download
    name: str  # the student's own name for it; "" for a folder that the LMS made


class Entry(Struct, frozen=True):
    """A folder, zip or single file, or some pieces of a download, not yet opened."""

    id: str  # unique in its class whatever the letter case, and safe as a file name
    path: Path  # in a download, that of the first piece
    download: Path | None = None  # the folder or zip that holds the pieces
    pieces: tuple[Piece, ...] = ()


class Student(Struct, frozen=True):
    """One row of the gradebook."""

    id: str  # like an entry's; the entry's own for one who worked alone
    entry: str | None  # the id of their work, shared within a group; None: nothing handed in
    identity: Identity = Identity()
    hand_in: HandIn = HandIn()
    attention: tuple[str, ...] = ()  # what needs a person, such as an ambiguous match


class FoundClass(Struct, frozen=True):
    entries: list[Entry]
    students: list[Student]
    ignored: list[str]  # a sentence for each file that could not be placed
    download: str = ""  # the kind of source, such as "Canvas"; "" for a plain folder


class Conversion(Struct, kw_only=True):
    """How a Python file was made of a notebook, or of a script that was exported from one."""

    name: str  # the student knows it by this
    texts: dict[str, str]  # each code cell as it was written, by its name; or the one script
    origins: list[tuple[str, int]] = []  # for each line of the file: one of those, and its line
    not_theirs: list[int] = []  # the lines of the file that the student did not write so
    left_out: list[str] = []  # what stood there instead
    unreadable: list[Problem] = []  # for each cell that does not compile
    failed: list[Problem] = []  # the gates add one for each cell that fails when it is run


class Submission(Struct, kw_only=True):
    id: str
    # By the path at which the assignment expects them. Python files are UTF-8 with "\n".
    files: dict[str, bytes] = {}
    notes: list[str] = []  # what was repaired, ignored or left out
    repaired: bool = False  # a file's name, folder or encoding had to be put right
    problems: list[Problem] = []  # why the files gate fails
    absent: dict[str, Problem] = {}  # the files, required or not, that were not handed in
    misnamed: list[str] = []  # those of them for which a file has nearly the name
    unusable: dict[str, Problem] = {}  # those that were, but cannot be read
    cells: dict[str, list[int]] = {}  # for a file that was a notebook, the first line of each
    conversions: dict[str, Conversion] = {}  # for the same files
    prose: dict[str, list[tuple[str, str]]] = {}  # their Markdown cells: each one's name and text
    originals: dict[str, bytes] = {}  # what they were made of, by the path to hand it in at
    left_out: list[str] = []  # the names of what was handed in and not kept
    missed: list[str] = []  # those of them that the code names
    system_error: str = ""  # this machine could not open a file, which may be why one is missing
    has_work: bool = True  # there is code, or an archive that may hold some
    empty: bool = False  # nothing at all was handed in

    def why_lacking(self, file: str) -> Problem:
        """For a file that was asked for, and is not among `files`."""
        return self.unusable.get(file) or self.absent.get(file) or self.problems[0]
