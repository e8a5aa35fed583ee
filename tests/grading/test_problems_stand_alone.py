"""A faulty file costs the criteria that use it, and no others."""

import pytest
from harness import grade, run

pytestmark = pytest.mark.slow

ONE = "def f():\n    return 1\n"
SETTINGS = """
    title = "Problem set"
    files = ["a.py", "b.py"]
    optional_files = ["c.py"]
    [gates]
    scope = "{scope}"
    keep_definitions = {keep}
    forbidden_names = ["eval"]
    signatures = ["a.f()", "a.g()", "b.f()"]
    [limits]
    import_seconds = 0.3
    [[criteria]]
    id = "a"
    points = 1
    suite = "suites/work_test.py"
    [[criteria]]
    id = "g"
    points = 2
    suite = "suites/g_test.py"
    [[criteria]]
    id = "b"
    points = 4
    suite = "suites/b_test.py"
    [[criteria]]
    id = "c"
    points = 8
    suite = "suites/c_test.py"
    [[criteria]]
    id = "both"
    points = 32
    suite = "suites/both_test.py"
    all_or_nothing = false
    [[criteria]]
    id = "essay"
    kind = "manual"
    points = 5
"""
A = ONE + "def g():\n    return 2\n"
SUITES = {
    "suites/g_test.py": "from a import g\ndef test_g():\n    assert g() == 2\n",
    "suites/b_test.py": "import b\ndef test_f():\n    assert b.f() == 1\n",
    "suites/c_test.py": "import c\ndef test_f():\n    assert c.f() == 1\n",
    "suites/both_test.py": """
        def test_a():
            import a
            assert a.f() == 1
        def test_b():
            import b
            assert b.f() == 1
    """,
}
RIGHT = {"a.py": A, "b.py": ONE, "c.py": ONE}
ALL, WITHOUT_B, WITHOUT_C = 47, 27, 39


def but(**files):
    changed = RIGHT | {f"{name}.py": text for name, text in files.items()}
    return {name: text for name, text in changed.items() if text is not None}


def graded_with(folder, students, scope="criterion", keep=False, solution=RIGHT):
    toml = SETTINGS.format(scope=scope, keep=str(keep).lower())
    extra = SUITES | {f"solution/{name}": text for name, text in solution.items()}
    suite = "import a\ndef test_f():\n    assert a.f() == 1\n"
    return grade(folder, suite, students, toml=toml, extra=extra)


