"""What kind of problem something is never depends on the words in its message."""

import sys

import pytest
import restricted
from harness import build, grade, grade_folder, write_tree

SUITE = "from work import f\n\ndef test_f():\n    assert f() == 1\n"
RIGHT = "def f():\n    return 1\n"


def test_a_suites_own_failure_may_begin_with_timeout(tmp_path):
    message = "Timeout should default to 30"
    suite = f"import pytest, work\n\ndef test_f():\n    work.f()\n    pytest.fail({message!r})\n"
    (problem,) = grade(tmp_path, suite, {"ann": RIGHT}).problems("ann")
    assert (problem["cause"], problem["message"]) == ("wrong_answer", message)


@pytest.mark.skipif(sys.platform != "linux", reason="needs an ordinary user")
def test_a_file_that_the_system_cannot_open_is_never_a_zero(tmp_path):
    students = {
        "closed_file": RIGHT,
        "closed_folder": {"inner/work.py": RIGHT},
        "closed_notes": {"work.py": RIGHT, "notes.txt": "Not needed"},
        "only_closed_notes": {"notes.txt": "Not needed"},
        "named_so": {"system could not open.py": RIGHT, "other.py": RIGHT},
    }
    assignment, source, output = build(tmp_path, SUITE, students)
    write_tree(source, {"closed_script.py": RIGHT})
    closed = ["closed_file/work.py", "closed_folder/inner", "closed_notes/notes.txt"]
    for name in (*closed, "only_closed_notes/notes.txt", "closed_script.py"):
        (source / name).chmod(0)
    # In a namespace of their own, a user may open all of their files whatever the mode.
    prefix = restricted.prefix("root,namespaces", tmp_path)
    graded = grade_folder(assignment, source, output, prefix=prefix)
    (source / "closed_folder/inner").chmod(0o700)

    unread = dict.fromkeys(("closed_file", "closed_folder", "closed_script"))
    assert graded.scores == unread | {"closed_notes": 10, "only_closed_notes": 0, "named_so": 0}
    assert graded.status == 1
    assert all("Permission denied" in graded[student]["error"] for student in unread)
