"""Mistakes in these criteria's settings are refused when the assignment is loaded."""

import pytest
from harness import write_tree

from grader.errors import InputError
from grader.loading import load_assignment

TOP = 'title = "T"\nfiles = ["app.py", "till.py"]\n[[criteria]]\nid = "c"\npoints = 1\n'
TESTER = 'kind = "tester"\ntester = "app.py"\nsubject = "till.Till"\nmethods = ["pay"]\n'
STRUCTURE = 'kind = "structure"\nchain = ["app", "till.Till"]\n'
BUGS = TESTER + 'bugs = "bugs.toml"\n'
PUBLIC = '[[criteria.public_bugs]]\nkind = "Pays twice"\ncode = "def pay(self): pass"\n'
AFTER = 'kind = "style"\n[[criteria]]\nid = "d"\npoints = 1\n' + BUGS
PLANTS = AFTER + 'subject_tested_by = ["c"]\n' + PUBLIC
PLANTED = '[[bugs]]\nname = "b"\nkind = "Pays twice"\nold = "1"\nnew = "2"'


@pytest.mark.parametrize(
    ("criterion", "message"),
    [
        (TESTER.replace("app.py", "ap.py"), "Did you mean 'app.py'"),
        (TESTER.replace("till.Till", "til.Till"), "Did you mean 'till'"),
        (TESTER.replace("till.Till", "till"), "must be a class"),
        (TESTER.replace("pay", "pay()"), "Give bare names"),
        (TESTER.replace('"pay"', ""), "nothing to check"),
        (TESTER + 'bugs = "../bugs.toml"', "leads out of the folder"),
        (TESTER + PUBLIC, "Give `bugs` too"),
        (BUGS + PUBLIC, "Name the criteria that test it"),
        (PLANTS.replace('["c"]', '["d"]'), "no earlier criterion"),
        (PLANTS.replace("twice", "twise"), "Did you mean 'Pays twice'"),
        (PLANTS.replace("(self)", "(self"), "does not compile"),
        (PLANTS.replace("def pay(self): pass", "pay = 1"), "methods and nothing else"),
        (PLANTS.replace("def pay", "def pays"), "Did you mean 'pay'"),
        ('kind = "structure"', "there is no rule"),
        (STRUCTURE.replace("till.Till", "till.py"), "Did you mean 'till'"),
        (STRUCTURE + 'forbidden = { app = ["till"] }', "app has to use till"),
        (STRUCTURE + 'forbidden = { "till.Till" = ["app"] }', "takes modules"),
        (STRUCTURE + "inputs = [[1]]", "needs a `program`"),
    ],
)
def test_a_mistake_is_explained(tmp_path, criterion, message):
    with pytest.raises(InputError, match=message):
        load_assignment(
            write_tree(tmp_path, {"assignment.toml": TOP + criterion, "bugs.toml": PLANTED})
        )
