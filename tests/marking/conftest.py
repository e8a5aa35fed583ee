import os
import shutil

import pytest
from marking.marked_class import App, build_class
from msgspec.structs import replace
from side_by_side import built_once

from grader.grading.store import LAST_RUN, GradingRun, Store


@pytest.fixture
def course(tmp_path, tmp_path_factory):
    """A folder of this test's own, with assignment/, class/ and the graded out/."""
    folder = shutil.copytree(
        built_once(tmp_path_factory, "marked class", build_class), tmp_path / "course"
    )
    store = Store(folder / "out")
    grading = store.kept(LAST_RUN, GradingRun)
    store.keep(LAST_RUN, replace(grading, assignment=os.fsencode(folder / "assignment")))
    return folder


@pytest.fixture
def out(course):
    return course / "out"


@pytest.fixture
def start():
    """Starts `grader mark`, and ends it after the test."""
    apps = []

    def started(*arguments):
        apps.append(App(*arguments))
        return apps[-1]

    yield started
    for app in apps:
        if app.process.poll() is None:
            app.kill()
