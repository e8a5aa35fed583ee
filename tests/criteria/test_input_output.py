"""Input and output cases, graded through the real command."""

import re

import pytest
from harness import grade_folder, run, write_tree

pytestmark = pytest.mark.slow

HEAD = 'title = "Sums"\nfiles = ["hw.py"]\n'
CRITERION = (
    '[[criteria]]\nid = "{0}"\nkind = "io"\npoints = {1}\nprogram = "hw.py"\ncases = "{0}"\n'
)
SHARED = "all_or_nothing = false\n"
ADDS = 'a = int(input("A: "))\nb = int(input("B: "))\nprint("Sum is", a + b)\n'
CASES = {
    "cases/1.in": "2\n2\n",
    "cases/1.out": "A: B: Sum is 4\n",
    "cases/2.IN": "\ufeff5\r\n6".encode(),
    "cases/2.out.txt": "A: B: Sum is 11  \r\n\r\n".encode("utf-16"),
    "cases/README.md": "Not a case.",
    "cases/hidden/secret.in": "70001\n2\n",
    "cases/hidden/secret.ans": "A: B: Sum is 70003",
}
STUDENTS = {
    "right": ADDS,
    "reads_it_all": 'import sys\nprint("A: B: Sum is", sum(map(int, sys.stdin)), end=" \\r\\n\\n")',
    "exits": ADDS + "raise SystemExit(3)\n",
    "holds_the_window": ADDS + "input()\n",
    "wants_more": ADDS + "again = input()\n",
    "never_stops": ADDS
    + "while True:\n    try:\n        input()\n    except EOFError:\n        pass\n",
    "multiplies": ADDS.replace("a + b", "a * b"),
    "joins": ADDS.replace("= int(", "= ("),
    "asks_again": ADDS.replace("print(", 'c = input("C: ")\nprint('),
    "crashes_at_the_end": ADDS + "print(c)\n",
    "silent": "pass\n",
    "only_asks": ADDS.replace("print(", "("),
    "loops_once": ADDS + "while a == 2:\n    pass\n",
    "markup": ADDS.replace("Sum is", "<script>\\x1b[2J"),
    "looks_for_answers": """
        import glob, os
        found = glob.glob("**/*.out", recursive=True) + glob.glob({folder!r} + "/cases/1.out")
        print(open(found[0]).read())
    """,
}


def graded_on(folder, toml, files, students, *flags):
    write_tree(folder / "assignment", {"assignment.toml": HEAD + toml, **files})
    for name, work in students.items():
        write_tree(folder / "class" / name, work if isinstance(work, dict) else {"hw.py": work})
    return grade_folder(folder / "assignment", folder / "class", folder / "out", *flags)


def marked(problem):
    """The dialogue, with <typed>, [unwanted] and {missing} text."""
    forms = {"typed": "<{}>", "unwanted": "[{}]", "missing": "{{{}}}"}
    return "".join(forms.get(one["kind"], "{}").format(one["text"]) for one in problem["dialogue"])


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("io")
    path = repr(str(folder / "assignment"))
    students = {name: text.replace("{folder!r}", path) for name, text in STUDENTS.items()}
    toml = CRITERION.format("cases", 8) + SHARED + "timeout = 0.3\n[criteria.tests.2]\nweight = 2\n"
    return graded_on(folder, toml, CASES | {"solution/hw.py": ADDS}, students)


def test_the_cases_share_the_points(graded):
    assert graded.scores == {
        **dict.fromkeys(STUDENTS, 0),
        **dict.fromkeys(["right", "reads_it_all", "exits", "holds_the_window"], 8),
        "multiplies": 2,
        "loops_once": 6,
    }


def test_a_read_past_the_end_is_flagged_where_the_output_is_right(graded):
    assert [name for name in STUDENTS if "more input" in str(graded[name]["attention"])] == [
        "wants_more"
    ]
    problem = graded.problems("asks_again")[0]
    assert (problem["cause"], problem["frames"][-1]["line"]) == ("input", 3)


