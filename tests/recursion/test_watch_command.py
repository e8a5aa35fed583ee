"""`grader watch`, for any assignment and for the bundled ones."""

import shutil
from pathlib import Path

import pytest
from harness import ROOT, build, run, settings

pytestmark = pytest.mark.slow

WATCH = """
    from grader.testing import Picture, record_calls, replay_of, watchable
    from work import total

    @watchable(usage="Give some numbers.")
    def watch_total(first, *rest):
        numbers = [int(word) for word in (first, *rest)]
        recording = record_calls(lambda: total(numbers), stop=True)
        return Picture("", "", f"It gave {recording.value}.", replay_of(recording))
"""
STUDENTS = {
    "right": "def total(xs):\n    return xs[0] + total(xs[1:]) if xs else 0\n",
    "endless": "def total(xs):\n    while True:\n        pass\n",
    "broken": "def total(xs)\n",
}


def page_of(done):
    page = Path(done.stdout.splitlines()[-1].strip())
    text = page.read_text("utf-8")
    shutil.rmtree(page.parent)
    return text


@pytest.mark.slowest
def test_any_assignment_can_offer_it_and_its_kit_carries_it(tmp_path):
    toml = settings('watch = "suites/watch.py"')
    suite = "from work import total\ndef test_it():\n    assert total([]) == 0\n"
    assignment, works, kit = build(tmp_path, suite, STUDENTS, toml, {"suites/watch.py": WATCH})

    def watch(student, *words):
        return run("watch", assignment, "--work", works / student, "--no-open", *words)

    done = watch("right", 4, -1)
    assert done.returncode == 0 and "It gave 3." in done.stdout
    assert "total([-1]) returns -1" in page_of(done)
    assert "A loop in total goes on and on" in page_of(watch("endless", 1))
    broken, unsaid = watch("broken", 1), watch("right")
    assert broken.returncode == 1 and "work.py:1" in broken.stdout
    assert unsaid.returncode == 1 and "Give some numbers." in unsaid.stdout
    assert run("kit", assignment, "-o", kit).returncode == 0
    assert run("watch", "--no-open", 1, "--work", works / "right", cwd=kit).returncode == 0
    assert "total([1]) begins" in (kit / "selftest-report.html").read_text("utf-8")


def test_an_assignment_without_it_says_so(tmp_path):
    assignment, works, _ = build(tmp_path, "", STUDENTS)
    done = run("watch", assignment, "--work", works / "right", 1)
    assert done.returncode == 2 and "nothing to watch" in done.stderr


def watch_solution(assignment, *words):
    solution = ROOT / "reference" / assignment / "solution"
    return run("watch", assignment, "--work", solution, "--no-open", *words)


def test_a_game_of_knights_tour():
    done = watch_solution("knights_tour", "dead_end.txt")
    page = page_of(done)
    assert "stuck" in done.stdout and "move_knight(2, 3) begins" in page
    assert page.count("data-shades=") == 8 and "__str__()" not in page


@pytest.mark.slowest
def test_a_game_that_falls_behind_its_file_opens_on_the_first_refused_move(tmp_path):
    work = shutil.copytree(ROOT / "reference/knights_tour/solution", tmp_path / "work")
    board = work / "game_board.py"
    board.write_text(board.read_text().replace("column <= self", "column < self"))
    done = run("watch", "knights_tour", "--work", work, "--no-open", "tour_3x4.txt")
    assert "refused the move to (2, 4)" in done.stdout
    assert "the first move that your board refuses" in page_of(done)


@pytest.mark.slowest
@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["game3.txt"], "Did you mean game03.txt?"),
        (["game03.txt", 1, 1], "no tile at row 1, column 1"),
        (["game03.txt", "up"], "neither a row and a column"),
        ([ROOT / "Makefile"], "Makefile is not a board"),
    ],
)
def test_a_wrong_board_or_tile_is_explained(words, told):
    done = watch_solution("littlejohns", *words)
    assert done.returncode == 1 and told in " ".join(done.stdout.split())