FAULTY_B = {
    "missing": but(b=None),
    "syntax": but(b="def f()\n"),
    "crash": but(b=ONE + "1 / 0\n"),
    "asks": but(b=ONE + "input()\n"),
    "forbidden": but(b="def f():\n    return eval('1')\n"),
    "in_a_helper": but(b="from mine import f\n", mine="def f():\n    return eval('1')\n"),
    "broken_helper": but(b="from mine import f\n", mine="def f(:\n"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    others = {
        "right": RIGHT,
        "leans_on_b": but(a="import b\n" + A, b="def f()\n"),
        "can_do_without_b": but(a="try: import b\nexcept ImportError: pass\n" + A, b=None),
        "signature": but(a=ONE + "def g(x):\n    return 2\n"),
        "no_c": but(c=None),
        "broken_c": but(c="def f(\n"),
        "forbidden_c": but(c="def f():\n    return eval('1')\n"),
        "no_code": {"notes.txt": "Sorry."},
    }
    return graded_with(tmp_path_factory.mktemp("alone"), FAULTY_B | others)


@pytest.mark.slowest
def test_each_fault_costs_only_what_uses_it(graded):
    assert graded.status == 0, graded.printed
    assert graded.scores == dict.fromkeys(FAULTY_B, WITHOUT_B) | {
        "right": ALL,
        "leans_on_b": 8,
        "can_do_without_b": WITHOUT_B,
        "signature": ALL - 2,
        "no_c": WITHOUT_C,
        "broken_c": WITHOUT_C,
        "forbidden_c": WITHOUT_C,
        "no_code": 0,
    }


@pytest.mark.slowest
def test_marks_by_hand_are_never_lost(graded):
    assert {graded[name]["criteria"][-1]["status"] for name in graded.scores} == {"unmarked"}


@pytest.mark.parametrize("student", [*FAULTY_B, "leans_on_b", "no_c", "broken_c"])
def test_one_cause_is_one_card(graded, student):
    assert graded.page(student).count('class="card failure"') == 1
    assert "so your work could not" not in graded.page(student)
    assert graded[student]["attention"] == []


def test_a_gate_claims_no_more_than_it_checked(graded):
    def imports(student):
        gate = next(one for one in graded[student]["gates"] if one["id"] == "imports")
        return gate["title"], gate["status"]

    assert imports("right") == ("The code can be imported", "passed")
    assert imports("syntax") == ("The rest of the code can be imported", "passed")
    assert imports("no_code")[1] == "skipped"


def test_style_is_of_the_code_that_is_there_and_a_near_name_is_flagged(tmp_path):
    toml = """
        title = "Style"
        files = ["words.py", "wordle.py"]
        gates.scope = "criterion"
        [[criteria]]
        id = "style"
        kind = "style"
        points = 4
        deduct_per_kind = 1
    """
    students = {
        "one_broken": {"words.py": ONE, "wordle.py": "def f(\n"},
        "only_broken": {"words.py": "", "wordle.py": "def f(\n"},
        "no_code": {"words.py": '"""Words."""\n', "wordle.py": "def f():\n    pass\n"},
        "misnamed": {"word.py": ONE, "notes.txt": ""},
    }
    graded = grade(tmp_path, "", students, toml=toml)
    assert graded.scores == {"one_broken": 3, "only_broken": 0, "no_code": 0, "misnamed": 0}
    (remark,) = graded["misnamed"]["attention"]
    assert remark.startswith("words.py is missing, but")


def test_a_lost_criterion_says_which_file_it_needed(graded):
    assert "It needs b.py, which does not compile." in graded.page("syntax")
    assert "c.py is missing." in graded.page("no_c")


def test_by_default_a_required_file_costs_all_and_an_optional_one_its_criterion(tmp_path):
    students = {
        "no_b": but(b=None),
        "no_c": but(c=None),
        "crashing_c": but(c="1 / 0\n"),
        "forbidden_c": but(c="def f():\n    return eval('1')\n"),
        "wrong_c": but(c="def f():\n    return 2\n"),
        "right": RIGHT,
    }
    graded = graded_with(tmp_path, students, scope="assignment", solution=but(c=None))
    assert graded.scores == dict.fromkeys(students, WITHOUT_C) | {"no_b": 0, "right": ALL}
    assert "was not tried on 'c'" in " ".join(graded.printed.split())


@pytest.mark.slowest
def test_definitions_before_failing_code_are_kept_with_a_note(tmp_path):
    kept = {
        "crash": but(b=ONE + "print(f() / 0)\n"),
        "asks": but(b=ONE + "while True:\n    try:\n        input()\n    except: pass\n"),
        "exits": but(b=ONE + "def main():\n    exit()\nmain()\n"),
        "loops": but(b=ONE + "while True:\n    pass\n"),
        "helper": but(b="from mine import f\n", mine=ONE + "input()\n"),
    }
    lost = {"before": but(b="1 / 0\n" + ONE), "after": but(b="def h(): pass\n1 / 0\n" + ONE)}
    graded = graded_with(tmp_path, kept | lost | {"right": RIGHT}, keep=True)
    assert graded.scores == dict.fromkeys([*kept, "right"], ALL) | dict.fromkeys(lost, WITHOUT_B)
    assert [len(graded[name]["notes"]) for name in kept] == [1] * len(kept)
    assert "b.py, line 3, failed when it was loaded. Your code raised Zero" in graded.page("crash")
    assert graded["right"]["notes"] == []
    said = run("check", tmp_path / "assignment", tmp_path / "class/crash").stdout
    assert "b.py, line 3" in said and "Score: 47 / 52" in said
    (problem,) = graded["after"]["gates"][-1]["problems"]
    assert problem["message"].startswith("b.py stopped at line 2, so what it defines below")
    assert "has nothing" not in graded.page("after")
    assert {name for name in graded.scores if graded[name]["attention"]} == {*lost}
    assert graded.page("after").count('class="card failure"') == 1


@pytest.mark.parametrize("isolation", ["split", "shared"])
def test_a_name_imported_at_the_top_of_a_suite_costs_only_its_tests(tmp_path, isolation):
    toml = f"""
        title = "Two functions"
        files = ["a.py"]
        gates = {{scope = "criterion", keep_definitions = true, signatures = ["a.f()", "a.g()"]}}
        [[criteria]]
        id = "both"
        points = 2
        suite = "suites/work_test.py"
        all_or_nothing = false
        isolation = "{isolation}"
    """
    suite = """
        from a import f, g
        def test_f():
            assert f() == 1
        def test_g():
            assert g() == 2
    """
    texts = {"right": A, "no_g": ONE, "replaced": A + "g = g()\n"}
    texts["stops"] = A.replace("def g", "f(3)\ndef g")
    graded = grade(tmp_path, suite, {k: {"a.py": v} for k, v in texts.items()}, toml=toml)
    assert graded.scores == {"right": 2, "no_g": 1, "replaced": 1, "stops": 1}
    assert "rename" not in graded["no_g"]["gates"][-1]["problems"][0].get("hint", "")
    assert graded["replaced"]["gates"][-1]["problems"][0]["frames"][0]["line"] == 5
    assert "nothing of that name" not in graded.page("stops")


def test_a_function_that_is_asked_for_too_is_never_to_be_renamed(tmp_path):
    suite = "from work import decode\n\ndef test_it():\n    assert decode()\n"
    encode = "def encode():\n    return 1\n"
    extra = {"starter/work.py": encode + encode.replace("encode", "decode")}
    (problem,) = grade(tmp_path, suite, {"ann": encode}, extra=extra).problems("ann")
    assert (problem["missing"], problem.get("hint")) == ("decode", None)
