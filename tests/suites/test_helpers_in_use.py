"""A helper that measures its own process matters only to a suite that reaches it."""

import pytest
from harness import build

from grader.loading import load_assignment
from grader.source.suite_files import SuiteFiles

HELPERS = """
    import sys
    def traced(function):
        sys.settrace(function)
    def is_recursive(function):
        return traced(function)
    def same(value):
        return value
"""


@pytest.mark.parametrize(("name", "tool"), [("same", ""), ("is_recursive", "settrace")])
def test_only_the_functions_that_it_names_count(tmp_path, name, tool):
    suite = f"from kit import tools\ndef test_it():\n    tools.{name}(print)\n"
    extra = {"kit/__init__.py": "", "kit/tools.py": HELPERS}
    files = SuiteFiles(load_assignment(build(tmp_path, suite, {}, extra=extra)[0]))
    assert files.facts(files.suites).measures_with == tool
