"""The gates catch real uses, and never cost honest work its score."""

import pytest

from grader.judge.gates.static import forbidden_names, opened_files
from grader.results import Frame


@pytest.mark.parametrize(
    "text",
    [
        "Window(board)",
        "game.Window",
        "from pack.game import Window as W",
        "import gui.Window",
        "def f(window: Window): pass",
        "f'{Window}'",
        "getattr(game, 'Win' + 'dow')",
        "vars(game)['Window']",
        "game.__dict__.get('Window')",
        "globals()['Window']",
        "eval('Window(board)')",
        "import os as o\no.system('x')",
        "from os import system",
    ],
)
def test_a_forbidden_name_is_found(sources_of, text):
    [problem] = forbidden_names(sources_of(text), ["Window", "os.system"])
    assert problem.frames[-1].line == text.count("\n") + 1


@pytest.mark.parametrize(
    "text",
    [
        "# Window(board)",
        "'''Window'''",
        "print('Window', f'Window {x}')",
        "names['Window']",
        "MyWindow = window = Windows",
        "from pack.game import *",
        "solar.system()",
    ],
)
def test_a_mere_likeness_is_no_reference(sources_of, text):
    assert forbidden_names(sources_of(text), ["Window", "os.system"]) == []


def test_one_name_is_one_problem_with_every_line(sources_of):
    others = {"helper.py": "é = Window(Window)", "scratch.py": "Window"}
    [problem] = forbidden_names(sources_of("import helper\nWindow()", others), ["Window"])
    assert problem.frames == [
        Frame("helper.py", 1, column=5),
        Frame("pack/rules/main.py", 2, column=1),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "with open('a') as f: pass",
        "reader = open",
        "open = open",
        "def f(open=open): pass",
        "def f(open): pass\nopen('a')",
        "[open for open in x]\nopen('a')",
        "class Door:\n    def open(self): open('a')",
        "import io as i\ni.open('a')",
        "import os.path\nos.open('a', 0)",
        "from codecs import open as read\nread('a')",
        "import builtins\nb = builtins\ngetattr(b, 'open')('a')",
        "__builtins__['open']('a')",
        "__import__('io').open('a')",
        "import fileinput\nfileinput.input('a')",
        "from fileinput import *\ninput('a')",
        "from pathlib import Path\nPath('a').read_text()",
        "import pathlib\np = pathlib.Path('a').parent / 'b'\np.open()",
        "from pathlib import Path\ndef save(self): self.path.write_bytes(b'')",
        "from pathlib import Path\nclass Door:\n    def open(self): Path('a').open()",
    ],
)
def test_opening_a_file_is_found(sources_of, text):
    [problem] = opened_files(sources_of(text))
    assert [frame.line for frame in problem.frames] == [text.count("\n") + 1]


@pytest.mark.parametrize(
    "text",
    [
        "Board('game01.txt')",
        "# open('a')\n'open(a)'",
        "def f():\n    open = []\n    open.append(1)\n    return lambda: open",
        "def f(open): return open.pop()",
        "def f(*, open): return open",
        "def f():\n    for open, shut in x: print(open)",
        "[open for open in x]",
        "def f():\n    [open := x for x in y]\n    return open",
        "def f():\n    global open\n    open = []\ndef g(): return open",
        "def open(tile): pass\nopen(1)",
        "from helper import open\nopen(1)",
        "from helper import *\nopen(1)",
        "class Door:\n    def open(self): self.open()\n    unlock = open",
        "self.open = set()\nself.open.add(1)\nf(open=True)",
        "import pathlib\nclass Door:\n    def open(self): pass\ndef f(door): door.open()",
        "import pathlib, webbrowser\nwebbrowser.open('a')",
        "from pathlib import Path\nBoard(Path('boards') / 'game01.txt')",
        "import io, copy\nio.StringIO(input()).read()\ncopy.copy(1)",
        "a = b\nb = a\na.open()",
    ],
)
def test_their_own_open_is_no_fault(sources_of, text):
    sources = sources_of(text, {"helper.py": "def open(tile): pass"})
    assert sources.problems == []
    assert opened_files(sources) == []
