"""Take in students' work: find it, read it into memory, and repair how it was packed.

Nothing is unpacked to disk, so there is nothing to open or close: an entry of a zipped class has a
path that runs through the zip, such as `class.zip/ann`, which only `take_in` and `fingerprint` can
read.
"""

from grader.intake.entries import find_entries
from grader.intake.reading import fingerprint
from grader.intake.staging import take_in

# `find_class` is in `grader.lms.classes`. It was released here, so `grader._moved` supplies it.
__all__ = ["find_class", "find_entries", "fingerprint", "take_in"]