def test_a_failure_shows_the_dialogue_with_the_difference_marked(graded):
    problem = graded.problems("multiplies")[0]
    assert marked(problem) == "$ python hw.py\nA: <5\n>B: <6\n>Sum is [30]\n"
    assert (problem["expected"], problem["actual"]) == ("Sum is 11", "Sum is 30")
    assert "<kbd>6\n</kbd>Sum is <mark>30</mark>" in graded.page("multiplies")
    assert marked(graded.problems("silent")[0]) == (
        "$ python hw.py\n{A: B: Sum is 4}[Input that was never read: 2, 2]"
    )
    assert marked(graded.problems("only_asks")[0]).endswith("B: <2\n>{Sum is 4}")
    assert "<script>\x1b" not in graded.page("markup")
    assert "&lt;script&gt;" in graded.page("markup")


def test_a_crash_and_a_beginners_mistake_are_at_their_line(graded):
    crash, mistake = graded.problems("crashes_at_the_end")[0], graded.problems("joins")[0]
    assert (crash["frames"][-1]["line"], marked(crash)[-9:]) == (4, "Sum is 4\n")
    assert graded.problems("loops_once")[0]["cause"] == "timeout"
    assert marked(mistake).endswith("Sum is [22]\n")


def test_a_hidden_case_shows_nothing(graded):
    for name in STUDENTS:
        assert not re.search("7000|secret", graded.page(name))
    assert "70003" in (graded.output / "staff/multiplies.html").read_text("utf-8")


def test_the_self_test_runs_the_public_cases(graded):
    folder = graded.output.parent
    done = run("check", folder / "assignment", folder / "class/multiplies")
    assert done.returncode == 1
    assert "| B: 6\n    | Sum is 30\n             ^^\n" in done.stdout
    assert "7000" not in done.stdout


COPIES = """
    import sys
    if len(sys.argv) != 3:
        sys.exit("Usage: hw.py FROM TO")
    open(sys.argv[2], "w").write(open(sys.argv[1]).read().upper())
"""
FILE_CASES = {
    "cases/a.args": '"my notes.txt" copy.txt\n',
    "cases/a.given/my notes.txt": "one\ntwo\n",
    "cases/a.out": "",
    "cases/a.written/copy.txt": "ONE\r\nTWO",
    "cases/b.args": "other.txt copy.txt",
    "cases/b.given/other.txt": "one\ntwo\n",
    "cases/b.out": "",
    "cases/b.written/copy.txt": "ONE\nTWO\n",
    "cases/usage.out": "",
    "cases/usage.err": "Usage: hw.py FROM TO\n",
    "cases/usage.status": "1\n",
}


def test_arguments_files_errors_and_the_status(tmp_path):
    usage = COPIES.rpartition("open(sys.argv[2]")[0].rstrip(" ")
    answer = tmp_path / "assignment/cases/a.written/copy.txt"
    students = {
        "right": COPIES,
        "lower": COPIES.replace(".upper()", ""),
        "first_only": COPIES.replace("    open(", "    if ' ' in sys.argv[1]: open("),
        "hands_it_in": {"hw.py": usage + "    'copy.txt'\n", "copy.txt": "ONE\nTWO\n"},
        "links_to_it": f"{usage}    import os\n    os.symlink({str(answer)!r}, 'copy.txt')\n",
        "status_0": COPIES.replace('sys.exit("', 'sys.stderr.write("').replace(
            '")', '"); exit()', 1
        ),
    }
    graded = graded_on(tmp_path, CRITERION.format("cases", 3) + SHARED, FILE_CASES, students)
    assert graded.scores == {
        **dict.fromkeys(students, 1),
        "right": 3,
        "first_only": 2,
        "status_0": 2,
    }
    assert marked(graded.problems("lower")[0]) == (
        "$ python hw.py 'my notes.txt' copy.txt\n[The file copy.txt]\n[one]\ntwo\n"
    )
    assert "did not write" in graded.problems("hands_it_in")[0]["message"]


