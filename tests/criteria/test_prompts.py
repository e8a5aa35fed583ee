"""What counts as a prompt in an input and output case."""

import pytest
from harness import grade_folder, run, write_tree

pytestmark = pytest.mark.slow

TOML = """
title = "Sums"
files = ["hw.py"]
[[criteria]]
id = "cases"
kind = "io"
points = 4
program = "hw.py"
cases = "cases"
prompts = "{}"
"""
ADDS = 'a = int(input("A: "))\nb = int(input("B: "))\nprint("Sum is", a + b)\n'
PAUSES = ADDS + 'input("\\nPress Enter to leave")\n'
MENU = """
total = 0
for _ in "ab":
    print("1 to 9: add it\\n")
    print("0: add nothing")
    total += int(input("Choice: "))
print("Sum is", total)
"""
ASKS_AGAIN = ADDS + 'again = input("Again? ")\n'


def graded_on(folder, prompts, expected, students):
    cases = {"cases/1.in": "2\n3\n", "cases/1.out": expected}
    write_tree(folder / "assignment", {"assignment.toml": TOML.format(prompts), **cases})
    write_tree(folder / "class", {f"{name}/hw.py": text for name, text in students.items()})
    return grade_folder(folder / "assignment", folder / "class", folder / "out")


def test_ignored_prompts_may_have_any_shape_but_hide_no_output(tmp_path):
    right = {
        "pauses": PAUSES,
        "menu": MENU,
        "bare_menu": MENU.replace('"Choice: "', ""),
        "spaced": ADDS.replace('input("', 'input("\\n'),
        "two_lines": ADDS.replace('"B: "', 'f"So A is {a}.\\nAnd B? "'),
        "printed": 'print("A?")\na = int(input("> "))\nprint("B?")\nb = int(input("> "))\n'
        'print("Sum is", a + b)\n',
        "until_the_end": """
            total = 0
            try:
                while True:
                    total += int(input("Number: "))
            except EOFError:
                print("Sum is", total)
        """,
    }
    wrong = {
        "debugs": ADDS.replace("b = ", "print(a)\nb = "),
        "debugs_unasked": 'a = int(input())\nprint(a)\nprint("Sum is", a + int(input()))\n',
        "asks_again": ASKS_AGAIN,
        "explains": ADDS.replace("b = ", 'print("One more,")\nprint("please")\nb = '),
        "menu_and_debugs": MENU.replace("    total +=", "    print(total or 'Quit')\n    total +="),
        "subtracts": ADDS.replace("+", "-"),
        "never_starts": "def main():\n    print(input())\n",
    }
    graded = graded_on(tmp_path, "ignored", "Sum is 5\n", right | wrong)
    assert graded.scores == dict.fromkeys(right, 4) | dict.fromkeys(wrong, 0)
    doubted = {name for name in wrong if "part of a question" in str(graded[name]["attention"])}
    assert doubted == {"debugs", "debugs_unasked", "explains", "menu_and_debugs"}
    assert "inside input(...)" in graded.problems("explains")[0]["hint"]
    assert "call that function" in graded.problems("never_starts")[0]["hint"]


def test_the_prompt_of_a_closing_pause_is_never_compared(tmp_path):
    students = {
        "pauses": PAUSES,
        "asks_again": ASKS_AGAIN,
        "says_more": ADDS + 'print("Bye")\ninput("Press Enter")\n',
    }
    graded = graded_on(tmp_path, "compared", "A: B: Sum is 5\n", students)
    assert graded.scores == {"pauses": 4, "asks_again": 0, "says_more": 0}
    assert "more input" in str(graded["asks_again"]["attention"])


def test_record_names_a_written_file_that_no_case_checks(tmp_path):
    solution = ADDS + 'open("sum.txt", "w").write(str(a + b))\n'
    files = {"cases/1.in": "2\n3\n", "solution/hw.py": solution}
    write_tree(tmp_path, {"assignment.toml": TOML.format("ignored"), **files})
    said = run("record", tmp_path)
    assert (tmp_path / "cases/1.out").read_text() == "Sum is 5\n"
    assert "cases/1.written/sum.txt" in said.stdout + said.stderr


def test_an_expected_line_before_a_bare_input_is_not_its_prompt(tmp_path):
    asks = (
        'print("Over 2?")\nn = int(input())\nwhile n < 3:\n    print("{}")\n    n = int(input())\n'
    )
    students = {
        "right": asks.format("Too small") + "print(n)\n",
        "wrong": asks.format("Too large") + "print(n)\n",
    }
    graded = graded_on(tmp_path, "ignored", "Too small\n3\n", students)
    assert graded.scores == {"right": 4, "wrong": 0}
