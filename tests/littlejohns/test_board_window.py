"""BoardWindow, with a display and without."""

import importlib.util
import os
import shutil
import subprocess
import sys

import pytest
from littlejohns.assignment_code import ASSIGNMENT

OPEN = """
from pa3.game import *
board = Board.from_text("3   3 - 2\\n|\\n5")
window = BoardWindow(board)
board.set_checked(board.get_last())
"""
BEFORE = """\
    c1  c2  c3
r1   3   3 - 2
     |
r2   5   .   .

- and | join attached tiles; (n) is checked; [n] is current

"""
WALK = """
def walk(came_from, tile):
    window.repaint()
walk(board.get_last(), board.get_tile(1, 1))
"""
AFTER = BEFORE.replace(" 5 ", "(5)")


def run(script, display=None):
    env = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    env["PYTHONPATH"] = str(ASSIGNMENT / "provided")
    if display:
        env["DISPLAY"] = display
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=30)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def display():
    if not shutil.which("Xvfb") or not importlib.util.find_spec("_tkinter"):
        pytest.skip("needs Xvfb and tkinter")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def test_the_window_follows_the_board_and_may_be_closed(display):
    script = """
canvas = window._canvas
for _ in range(2):
    print([len(canvas.find_withtag(tag)) for tag in ("pair", "unchecked", "checked")])
    window.repaint()
canvas.winfo_toplevel().destroy()
window.repaint()
"""
    assert run(OPEN + script, display) == "[2, 4, 0]\n[2, 3, 1]\n" + AFTER


def test_the_window_marks_the_current_tile_and_waits_to_be_closed(display):
    script = """
canvas = window._canvas
print(canvas.coords("current") == canvas.coords("unchecked"), len(canvas.find_withtag("number")))
top = canvas.winfo_toplevel()
def close_once_it_waits():
    if top.title() == "LittleJohns":
        canvas.after(20, close_once_it_waits)
    else:
        print(top.title())
        top.destroy()
close_once_it_waits()
"""
    assert (
        run(OPEN + WALK + script, display) == "True 5\nLittleJohns: finished. Close this window.\n"
    )


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_board_is_printed():
    assert run(OPEN + WALK) == BEFORE + AFTER.replace("r1   3 ", "r1  [3]")


def test_without_tkinter_the_board_is_printed():
    assert run("import sys; sys.modules['tkinter'] = None" + OPEN) == BEFORE
