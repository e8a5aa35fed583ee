"""The format, the magics and the exported scripts, without running anything."""

import ast
import json
import random

import pytest
from ipynb import Markdown, notebook, printed

from grader.source.notebooks.exports import convert_export
from grader.source.notebooks.format import Cell, NotANotebook, read_notebook, write_notebook
from grader.source.notebooks.joining import convert_notebook

CELLS = (Cell("markdown", "# Café"), Cell("code", "x = 1\ny = 2"))
PLAIN = notebook(Markdown("# Café"), "x = 1\ny = 2", outputs=[printed("1")])


def version_3(lines):
    cells = [
        {"cell_type": "heading", "level": 1, "source": ["# Café"]},
        {"cell_type": "code", "input": lines, "language": "python", "outputs": []},
    ]
    return json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]}).encode()


def meaning(text):
    return ast.dump(ast.parse(text))


def converted(*cells):
    return convert_notebook(read_notebook(notebook(*cells)), "hw.py")


@pytest.mark.parametrize(
    "data",
    [
        PLAIN,
        write_notebook(read_notebook(PLAIN)),
        version_3(["x = 1\n", "y = 2"]),
        version_3(["x = 1", "y = 2"]),
        version_3("x = 1\r\ny = 2"),
        b"\xef\xbb\xbf" + PLAIN.replace(b"\n", b"\r\n"),
        PLAIN.decode().encode("utf-16"),
        PLAIN.replace(b'"1"', b"NaN"),
        PLAIN.replace(b'"1"', b'"\\ud83d"'),
    ],
    ids=range(9),
)
def test_each_way_of_saving_gives_the_same_cells(data):
    assert read_notebook(data).cells == CELLS


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "it is empty"),
        (b"<!DOCTYPE html>", "a web page"),
        (PLAIN[:-40], "cut short"),
        (PLAIN.replace(b' "metadata"', b'<<<<<<< HEAD\n "metadata"', 1), "merge conflict"),
        (b'{"name": "x"}', "no list of cells"),
        (b'{"cells": [3]}', "not laid out as one"),
        (b'{"cells": [{"cell_type": "code", "source": [1]}]}', "is not text"),
        (b'{"metadata": ' + b"[" * 100_000, "damaged"),
        (notebook(*["x"] * 5001), "too many cells"),
    ],
    ids=range(9),
)
def test_what_is_no_notebook_is_told_why(data, reason):
    with pytest.raises(NotANotebook, match=reason):
        read_notebook(data)


MAGICS = [
    ("%matplotlib inline\n!echo don't (\nx = 1", "x = 1"),
    ("%%time\nx = 1", "x = 1"),
    ("#@title Set up\n%%capture out\n!pip install x\nx = 1", "x = 1"),
    ("%%bash\nx=1", ""),
    ("%%html\n<b>it's</b>", ""),
    ("%%timeit\nx = 1", ""),
    ("%%writefile hw.py\nx = 1", "x = 1"),
    ("%time x = f()", "x = f()"),
    ("x = %time f(1,\\\n  2)", "x = f(1, 2)"),
    ("a, b = !ls\nc = %pwd", "a, b = []\nc = None"),
    ("len?\n??len\nnp.*load*?\nx = 1  # why?", "x = 1"),
    ("for f in fs:\n    !cat {f} \\\n  | wc\ny = 1", "for f in fs:\n    pass\ny = 1"),
    ("  def f():\n      return 1", "def f():\n    return 1"),
    (">>> def f():\n...     return 1", "def f():\n    return 1"),
    ("pip install numpy", ""),
    ("x = 0\nglobal x", "x = 0"),
]
PYTHON = [
    "x = (7\n% two)",
    "x = 7 \\\n%two",
    "x = (a\n!= b)",
    's = """\n%time\n!ls\nwhy?\n"""',
    "print('a = !b', end='%d')",
    "x %= 2",
    "cat = 3",
    "cat in pets",
    "async def f():\n    global x\n    await x",
]


@pytest.mark.parametrize(("cell", "python"), MAGICS + [(cell, cell) for cell in PYTHON])
def test_magics_go_and_python_stays(cell, python):
    text, _, conversion = converted(cell)
    assert (meaning(text), conversion.unreadable) == (meaning(python), [])


def test_what_is_right_only_in_a_cell_of_its_own_still_compiles():
    future = "from __future__ import annotations"
    text = converted("x = 0", "if True:\n    global x", future).text
    assert meaning(text) == meaning(f"{future}\nx = 0\nif True:\n    pass")