def test_prompts_may_be_ignored_or_shown_with_what_was_typed(tmp_path):
    toml = CRITERION.format("ignored", 1) + 'prompts = "ignored"\n'
    toml += CRITERION.format("echoed", 2) + 'prompts = "echoed"\n'
    files = {"ignored/1.out": "Sum is 5\n", "echoed/1.out": "A: 2\nB: 3\nSum is 5\n"}
    files |= {"ignored/1.in": "2\n3\n", "echoed/1.in": "2\n3\n"}
    students = {
        "right": ADDS,
        "own_words": ADDS.replace("A: ", "First, please? "),
        "own_lines": ADDS.replace('int(input("A: "))', 'print("A?") or int(input())').replace(
            'int(input("B: "))', 'print("B?") or int(input())'
        ),
        "wrong": ADDS.replace("+", "-"),
    }
    graded = graded_on(tmp_path, toml, files, students)
    assert graded.scores == {"right": 3, "own_words": 1, "own_lines": 1, "wrong": 0}


def test_a_long_input_costs_no_more_than_from_a_file(tmp_path):
    files = {"cases/1.in": "50000\n" + "7\n" * 50_000, "cases/1.out": "14\n" * 50_000}
    doubles = "for _ in range(int(input())):\n    print(2 * int(input()))\n"
    students = {"right": doubles, "wrong": doubles.replace("2", "3"), "greedy": doubles * 2}
    graded = graded_on(tmp_path, CRITERION.format("cases", 1) + "timeout = 2", files, students)
    assert graded.scores == {"right": 1, "wrong": 0, "greedy": 0}
    assert marked(graded.problems("wrong")[0]).startswith("$ python hw.py < cases/1.in\n[21]\n")
    assert graded["greedy"]["attention"]


def test_record_makes_what_is_missing_and_keeps_the_rest(tmp_path):
    draws = ADDS + "import random, sys\nprint(random.random())\nsys.exit(2 * (a > 9))\n"
    files = {"cases/1.in": "1\n2\n", "cases/hidden/2.in": "30\n4\n", "solution/hw.py": draws}
    files |= {"cases/3.in": "1\n1\n", "cases/3.out": "mine", "cases/3.status": ""}
    folder = write_tree(tmp_path, {"assignment.toml": HEAD + CRITERION.format("cases", 1), **files})
    refused = run("verify", folder)
    assert refused.returncode == 2
    assert "cases/1.out is missing" in refused.stderr
    done = run("record", folder)
    assert "Kept cases/3.out" in done.stdout
    assert "add an empty cases/hidden/2.status" in done.stdout
    assert (folder / "cases/hidden/2.out").read_text().startswith("A: B: Sum is 34\n0.")
    assert [(folder / f"cases/3.{end}").read_text() for end in ("out", "status")] == ["mine", "0\n"]
    assert run("record", folder, "--again").returncode == 0
    assert run("verify", folder).returncode == 0


def test_record_writes_nothing_from_a_solution_that_crashes(tmp_path):
    files = {"cases/1.in": "1\n2\n", "cases/2.in": "x\n", "solution/hw.py": ADDS}
    folder = write_tree(tmp_path, {"assignment.toml": HEAD + CRITERION.format("cases", 1), **files})
    done = run("record", folder)
    assert (done.returncode, list(folder.glob("cases/*.out"))) == (1, [])
    assert "ValueError" in done.stderr


def test_a_case_that_the_solution_fails_is_nobodys_zero(tmp_path):
    files = {"cases/1.in": "1\n2\n", "cases/1.out": "A: 1\nB: 2\nSum is 3", "solution/hw.py": ADDS}
    graded = graded_on(tmp_path, CRITERION.format("cases", 1), files, {"right": ADDS})
    assert (graded.status, graded["right"]["status"]) == (1, "grader_error")
    assert "cases::1" in graded["right"]["error"]
    assert 'prompts = "echoed"' in graded["right"]["error"]
