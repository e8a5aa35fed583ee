from itertools import count

import pytest
from intake.handing_in import FIRST, SECOND, make_assignment, write_files, zipped

from grader.intake import take_in
from grader.submission import Entry


@pytest.fixture(scope="session")
def two_files(tmp_path_factory):
    return make_assignment(tmp_path_factory.mktemp("two"), [FIRST, SECOND], ("pack/game.py",))


@pytest.fixture(scope="session")
def one_file(tmp_path_factory):
    return make_assignment(tmp_path_factory.mktemp("one"), ["leap.py"], ("dates.py",))


@pytest.fixture(params=["folder", "zip"])
def hand_in(request, tmp_path, two_files):
    """Take in files, once as a folder and once as a zip."""
    numbers = count()

    def take(files, assignment=two_files):
        path = tmp_path / f"s{next(numbers)}"
        if request.param == "folder":
            write_files(path, files)
        else:
            path = path.with_suffix(".zip")
            path.write_bytes(zipped(files))
        return take_in(Entry("s", path), assignment)

    return take


@pytest.fixture
def hand_in_file(tmp_path, two_files):
    def take(name, data, assignment=two_files):
        (tmp_path / name).write_bytes(data)
        return take_in(Entry("s", tmp_path / name), assignment)

    return take
