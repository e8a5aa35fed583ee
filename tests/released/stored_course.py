"""Where the files of release 0.1.0 are kept. Tests run the grader on copies only."""

import shutil

from harness import ROOT

DATA = ROOT / "tests/data/released"
COURSE = DATA / "course"


def copy_course(folder):
    return shutil.copytree(COURSE, folder / "course")
