"""Limits on one submission, each far above real work; see `docs/reference/submissions.md`."""

MEGABYTE = 2**20

MAX_FILES = 5000  # files and folders, not counting litter and tools' folders
MAX_FOLDER_DEPTH = 40
MAX_ZIP_DEPTH = 3  # zips inside the folder or zip that was handed in
MAX_ZIPS = 20  # opened at each of those levels
MAX_FILE_BYTES = 4 * MEGABYTE
MAX_NOTEBOOK_BYTES = 200 * MEGABYTE  # in all, of larger notebooks, whose outputs are dropped
MAX_READ_BYTES = 64 * MEGABYTE  # in all, after expansion
MAX_STAGED_BYTES = 16 * MEGABYTE  # helpers and data files
MAX_ZIP_INDEX_BYTES = 8 * MEGABYTE  # the lists of names in its zips: about 60,000 names
MAX_CLASS_INDEX_BYTES = 64 * MEGABYTE


class Refusal(Exception):
    """Something cannot be taken in. The message is for the student."""


class SystemRefusal(Refusal):
    """This machine cannot open it, as for a file's mode. That is not the student's fault."""


def too_many_files() -> Refusal:
    return Refusal(
        f"The submission holds more than {MAX_FILES} files and folders. Hand in only your own work."
    )
