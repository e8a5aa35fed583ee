"""Model-written tests of run_script. All pass under plain pytest, and in both isolations."""

import builtins
import random
from unittest import mock

import pytest

from grader.testing import assert_recursive, run_script


def run(name, *lines, **options):
    return run_script("cases.py", lines, arguments=[name], **options)


def test_output_comes_in_a_terminals_order():
    done = run("order")
    assert (done.output, done.errors) == ("first\nsecond\n", "third\n")


def test_shutdown():
    done = run("shutdown")
    assert (done.output, done.status) == ("thread\nat exit\nfinalised\n", 255)


def test_a_file_beside_the_code_that_is_left_open():
    run("leaves_open")
    assert open("out.txt").read() == "written"


def test_turns_by_descriptor():
    done = run("by_descriptor", "b", "c", "d")
    assert done.turns == [("a\n", "b"), ("b\n", "c"), ("c\n", None)]
    assert (done.unread, done.wanted_more) == (["d"], False)


def test_turns_of_a_reader_that_asks_for_nothing():
    done = run("unnoticed", "b", "c")
    assert (done.turns, done.unread) == ([("a\n", "b"), ("b\n", None)], ["c"])


def test_waiting_is_not_reading():
    done = run("waits", "b", "c")
    assert (done.turns, done.unread) == ([("late", "b"), ("", None)], ["c"])


def test_reading_everything_wants_no_more():
    done = run("binary", "é" * 100_000, "b")
    assert done.output == "\ufffd\r\n" + "é" * 100_000 + "\nb\n" and not done.wanted_more


def test_the_end_of_input_is_no_crash():
    done = run("past_the_end", "a")
    assert (done.output, done.errors, done.status, done.wanted_more) == ("? a\n? ", "", 1, True)


def test_a_program_that_insists_is_ended():
    done = run("insists", "cat")
    assert (done.dialogue, done.wanted_more, done.error) == ("? cat\nagain\n? ", True, None)


def test_errors():
    done = run("crash", check=False)
    error = done.error
    assert isinstance(error, ValueError) and (done.status, done.errors) == (1, "")
    assert (type(error).__name__, str(error), error.amount) == ("Refused", "not 5", 5)
    error = run("missing", check=False).error
    assert (type(error), error.errno, error.filename) == (FileNotFoundError, 2, "absent.txt")


def test_environment_and_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("COLOUR", "red")
    monkeypatch.chdir(tmp_path)
    assert run("setting").output == f"red None {tmp_path.name}\n"


def test_runs_go_on_from_one_seed():
    own = random.Random(4)
    random.seed(4)
    assert [int(run("dice").output) for _ in "ab"] == [own.randint(1, 10**9) for _ in "ab"]


def test_a_mock_counts_its_calls():
    with mock.patch("random.randint", return_value=6) as randint:
        assert run("dice").output == "6\n"
    randint.assert_called_once_with(1, 10**9)


def test_a_patched_open():
    with mock.patch("builtins.open", mock.mock_open()) as opened:
        run("missing")
    opened.assert_called_once_with("absent.txt")


def test_a_fake_uses_the_programs_console(monkeypatch):
    real = input
    monkeypatch.setattr(builtins, "input", lambda prompt: real(prompt).upper())
    assert run("greets", "sam").dialogue == "Hello name? sam\nSAM\n"


def test_an_assigned_patch():
    real, random.randint = random.randint, max
    try:
        assert run("dice").output == "1000000000\n"
    finally:
        random.randint = real


def test_log_records_and_warnings(caplog):
    run("logs")
    assert caplog.messages == ["noted"]
    with pytest.warns(DeprecationWarning, match="old"):
        run("warns")


def test_a_stand_in():
    assert run("dice", stand_ins={"random": "randint = min"}).output == "1\n"


def test_a_trace():
    assert_recursive(lambda: run("recurses", 2), lambda: run("recurses", 40))
