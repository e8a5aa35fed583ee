"""A suite's command string means on a student's laptop what it meant to its author."""

import sys

import pytest

from grader.judge.runner.command_lines import words_of

MAC = "/Users/zoë/Zoë's R&D kit"


def test_paths_that_the_author_had_no_need_to_quote_stay_whole(monkeypatch):
    monkeypatch.setattr(sys, "prefix", f"{MAC}/.venv")
    monkeypatch.setattr(sys, "executable", f"{MAC}/.venv/bin/python")
    words = [sys.executable, f"{MAC}/checks/hw.py", "/tmp/a b/in.txt"]
    assert words_of(" ".join(words), ["/tmp/a b"]) == words
    assert words_of(" ".join(f'"{word}"' for word in words), ["/tmp/a b"]) == words


@pytest.mark.parametrize(
    ("system", "last"), [("win32", ["a\\", "b"]), ("darwin", ["a b"]), ("linux", ["a b"])]
)
def test_a_backslash_is_an_escape_except_on_windows(monkeypatch, system, last):
    with monkeypatch.context() as patches:
        patches.setattr(sys, "platform", system)
        words = words_of(r"""py 'x\hw.py' "say \"hi\"" a\ b""")
    assert words == ["py", r"x\hw.py", 'say "hi"', *last]


@pytest.mark.parametrize("command", ["python hw.py < in.txt", "python hw.py 'open"])
def test_what_needs_a_shell_is_left_to_one(command):
    assert words_of(command) is None
