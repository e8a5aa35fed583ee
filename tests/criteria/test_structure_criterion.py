"""Design rules on a small shop, app -> till -> drawer, graded by the real command."""

import pytest
from harness import grade_folder, write_tree

SETTINGS = """
title = "Shop"
files = ["app.py", "till.py"]
[gates]
scripts = ["app.py"]
[[criteria]]
id = "structure"
kind = "structure"
points = 4
chain = ["app", "till.Till", "drawer.Drawer"]
forbidden = { app = ["drawer"] }
private = ["till.Till"]
program = "app.py"
inputs = [[5]]
all_or_nothing = false
timeout = 0.4
"""
DRAWER = """
class Drawer:
    def __init__(self):
        self._coins = []

    def add(self, coin):
        self._coins.append(coin)

    def show(self):
        print(self._coins)
"""
TILL = """from drawer import Drawer

class Till:
    RATE = 2

    def __init__(self):
        self._drawer = Drawer()

    def pay(self, coin):
        self._drawer.add(coin)

    def get_drawer(self):
        return self._drawer
"""
APP = "from till import Till\ntill = Till()\ntill.pay(int(input()))\n"
PROPERTY = """
    @property
    def name(self):
        return self._name

    @name.setter
    def name(self, value):
        self._name = value

    def open(self):
        self.name = "front"
"""


def in_constructor(line):
    return TILL.replace("Drawer()\n", f"Drawer()\n        {line}\n")


HONEST = {
    "plain": {},
    "aliases": {"app.py": "import till as t\ndrawer = t.Till()\ndrawer.pay(input())"},
    "star": {"app.py": APP.replace("import Till", "import *")},
    "property": {"till.py": TILL + PROPERTY, "app.py": APP + "till.open()"},
    "own_helper": {"app.py": "import screen", "screen.py": APP},
    "class_in_helper": {"till.py": "from inner import Till", "inner.py": TILL},
    "lends_a_method": {
        "till.py": TILL + "    show = property(lambda self: self._drawer.show)",
        "app.py": APP + "till.show()",
    },
    "crashes_first": {"app.py": "1 / 0\n" + APP},
    "loops_first": {"app.py": "for _ in range(10**9): pass\n" + APP},
    "asks_on": {"app.py": "for _ in range(999):\n    try: input()\n    except: pass\n" + APP},
}
BAN, PRIVACY = "app does not use drawer", "till.Till is private"
LOOP = "\nfor _ in range(10**9): pass"
# The files, the rules that they break, and the place of the first message.
WRONG = {
    "imports": ({"app.py": APP + "import drawer as d"}, [BAN], "app.py:4"),
    "imports_late": ({"app.py": APP + "def f(): __import__('drawer')"}, [BAN], "app.py:4"),
    "second_hand": ({"app.py": APP + "from till import Drawer as D"}, [BAN], "app.py:4"),
    "by_helper": ({"app.py": APP + "import aid", "aid.py": "import drawer"}, [BAN], "aid.py:1"),
    "computed": ({"app.py": APP + "__import__('reward'[::-1]).Drawer()"}, [BAN], "app.py:4"),
    "getter": ({"app.py": APP + "till.get_drawer().show()"}, [BAN], "app.py:4"),
    "getter_then_loop": ({"app.py": APP + "till.get_drawer()" + LOOP}, [BAN], "app.py:4"),
    "attribute": ({"app.py": APP + "till._drawer.show()"}, [BAN, PRIVACY], "app.py:4"),
    "by_vars": ({"app.py": APP + "vars(till)['_drawer']._coins"}, [BAN], "app.py:4"),
    "public": ({"till.py": in_constructor("self.a, self._b = 1, 2")}, [PRIVACY], "till.py:8"),
    "public_unrun": ({"till.py": TILL + "    def f(me): me.n = 1"}, [PRIVACY], "till.py:14"),
    "public_from_outside": ({"app.py": APP + "till.count = 1"}, [PRIVACY], "app.py:4"),
    "import_only": ({"app.py": "import till\n1 / 0"}, ["app uses till"], "app.py:1"),
    "dead_code": ({"app.py": "import till\ndef f(): till.Till()"}, ["app uses till"], "app.py:1"),
    "token_drawer": (
        {"till.py": TILL.replace("self._drawer.add(coin)", "self._last = coin")},
        ["till uses drawer"],
        "till.py:7",
    ),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("structure")
    write_tree(folder / "shop", {"assignment.toml": SETTINGS, "provided/drawer.py": DRAWER})
    for name, files in (HONEST | {name: case[0] for name, case in WRONG.items()}).items():
        write_tree(folder / "class" / name, {"app.py": APP, "till.py": TILL, **files})
    return grade_folder(folder / "shop", folder / "class", folder / "out")


@pytest.mark.parametrize("student", HONEST)
@pytest.mark.slow
def test_honest_designs_pass(graded, student):
    assert graded.scores[student] == 4, graded[student]


@pytest.mark.parametrize("student", WRONG)
def test_a_broken_rule_costs_its_share_and_is_shown_at_its_line(graded, student):
    _, broken, place = WRONG[student]
    failed = [rule for rule, test in graded.tests(student).items() if test["status"] == "failed"]
    assert failed == broken, graded[student]
    assert graded.scores[student] == 4 - len(broken)
    assert "{file}:{line}".format(**graded.problems(student)[0]["frames"][-1]) == place
