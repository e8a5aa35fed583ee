"""What a suite does is read from its code. Its comments and its prose change nothing."""

import pytest
from harness import build

from grader.loading import load_assignment
from grader.source.facts import combined, facts_of
from grader.source.suite_files import SuiteFiles

CODE = {
    "runs_scripts": [
        "patch('builtins.input')",
        "sys.stdin = typed",
        "import subprocess",
        "run_with_stdin(1)",
    ],
    "uses_mock": ["from unittest.mock import patch", "def test_it(mocker): pass"],
    "seeds": ["numpy.random.seed(1)", "from numpy.random import set_state"],
    "reads_logs": ["def test_it(caplog): pass", "self.assertLogs()"],
    "inspects": ["hasattr(work, 'f')", "try: f()\nexcept ImportError: pass"],
    "imports_star": ["from work import *", "from work import  *"],
    "measures_with": ["time.process_time()", "tracemalloc.start()"],
}


@pytest.mark.parametrize(("fact", "code"), [(fact, one) for fact in CODE for one in CODE[fact]])
def test_a_fact_comes_from_code_and_not_from_words(fact, code):
    assert getattr(facts_of(code), fact)
    assert getattr(combined([facts_of("pass"), facts_of(code)]), fact)
    comments = "".join(f"# {line}\n" for line in code.split("\n"))
    for prose in (comments, f'"""{code}"""', f'assert f(), """It failed: {code}"""'):
        assert not getattr(facts_of(prose), fact), prose


@pytest.mark.parametrize(
    "text",
    [
        'import doctest\n"""\n>>> patch("builtins.input")\n"""',
        'exec("""\n    patch("builtins.input")\n""")',
    ],
)
def test_doctests_and_evaluated_text_are_code(text):
    assert facts_of(text).runs_scripts
    assert "builtins.input" in facts_of(text).strings


def test_imports_are_found_however_they_are_written():
    text = """
import a.b
from c.d import e
from . import f
pytest_plugins = ["g"]
def test_it():
    importlib.import_module("h")
# import i
"""
    assert facts_of(text).modules == {"a", "c", ".", "g", "h"}


@pytest.mark.parametrize(
    ("line", "scripts"), [("# Any input will do.", set()), ("run_script('work.py')", {"work.py"})]
)
def test_a_comment_does_not_take_a_file_out_of_the_import_gate(tmp_path, line, scripts):
    assignment, _, _ = build(tmp_path, f"{line}\ndef test_it():\n    import work\n", {})
    assert SuiteFiles(load_assignment(assignment)).scripts == scripts
