"""ok's tests of a Scheme interpreter. The interpreter and its tests are model-written."""

import io
import json
import zipfile

import pytest
from courses.drafting import drafted
from harness import grade_folder, run, write_tree

from grader.judge.criteria.doctest import scheme

# It knows numbers, (+ ...), (define name number) and (load name), one to a line.
INTERPRETER = """
class SchemeError(Exception):
    pass

create_global_frame = dict
tokenize_lines = iter

def read_line(code):
    return code.strip("()").split()

def scheme_eval(words, frame):
    match words:
        case ["+", *terms]:
            return sum(scheme_eval([one], frame) for one in terms)
        case ["define", name, value]:
            frame[name] = int(value)
            return name
        case ["load", name]:
            return scheme_eval(read_line(open(name + ".scm").read()), frame)
        case [word] if word.isdigit() or word in frame:
            return frame.get(word) or int(word)
    raise SchemeError("unknown")

class Buffer:
    def __init__(self, lines):
        self.lines = lines
    def current(self):
        self.line = next(self.lines)

def read_eval_print_loop(next_line, frame):
    for _ in range(100):
        try:
            if words := read_line(next_line().line):
                print(scheme_eval(words, frame))
        except SchemeError as error:
            print("Error:", error)
        except EOFError:
            return
"""
PROGRAM = (
    "(+ 40 2)\n; expect 42\n1\n2\n; expect 1; 2\ny\n; expect Error: any\n(exit)\n1\n; expect 9"
)


def question(points, *codes, setup=""):
    suite = {"type": "scheme", "setup": setup, "cases": [{"code": code} for code in codes]}
    return f"test = {{'points': {points}, 'suites': [{suite!r}]}}"


def settings(*src):
    return json.dumps({"src": src, "tests": {"tests/*.py": "ok_test", "all.scm": "scheme_test"}})


TESTS = {
    "tests/sums.py": question(
        2, "scm> (define x 3)\nx\nscm> (+ x\n....    4)\n7", "scm> x\nSchemeError"
    ),
    "tests/answer.py": question(4, "scm> answer\n5", setup="scm> (load mine)"),
    "all.scm": PROGRAM,
    "mine.scm": "(define answer 5)",
}


@pytest.mark.slow
def test_an_interpreter_and_the_scheme_that_it_runs_are_both_the_students(tmp_path):
    source = TESTS | {"p.ok": settings("scheme.py", "mine.scm"), "scheme.py": INTERPRETER}
    made = run("import", write_tree(tmp_path / "source", source), "-o", tmp_path / "new")
    assert "It gets 7 / 7" in made.stdout, made.stdout + made.stderr
    work = {
        "sums/scheme.py": INTERPRETER.replace("sum(", "max("),
        "sums/mine.scm": "(define answer 5)",
        "answer/scheme.py": INTERPRETER,
        "answer/mine.scm": "(define answer 6)",
    }
    folders = tmp_path / "new", write_tree(tmp_path / "class", work), tmp_path / "out"
    assert grade_folder(*folders, "-j", "1").scores == {"sums": 4, "answer": 3}


def test_an_interpreter_that_comes_as_a_zip_is_data_and_gets_what_it_imports(tmp_path):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("scheme.py", "import pairs" + INTERPRETER)
    source = {
        "p.ok": settings("lab.py", "mine.scm"),
        "lab.py": "",
        "scheme": b"#!python\n" + packed.getvalue(),
    }
    draft = drafted(tmp_path, TESTS | source | {"pairs.py": "", "unused.py": ""})
    assert draft.provided == ["pairs.py"]
    assert (draft.files, draft.packages) == (["lab.py", "mine.scm"], [])
    assert "scheme" in draft.data


def test_a_zip_that_the_interpreter_puts_on_the_path_is_loaded_anew_with_the_work(tmp_path):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("reader.py", "from pairs import Pair")
    code = ">>> import reader, pairs\n>>> reader.Pair is pairs.Pair\nTrue"
    suites = [{"cases": [{"code": code}]}] * 2 + [{"type": "scheme", "cases": []}]
    source = {
        "p.ok": settings("pairs.py"),
        "pairs.py": "class Pair: pass",
        "scheme.py": "import sys\nsys.path.append('reader')",
        "reader": packed.getvalue(),
        "tests/same.py": f"test = {{'points': 3, 'suites': {suites!r}}}",
    }
    made = run("import", write_tree(tmp_path / "source", source), "-o", tmp_path / "new")
    assert "It gets 3 / 3" in made.stdout, made.stdout + made.stderr


def test_scheme_is_left_out_where_there_is_no_interpreter(tmp_path):
    draft = drafted(tmp_path, TESTS | {"p.ok": settings("lab.py", "mine.scm"), "lab.py": ""})
    assert (draft.files, draft.criteria) == (["lab.py"], [])
    assert ["no interpreter" in one.why for one in draft.left_out] == [True]


def test_the_sandbox_gets_no_expected_result_of_a_program():
    examples = scheme.of_file("all.scm", PROGRAM).examples
    assert [one.want for one in examples if one.want] == ["42\n", "1\n", "2\n", "Error\n"]
    assert not any("42" in one.source for one in examples)