def test_any_mix_of_cells_keeps_the_sound_ones_and_their_places():
    chance = random.Random(7)
    broken = ["def f(:", "'''", "x = (", "return", "\0", "if x:", "a\n  b", "x = 1 \\", "f'{"]
    choices = [*MAGICS[:-1], *((one, one) for one in PYTHON), *((one, "") for one in broken)]
    for _ in range(150):
        cells = [("first = 1", "first = 1"), *chance.choices(choices, k=6)]
        text, _, conversion = converted(*(cell for cell, _ in cells))
        assert meaning(text) == meaning("\n".join(python for _, python in cells))
        assert len(conversion.unreadable) == sum(cell in broken for cell, _ in cells)
        for number, line in enumerate(text.split("\n")[:-1], 1):
            source, at = conversion.origins[number - 1]
            written = conversion.texts[source].split("\n")[at - 1]
            assert number in conversion.not_theirs or written.endswith(line)


def test_noise_is_refused_or_converted_and_never_raises():
    chance = random.Random(11)
    bits = [*"%!?=\\\n\n \t\f\0'\"()[#:x", "%%time", "%time ", "'''", "# %%\n", "# In[1]:\n", "é"]
    for _ in range(400):
        noise = "".join(chance.choices(bits, k=chance.randrange(14)))
        made = [converted(noise, "x = 1")]
        made += [convert_export(f"# %%\nx = 1\n# %%\n{noise}", "hw.py").converted]
        for text, _, conversion in made:
            assert len(conversion.origins) == text.count("\n")
        assert meaning("x = 1")[13:-20] in meaning(made[0].text)
        damaged = bytearray(PLAIN)
        damaged[chance.randrange(len(PLAIN))] = chance.randrange(256)
        try:
            assert len(read_notebook(bytes(damaged)).cells) <= 2
        except NotANotebook as reason:
            assert str(reason)


COLAB = '"""hw.ipynb\n\nAutomatically generated by Colab.\n"""\n\n'
NOTICE = "# Commented out IPython magic to ensure Python compatibility.\n"


@pytest.mark.parametrize(
    ("script", "python"),
    [
        ("# In[1]:\nget_ipython().run_cell_magic('time', '', 'x = 1\\ny = 2\\n')", "x = 1\ny = 2"),
        ("# In[ ]:\nget_ipython().run_line_magic('time', 'x = 1')", "x = 1"),
        ("get_ipython().system('ls')\nx = get_ipython().getoutput('ls')", "x = []"),
        ("# In[1]:\ndef f(:\n# In[2]:\nx = 1", "x = 1"),
        ("# %%\n%%bash\nls -l\n# %%\nx = 1", "x = 1"),
        ("# %%\ndef f():\n# %%\n    return 1", "def f():\n    return 1"),
        ("!pip install x\n\nx = 1", "x = 1"),
        (f"{COLAB}{NOTICE}# %%time\n# x = 1\n# \n# y = 2\n\nz = 3", f"{COLAB}x = 1\ny = 2\nz = 3"),
        (f"{COLAB}{NOTICE}# %%time\n# Some words.\nx = 1", f"{COLAB}x = 1"),
        (f"{COLAB}{NOTICE}# %%bash\n# ls\n\nz = 3", f"{COLAB}z = 3"),
        (f"{COLAB}{NOTICE}if x:\n#   %cd a\n\nz = 3", f"{COLAB}if x:\n  pass\nz = 3"),
        (f"{COLAB}if x:\n  y = 1\n\nelse:\n  y = 2\n\nz = = 3", f"{COLAB}if x:\n y=1\nelse:\n y=2"),
    ],
    ids=range(12),
)
def test_an_exported_script_means_what_its_notebook_did(script, python):
    assert meaning(convert_export(script, "hw.py").converted.text) == meaning(python)


@pytest.mark.parametrize(
    "script",
    [
        'HELP = """\n# In[1]:\n!pip install x\n# %% [markdown]\n"""',
        "import os\n\n# %% Part two\ndisplay(os)",
        "done = !done\n!done\n% 2",
        "try:\n    get_ipython()\nexcept NameError:\n    pass",
        "# Not generated by Colab, nor for google.colab\nx = 1",
    ],
)
def test_an_ordinary_script_is_not_taken_for_an_export(script):
    assert convert_export(script, "hw.py") is None
