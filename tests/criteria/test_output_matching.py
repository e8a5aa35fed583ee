"""How output is compared, how cases are read, and how a dialogue is cut down."""

import random

import pytest
from harness import write_tree

from grader.errors import InputError
from grader.judge.criteria.dialogues import shortened
from grader.judge.criteria.io import matching
from grader.judge.criteria.io.differences import described
from grader.judge.criteria.io.matching import as_patterns, first_mismatch
from grader.judge.criteria.io.prompts import readings
from grader.judge.criteria.io.screen import screen_of
from grader.loading import load_assignment
from grader.results import Passage
from grader.source.student_code import Sources
from grader.testing.scripts import Turn

AGREE = [
    ("exact", "a\nb\n", "a  \nb\t\n\n\n"),
    ("exact", "", " \n"),
    ("loose", "Total: 5 apples.\n", "\ntotal:5\nAPPLES .\n"),
    ("loose", "x - 5", "x-5"),
    ("numeric", "Area 3.5 m", "area 3.5000001m"),
    ("numeric", "4 0.5 1200", "4.0 .5 1.2e3"),
    ("numeric", "0", "-0.0"),
    ("numeric", "1.2345678901234e+20", "1.2345678901235e+20"),
    ("pattern", "Rolled [1-6]\nName: .*", "Rolled 4 \nName: "),
    ("pattern", "...\nb\n...\nd", "a\nb\nd\nc\nd"),
    ("pattern", "a\n...", "a"),
]
DIFFER = [
    ("exact", "a\nb", "a\n\nb"),
    ("exact", "a", " a"),
    ("exact", "a", "\na"),
    ("exact", "a", "A"),
    ("exact", "a", "a\na"),
    ("loose", "1 2", "12"),
    ("loose", "5", "-5"),
    ("loose", "4", "4.0"),
    ("loose", "not prime", "notprime"),
    ("numeric", "10000000000", "10000000001"),
    ("numeric", "3.5", "3.501"),
    ("numeric", "3.5", "nan"),
    ("numeric", "3.5", "1e" + "9" * 50),
    ("numeric", "Sum 3", "Product 3"),
    ("numeric", "3", "3 4"),
    ("pattern", "[1-6]", "46"),
    ("pattern", "a\n...\na", "a"),
    ("pattern", "...\nb", "b\nc"),
    ("pattern", "...\nb\n...\na\n...", "a\nb"),
    ("pattern", ".+", ""),
]


@pytest.mark.parametrize(("match", "expected", "actual"), AGREE + DIFFER)
def test_what_counts_as_a_difference(match, expected, actual):
    is_alike = (match, expected, actual) in AGREE
    assert (first_mismatch(expected, actual, match) is None) == is_alike


def test_a_tolerance_includes_its_edge():
    assert first_mismatch("0.3", "0.31", "numeric", 0.01) is None
    assert first_mismatch("0.3", "0.311", "numeric", 0.01)


def test_a_pattern_cannot_be_kept_busy(monkeypatch):
    monkeypatch.setattr(matching, "PATTERN_SECONDS", 0.05)
    with pytest.raises(matching.TooSlow):
        first_mismatch(r"(\w+ ?)+", "a" * 27 + "!", "pattern")


def told(expected, actual, match="exact"):
    mismatch = first_mismatch(expected, actual, match)
    problem = described(mismatch, expected, screen_of([Turn(actual, None)]), match, "It")
    marks = [(one.kind, one.text) for one in problem.dialogue if one.kind != "printed"]
    return problem.message, *marks


def test_a_missing_or_extra_line_is_called_that():
    assert told("a\nb\nc", "a\nc") == ("It lacks a line.", ("missing", "b"))
    assert told("a\nc", "a\n\nc") == ("It has an empty line too many.", ("unwanted", "\n"))
    assert told("a\nb", "a") == ("It ends too early.", ("missing", "b"))
    assert told("a", "a\n\nb c")[1] == ("unwanted", "b c")
    assert told("It is True now", "It is False now")[1] == ("unwanted", "False")


def test_a_whole_line_is_named_under_loose_matching_too():
    assert told("A b", "Hi you\na  B", "loose") == (
        "It has a line too many.",
        ("unwanted", "Hi you"),
    )
    assert told("a\nb x\nb y", "A\nB Y", "loose") == ("It lacks a line.", ("missing", "b x"))
    assert told("a b\nc", "a x\nc", "loose")[1] == ("unwanted", "x")


