"""Take in students' work: find it, read it into memory, and repair how it was packed.

`find_class` accepts a class or an LMS's download, as a folder or a zip. Nothing is unpacked to
disk, so there is nothing to open or close: an entry of a zipped class has a path that runs through
the zip, such as `class.zip/ann`, which only `take_in` and `fingerprint` can read.
"""

from grader.intake.classes import find_class
from grader.intake.entries import find_entries
from grader.intake.reading import fingerprint
from grader.intake.staging import take_in

__all__ = ["find_class", "find_entries", "fingerprint", "take_in"]
