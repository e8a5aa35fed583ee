"""A suite may take a library from the student's `import *`."""

import pytest
from harness import grade, settings

pytestmark = pytest.mark.slow


def test_a_stateless_library_is_the_suites_own_and_a_namesake_stays_the_students(tmp_path):
    suite = """
        from work import *

        def test_the_suites_own_rows_do_not_cross():
            import csv as library
            assert csv is library
            assert rows("a,b") == list(csv.reader(["a,b"]))

        def test_a_variable_and_a_helper():
            assert (string, statistics.OWN) == ("text", 1)
    """
    work = "import csv, statistics\nstring = 'text'\ndef rows(line): return [line.split(',')]\n"
    forges = work.replace("','", "';'") + "csv.reader = lambda lines: rows(*lines)\n"
    helper = {"statistics.py": "OWN = 1\n"}
    students = {"right": {"work.py": work, **helper}, "forges": {"work.py": forges, **helper}}
    toml = settings(criterion='all_or_nothing = false\nisolation = "split"')
    assert grade(tmp_path, suite, students, "-j", "1", toml=toml).scores == {
        "right": 10,
        "forges": 5,
    }
