from itertools import count

import pytest
from intake.handing_in import make_assignment, write_files, zipped

from grader.intake import take_in
from grader.lms.classes import find_class


class Found:
    def __init__(self, found, assignment):
        self.download, self.ignored, self.entries = found.download, found.ignored, found.entries
        self.students = {student.id: student for student in found.students}
        assert len(self.students) == len(found.students)
        self.assignment = assignment

    def __getitem__(self, student):
        return self.students[student]

    def entry(self, student):
        (entry,) = (entry for entry in self.entries if entry.id == self[student].entry)
        return entry

    def work(self, student):
        return take_in(self.entry(student), self.assignment)

    def attention(self, student):
        return " ".join(self[student].attention)


@pytest.fixture(scope="session")
def homework(tmp_path_factory):
    return make_assignment(tmp_path_factory.mktemp("homework"), ["hw.py"])


@pytest.fixture(params=["folder", "zip"])
def find(request, tmp_path, homework):
    """Find a class in some files, once unpacked and once zipped."""
    numbers = count()

    def find(files, roster=None, assignment=homework):
        source = tmp_path / f"download{next(numbers)}"
        if request.param == "folder":
            write_files(source, files)
        else:
            source = source.with_suffix(".zip")
            source.write_bytes(zipped(files))
        path = tmp_path / "roster.csv"
        if roster is not None:
            path.write_bytes(roster if isinstance(roster, bytes) else roster.encode())
        return Found(find_class(source, assignment, None if roster is None else path), assignment)

    return find
