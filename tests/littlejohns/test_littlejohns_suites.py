"""The suites without the engine: right solutions pass, and wrong ones are told why."""

import os
import shutil
import subprocess
import sys

import pycodestyle
import pytest
from littlejohns.assignment_code import ASSIGNMENT, BOARDS, ROOT, first_public_failure
from msgspec import toml

WRONG = ASSIGNMENT / "wrong"
EXPECTED = toml.decode((WRONG / "expected.toml").read_bytes())
REVERSE_FILE = "pa3/controller/reverse_status_checker.py"


def plain_pytest(solution, folder=ASSIGNMENT):
    env = os.environ | {"PYTHONPATH": os.pathsep.join(["provided", str(solution)])}
    command = [sys.executable, "-m", "pytest", "suites", "-q", "--tb=no", "-p", "no:cacheprovider"]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=120)
    return done.stdout.splitlines()[-1].partition(" in ")[0]


def is_tidy(folder):
    style = pycodestyle.StyleGuide(quiet=True, disable_noqa=True)
    return style.check_files([str(path) for path in folder.rglob("*.py")]).total_errors == 0


@pytest.mark.slow
def test_the_starter_is_tidy_and_passes_only_the_first_step():
    assert plain_pytest("starter") == "18 failed, 1 passed"
    assert is_tidy(ASSIGNMENT / "starter")


@pytest.mark.slow
def test_the_public_suites_need_nothing_hidden(tmp_path):
    for folder in ASSIGNMENT, BOARDS:
        ignore = shutil.ignore_patterns("hidden", "wrong", "__pycache__")
        shutil.copytree(folder, tmp_path / folder.relative_to(ROOT), ignore=ignore)
    assert plain_pytest("solution", tmp_path / "reference/littlejohns") == "13 passed"


@pytest.mark.slow
def test_ten_frames_a_tile_fit_the_recursion_limit(tmp_path):
    shutil.copytree(ASSIGNMENT / "solution", tmp_path, dirs_exist_ok=True)
    source = (tmp_path / REVERSE_FILE).read_text().replace("self.check(", "self._via(9, ")
    source += """
    def _via(self, frames, tile):
        return self._via(frames - 1, tile) if frames > 1 else self.check(tile)
"""
    (tmp_path / REVERSE_FILE).write_text(source)
    assert plain_pytest(tmp_path) == "19 passed"


def test_every_wrong_solution_is_listed():
    assert {path.name for path in WRONG.iterdir() if path.is_dir()} == set(EXPECTED)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("forward_ignores_partner", "The clash is at the tile attached to the one you were given"),
        ("forward_checks_whole_board", "but that play is legal"),
        ("forward_returns_a_count", "check_play returned the number 1 instead of True"),
        ("returns_none_for_false", "check returned None instead of False"),
        ("returns_none_for_true", "ends without a `return` gives None"),
        ("never_walks_west", "the 5 at row 1, column 4 touches the 6 at row 1, column 5"),
        ("never_walks_west", "marked 1 of the 6 tiles as checked, and neither of these two"),
        ("misses_edge_that_closes_ring", "Your code marked both tiles as checked"),
        ("result_shared_by_all_checkers", "left over from an earlier checker"),
        ("loop_without_recursion", "not recursive"),
    ],
)
def test_the_message_names_the_cause(name, words):
    (criterion,) = EXPECTED[name]
    assert words in str(first_public_failure(criterion, WRONG / name))
