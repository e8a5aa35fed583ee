"""Style follows the assignment's settings, and nothing that a student or a user adds."""

import os
import subprocess
import sys
import time

import pytest

from grader.judge.criteria.style import StyleCriterion
from grader.judge.criteria.style import check as style
from grader.judge.criteria.style.check import MAX_FINDINGS, check_style
from grader.results import Finding

LONG = "x = '" + "a" * 90 + "'"


@pytest.fixture
def check(sources_of):
    def run(main, others=None, **settings):
        criterion = StyleCriterion(id="style", points=30, **settings)
        return check_style(criterion, sources_of(main, others))

    return run


def codes(result):
    return [finding.code for finding in result.findings]


def test_all_or_nothing(check):
    clean = check("x = 1\n", {"scratch.py": "x=1", "pack/__init__.py": " \n\n"})
    assert (clean.status, clean.score, clean.problems) == ("passed", 30, [])
    untidy = check("import helper\n", {"helper.py": "x=1\n"})
    assert (untidy.status, untidy.score, len(untidy.problems)) == ("failed", 0, 1)
    assert untidy.findings == [
        Finding("helper.py", 1, 2, "E225", "missing whitespace around operator")
    ]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (f"{LONG}  # noqa\n", "E501"),
        (f"{LONG}  # NOPEP8\n", "E501"),
        ("y = x == None  # noqa: E711\n", "E711"),
        (f'"""\n{LONG}\n"""  # noqa\n', "E501"),
    ],
)
def test_noqa_hides_nothing(check, text, code):
    assert codes(check(text)) == [code]


def test_ignoring_one_code_switches_on_no_other(check):
    assert check(f"{LONG}\ny = (1\n     + 2 +\n     3)\n", ignore=("E501",)).status == "passed"


def test_select_and_line_length(check):
    text = f"{LONG}\ny=1 \n"
    assert codes(check(text, select=("E",), ignore=("E2",))) == ["E501"]
    assert codes(check(text, max_line_length=100)) == ["E225", "W291"]


def test_only_a_newline_ends_a_line(check):
    assert check("x = 'a\u2028b\x0cc'\n").status == "passed"


def test_configuration_files_are_not_even_read(tmp_path):
    for name in ("pycodestyle", ".pycodestyle", "setup.cfg", "tox.ini"):
        (tmp_path / name).write_text("[pycodestyle]\nignore = E,W\nmax-line-length = broken\n")
    program = (
        "import ast\n"
        "from grader.judge.criteria.style.check import Sources, StyleCriterion, check_style\n"
        "sources = Sources({'a.py': 'x=1\\n'}, {'a.py': ast.parse('x=1')})\n"
        "print(check_style(StyleCriterion(id='s', points=1), sources).status)\n"
    )
    environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=environment)
    assert output.strip() == b"failed"


def test_findings_are_capped(check):
    result = check("x=1\n" * 2000)
    assert len(result.findings) == MAX_FINDINGS
    assert f"more than {MAX_FINDINGS}" in result.problems[0].message


@pytest.mark.parametrize(("blanks", "lines"), [(200_000, 1), (1900, 400)])
def test_enormous_lines_fail_at_once(check, blanks, lines):
    text = "x = [\n" + f"1{' ' * blanks}+ 1,\n" * lines + "]\n"
    start = time.process_time()
    assert codes(check(text)) == ["E501"]
    assert "too long to check" in check(text, ignore=("E501",)).problems[0].message
    assert time.process_time() - start < 2


def test_running_out_of_time_is_not_a_pass(check, monkeypatch):
    monkeypatch.setattr(style, "MAX_SECONDS", -1)
    assert check("x = 1\n").status == "failed"