def test_any_difference_is_marked_and_the_dialogue_is_whole():
    chance = random.Random(7)
    words = ["a", "B", "1", "2.5", " ", " ", "\n", "\n", "-", "(", "...", "é"]

    def text():
        return "".join(chance.choices(words, k=chance.randrange(7)))

    for _ in range(3000):
        turns = [Turn(text(), "x") for _ in range(chance.randrange(3))] + [Turn(text(), None)]
        cuts = chance.choice(list(readings(turns, Sources({}))))
        screen = screen_of(turns, cuts, echoed=chance.random() < 0.3)
        match = chance.choice(["exact", "loose", "numeric", "pattern"])
        written = as_patterns if match == "pattern" else str
        assert first_mismatch(written(screen.compared), screen.compared, match) is None
        expected = written(screen.compared[: chance.randrange(9)] + text())
        if mismatch := first_mismatch(expected, screen.compared, match):
            passages = described(mismatch, expected, screen, match, "It").dialogue
            assert {"unwanted", "missing"} & {one.kind for one in shortened(passages)}
            shown = "".join(one.text for one in passages if one.kind != "missing")
            assert shown == "x\n".join(turn.printed for turn in turns)


def test_a_long_dialogue_is_cut_around_its_mark():
    lines = "".join(f"{n}\n" for n in range(1000))
    cut = shortened(
        [Passage("printed", lines), Passage("unwanted", "!"), Passage("printed", lines)]
    )
    shown = "".join(one.text for one in cut).split("\n")
    assert shown[:2] == ["[976 earlier lines]", "976"]
    assert shown[-7:] == ["999", "!0", "1", "2", "3", "4", "[995 more lines]"]
    assert len(shortened([Passage("unwanted", "x" * 10**6)])[0].text) < 400


GOOD = {"cases/1.in": "1", "cases/1.out": "1"}


@pytest.mark.parametrize(
    ("setting", "files", "said"),
    [
        ("", {"Cases/1.out": ""}, "Did you mean 'Cases'"),
        ("", {"cases/input1.txt": ""}, "holds no case"),
        ("", {"cases/1.in": ""}, "grader record"),
        ("", GOOD | {"cases/2.output": ""}, r"Did you mean 2\.out"),
        ("", GOOD | {"cases/1.ans": ""}, "Remove one"),
        ("", GOOD | {"cases/easy/2.in": ""}, r"easy/2\.out is missing"),
        ("", GOOD | {"cases/easy/hidden/2.in": ""}, "second hidden folder"),
        ("", GOOD | {"cases/1.files/a.txt": ""}, r"Call it 1\.given"),
        ("", GOOD | {"cases/1.args": "it's"}, "never closed"),
        ("", GOOD | {"cases/1.status": "ok"}, "from 0 to 255"),
        ("", GOOD | {"cases/1.out": "x" * (17 << 20)}, "larger than 16 MB"),
        ('match = "pattern"', GOOD | {"cases/1.out": "a\n:-)"}, r"1\.out, line 2"),
        ('match = "close"', GOOD, '"loose"'),
        ("tolerance = 0.1", GOOD, "numeric"),
        ('hidden_cases = "cases"', GOOD, "hidden = true"),
        ("tests.one.weight = 2", GOOD, "Choose from 1"),
        ("tests.1.hidden = true", GOOD, "hidden folder"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_cases_are_refused_with_a_remedy(tmp_path, setting, files, said):
    toml = 'title = "T"\nfiles = ["hw.py"]\n[[criteria]]\nid = "a"\nkind = "io"\npoints = 1\n'
    toml += f'program = "hw.py"\ncases = "cases"\n{setting}\n'
    write_tree(tmp_path, {"assignment.toml": toml, **files})
    with pytest.raises(InputError, match=said):
        load_assignment(tmp_path)


def test_expected_output_cannot_be_declared_as_data(tmp_path):
    toml = 'title = "T"\nfiles = ["hw.py"]\ndata = ["cases"]\n[[criteria]]\nid = "a"\nkind = "io"\n'
    toml += 'points = 1\nprogram = "hw.py"\ncases = "./cases/"\n'
    write_tree(tmp_path, {"assignment.toml": toml, **GOOD})
    with pytest.raises(InputError, match=r"lets the program read cases/1\.out"):
        load_assignment(tmp_path)
