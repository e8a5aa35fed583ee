"""What the importer reads from a source, with no grading. All sources are model-written."""

import contextlib
import json
import re
import shlex
import zipfile
from pathlib import Path
from textwrap import dedent

import pytest
from harness import write_tree
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.authoring.importing.choosing import choose
from grader.authoring.importing.draft import Draft
from grader.authoring.importing.run import import_assignment
from grader.authoring.importing.selecting import CannotImport, pytest_selection, unittest_selection
from grader.authoring.importing.shell import commands_in
from grader.authoring.importing.source import Source, read_source
from grader.authoring.importing.writing import settings_text, write_draft
from grader.errors import InputError
from grader.handout.kit.public_files import PublicFiles
from grader.judge.criteria.io.matching import first_mismatch
from grader.loading import load_assignment
from grader.text.toml import tomllib

QUICK = settings(max_examples=40, derandomize=True, deadline=None, database=None)
WORK = "def f():\n    return 1\n"
STUB = "def f():\n    pass\n"
TEST = "from hw import f\ndef test_f():\n    assert f() == 1\n"
RUNNER = (
    "import unittest\nJSONTestRunner(visibility={!r}).run(unittest.TestLoader().discover('tests'))"
)
LISTING = ".github/classroom/autograding.json"


def in_memory(files):
    return {n: t if isinstance(t, bytes) else dedent(t).encode() for n, t in sorted(files.items())}


def read(files, solution=None):
    format, source = choose(Source("lab", in_memory(files)), Path("lab"))
    return format.read(source, in_memory(solution or {}))


def classroom(*tests, **files):
    listed = [{"name": f"t{n}", "points": 2} | test for n, test in enumerate(tests, 1)]
    return read({LISTING: json.dumps({"tests": listed}), "hw.py": WORK, "test_hw.py": TEST} | files)


def test_a_module_that_the_solution_lacks_is_provided_and_a_twin_of_it_is_not():
    draft = read(
        {
            "tests/test_hw.py": "import node, checker\nfrom tests.cases import ALL\n" + TEST,
            "tests/cases.py": "ALL = [1]",
            "node.py": "class Node: pass",
            "checker.py": WORK,
            "hw.py": STUB,
        },
        {"hw_solution.py": WORK},
    )
    assert (draft.files, draft.provided, draft.answers) == (["hw.py"], ["node.py"], ["checker.py"])
    assert (draft.solution, draft.work) == ({"hw.py": WORK.encode()}, {"hw.py": STUB.encode()})


def test_without_a_solution_nothing_that_the_work_imports_is_given_away():
    draft = read({"test_hw.py": TEST, "hw.py": "from part import f", "part.py": WORK})
    assert (list(draft.work), list(draft.written)) == (["hw.py", "part.py"], ["test_hw.py"])


def test_students_may_be_asked_for_a_file_called_solution():
    test = "from solution import f\nfrom node import Node\ndef test_f(): assert f(Node())"
    draft = read({"test_it.py": test, "solution.py": WORK, "node.py": "class Node: pass"})
    assert sorted(draft.files) == ["node.py", "solution.py"]


@pytest.mark.parametrize("folder", ["solution", "sample_a"])
def test_work_among_answers_or_samples_is_never_the_starter(folder):
    draft = read({"tests/test_hw.py": TEST, f"{folder}/hw.py": WORK, "sample_b/hw.py": STUB})
    assert (draft.work, next(iter(draft.other_work))) == ({}, f"{folder}/hw.py")


def test_data_leaves_out_what_students_write_and_what_their_code_makes():
    draft = read(
        {
            "test_hw.py": TEST + "    open('made.txt'), open('query.sql'), open('expected.txt')",
            "hw.py": "import numpy\nopen('made.txt', 'w').write(open('in/a.txt').read())",
            **dict.fromkeys(["made.txt", "query.sql", "expected.txt", "in/a.txt", "other.txt"], ""),
        }
    )
    assert (draft.data, draft.expected_data) == (["expected.txt", "in/a.txt"], ["expected.txt"])
    assert (draft.optional_files, draft.packages) == (["query.sql"], ["numpy"])


def test_a_program_that_tests_run_is_a_script():
    test = "import subprocess\ndef test_it():\n    subprocess.run('python3 ./hw.py 5', shell=True)"
    draft = read({"test_it.py": test, "hw.py": "input()"})
    assert (draft.files, draft.gates["scripts"]) == (["hw.py"], ["hw.py"])


def test_a_test_file_that_is_not_run_is_named_and_a_hidden_one_stays_hidden():
    files = {"test_hw.py": TEST, "tests/hidden/test_more.py": TEST, "test_broken.py": "def test_("}
    draft = read(files)
    assert [one.what for one in draft.left_out] == ["the file test_broken.py"]
    assert {one["id"]: one.get("hidden") for one in draft.criteria} == {"hw": None, "more": True}


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"notes.txt": "", "hw.py": WORK}, ["run_autograder", "autograding.json", "test_*.py"]),
        ({"a/test_hw.py": TEST, "b/c/test_hw.py": TEST}, ["2 exercises", "lab/b/c -o new/b/c"]),
        ({"test_it.py": "def test_it(): assert 1"}, ["No student's file"]),
        ({LISTING: "{"}, ["autograding.json is not valid JSON"]),
        ({LISTING: '{"tests": [{"points": "many"}]}'}, ["'many'"]),
        ({".github/workflows/classroom.yml": "a: [b"}, ["classroom.yml is not valid YAML"]),
    ],
)
def test_refusals_name_their_cause(files, said):
    with pytest.raises(InputError) as refusal:
        read(files)
    assert [words for words in said if words not in str(refusal.value)] == []


def test_a_zip_reads_as_its_folder_does_and_nothing_leads_out_of_either(tmp_path):
    files = {LISTING: "{}", "hw.py": WORK, ".flake8": ""}
    folder = write_tree(tmp_path / "lab", files | {".git/config": "", "big.txt": "x" * 5_000_000})
    (folder / "link.py").symlink_to(write_tree(tmp_path / "out", {"a.py": "secret"}) / "a.py")
    (folder / "linked").symlink_to(tmp_path / "out")
    with zipfile.ZipFile(tmp_path / "lab.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (files | {"../up.py": "", "big.txt": "x" * 5_000_000}).items():
            archive.writestr(f"lab-main/{name}", text)
    plain, zipped = read_source(folder), read_source(tmp_path / "lab.zip")
    assert plain.files == zipped.files == in_memory(files)
    assert list(plain.unread) == ["big.txt", "link.py", "linked"]
    assert list(zipped.unread) == ["../up.py", "big.txt"]


def test_gradescope_keeps_weights_order_and_visibility():
    draft = read(
        {
            "run_autograder": """
                S=/autograder/submission  # the student's
                cp "$S/hw.py" /autograder/source/hw.py && cd /autograder/source
                python3 run_tests.py > ../results/results.json
            """,
            "run_tests.py": RUNNER.format("after_published"),
            "tests/test_a.py": """
                import hw
                class T(TestCase):
                    @weight(2.5)
                    @number("10")
                    def test_x(self): check_submitted_files(["hw.py", "notes.txt"])
            """,
            "tests/test_b.py": """
                from gradescope_utils.autograder_utils.decorators import *
                class T(TestCase):
                    @weight(1)
                    @number("9")
                    @visibility("visible")
                    def test_y(self): pass
                    def test_z(self): pass
            """,
            "tests/test_c.py": TEST,
            "old/test_d.py": TEST,
            "deck.py": "class Deck: pass",
            "key.py": WORK,
        }
    )
    assert (draft.files, draft.optional_files) == (["hw.py"], ["notes.txt"])
    assert draft.provided == ["deck.py"]
    assert [(c["id"], c["points"], c.get("hidden") or c["tests"]) for c in draft.criteria] == [
        ("b", 1, {"T::test_z": {"hidden": True}}),
        ("a", 2.5, True),
        ("c", 0, True),
    ]
    assert [one.what for one in draft.left_out] == ["the test file old/test_d.py"]


@pytest.mark.parametrize(
    ("command", "suites", "only"),
    [
        ("pytest", ["t/test_a.py", "test_b.py"], []),
        ("pytest -v --tb short test_b.py::B::test_one", ["test_b.py"], ["B::test_one"]),
        ("pytest -k 'ONE and not test_a'", ["test_b.py"], ["B::test_one"]),
        ("pytest -m slow t", ["t/test_a.py"], ["test_two"]),
        ("pytest --ignore=t -k B", ["test_b.py"], []),
        ("unittest", ["test_b.py"], []),
        ("unittest discover -s t", ["t/test_a.py"], []),
        ("unittest -v test_b.B.test_two", ["test_b.py"], ["B::test_two"]),
        ("unittest test_b.py -k two", ["test_b.py"], ["B::test_two"]),
        ("pytest -k nothing", None, None),
        ("pytest gone.py", None, None),
    ],
)
def test_a_command_selects_the_tests_that_its_runner_would(command, suites, only):
    files = {
        "t/test_a.py": "def test_one(): 1\n@pytest.mark.slow\ndef test_two(): 2",
        "test_b.py": "class B(TestCase):\n def test_one(s): 1\n def test_two(s): 2",
    }
    tool, *words = shlex.split(command)
    select = pytest_selection if tool == "pytest" else unittest_selection
    with pytest.raises(CannotImport) if suites is None else contextlib.nullcontext():
        assert select(words, Source("", in_memory(files))) == (suites, only)


@pytest.mark.parametrize(
    "command",
    [
        "npm test",
        "pytest | tee log",
        "pytest || true",
        "pytest; echo done; pytest",
        "python ../x.py",
        "'",
    ],
)
def test_a_classroom_test_that_cannot_be_brought_over_is_named(command):
    draft = classroom({"run": "pip install pytest && python -m pytest"}, {"run": command})
    assert [one["id"] for one in draft.criteria] == ["t1"]
    assert [one.what for one in draft.left_out] == ['the test "t2", worth 2']


def test_runs_of_one_program_become_cases_with_their_own_points():
    draft = classroom(
        {"run": "python3 hw.py 'a b'", "input": "1\r\n2", "output": "3", "points": 1},
        {"run": "echo 7 | python hw.py", "output": "8"},
        {"run": "python hw.py | grep -qi 'a+b' && echo OK || echo BAD", "output": "OK"},
    )
    first, second = draft.criteria
    assert (first["points"], first["match"]) == (3, "contains")
    assert first["tests"] == {"1_t1": {"weight": 1}, "2_t2": {"weight": 2}}
    cases = {name[9:]: data for name, data in draft.written.items() if name.startswith("cases/hw/")}
    assert (cases["1_t1.in"], cases["1_t1.args"]) == (b"1\n2\n", b'"a b"\n')
    assert (cases["2_t2.in"], cases["2_t2.status"]) == (b"7\n", b"0\n")
    assert (second["match"], draft.written["cases/t3/1_t3.out"]) == ("search", b"(?i)a\\+b\n")


def test_a_workflows_own_tests_beat_the_listing_and_its_inputs_stay_text():
    workflow = """
        jobs:
          grade:
            steps:
            - uses: classroom-resources/autograding-io-grader@v1
              with: {test-name: Octal, command: python hw.py, expected-output: 010,
                     comparison-method: exact, max-score: '3'}
            - uses: classroom-resources/autograding-python-grader@v1
              with: {max-score: 5}
    """
    draft = classroom({"run": "pytest"}, **{".github/workflows/c.yml": workflow, "a_test.py": TEST})
    octal, shared = draft.criteria
    assert (octal["match"], draft.written["cases/octal/1_octal.out"]) == ("trimmed", b"010\n")
    assert (shared["suite"], shared["points"], shared["all_or_nothing"]) == ("a_test.py", 5, False)


@QUICK
@given(st.text(" \nab", max_size=6), st.text(" \nab", max_size=8))
def test_classrooms_comparisons_are_those_of_trimmed_text(wanted, printed):
    assert (not first_mismatch(wanted, printed, "trimmed")) == (wanted.strip() == printed.strip())
    assert (not first_mismatch(wanted, printed, "contains")) == (wanted.strip() in printed)


@QUICK
@given(st.lists(st.text(" a'\"|&;#<>$()\\", min_size=1, max_size=5), max_size=4))
def test_quoted_words_come_back_as_they_were(words):
    (command,) = commands_in(shlex.join(["run", *words]) + " # why")
    assert command.words == ["run", *words]


@QUICK
@given(
    st.lists(
        st.sampled_from(
            "python pytest unittest -m -k -c hw.py cd | && || < ' ( echo grep cat\n".split(" ")
        )
    )
)
def test_any_command_is_brought_over_or_named(words):
    draft = classroom({"run": "pytest"}, {"run": " ".join(words)})
    assert len(draft.criteria) + len(draft.left_out) == 2


@QUICK
@given(st.text(max_size=8), st.lists(st.text(max_size=60), min_size=1, max_size=3))
def test_settings_are_read_back_as_they_were_written(name, files):
    draft = Draft(name or "x", files, criteria=[{"id": name, "tests": {name: {"weight": 1.5}}}])
    assert tomllib.loads(settings_text(draft, name)) == draft.settings()


def test_weights_and_visibility_in_pytests_marks_are_written_out():
    suite = """
        import hw, pytest
        @pytest.mark.weight_5
        @pytest.mark.visibility_hidden
        def test_a(): pass
        @pytest.mark.points(2.5)
        def test_b(): pass
        def test_c(): pass
    """
    (criterion,) = read({"run_autograder": "python3 -m pytest", "test_hw.py": suite}).criteria
    assert criterion["points"] == 8.5
    assert criterion["tests"] == {
        "test_a": {"weight": 5, "hidden": True},
        "test_b": {"weight": 2.5},
        "test_c": {"weight": 1},
    }


def test_with_no_finished_work_whatever_looks_like_input_is_data():
    others = dict.fromkeys(["words.txt", "data/a.json", "requirements.txt", "solutions.txt"], "")
    assert read({"test_hw.py": TEST, "hw.py": STUB} | others).data == ["data/a.json", "words.txt"]


def test_a_helper_with_tests_of_its_own_is_no_suite_but_a_class_that_inherits_them_is():
    files = {
        "tests/base.py": "class Base(TestCase):\n    def test_it(self): assert self.f()",
        "tests/test_hw.py": "import hw, base\nclass TestIt(base.Base):\n    f = hw.f",
    }
    draft = read(files)
    assert ([one["suite"] for one in draft.criteria], draft.left_out) == (["tests/test_hw.py"], [])


def test_requirements_give_students_their_libraries_and_not_the_runners():
    frozen = "pytest==7.2\npluggy==1.0\nNumPy>=1\nno-such-thing\n# pandas\n"
    draft = read({"test_hw.py": TEST, "hw.py": STUB, "requirements.txt": frozen})
    assert draft.packages == ["numpy"]
    assert "pip install no-such-thing`" in draft.notes[0]


def test_the_python_action_takes_pytests_own_files_where_none_ends_in_test():
    workflow = "jobs: {a: {steps: [{uses: education/autograding-python-grader@v1}]}}"
    draft = read({".github/workflows/c.yml": workflow, "test_hw.py": TEST})
    assert [one["suite"] for one in draft.criteria] == ["test_hw.py"]


def test_one_test_file_is_read_with_the_work_above_its_folder(tmp_path):
    write_tree(tmp_path, {"tests/test_hw.py": TEST, "tests/test_b.py": TEST, "hw.py": WORK})
    format, source = choose(read_source(tmp_path / "tests/test_hw.py"), tmp_path)
    draft = format.read(source, {})
    assert (list(draft.written), list(draft.work)) == (["tests/test_hw.py"], ["hw.py"])


def test_a_solution_that_tests_try_first_is_left_out_of_their_reach():
    start = "try:\n    from solution import f\nexcept ImportError:\n    from hw import f\n"
    draft = read({"test_it.py": start + "def test_f(): f()", "solution.py": WORK, "hw.py": STUB})
    assert (draft.files, list(draft.written)) == (["hw.py"], ["test_it.py", "conftest.py"])
    assert draft.other_work == {"solution.py": {"hw.py": WORK.encode()}}


def test_where_a_whole_submission_is_copied_what_the_work_imports_is_still_provided():
    files = {
        "run_autograder": "cp -r submission/* source/; python3 -m unittest",
        "setup.sh": "pip3 install -r requirements.txt course-kit==2",
        "test_all.py": "import deck, course_kit\n" + TEST,
        "hw.py": "import deck\n" + WORK,
        "deck.py": "class Deck: pass",
    }
    draft = read(files)
    assert (draft.files, draft.provided) == (["hw.py"], ["deck.py"])
    assert draft.test_packages == ["course_kit"]


def test_a_tested_file_that_the_solution_lacks_is_still_the_students():
    files = {"test_hw.py": TEST, "test_b.py": TEST.replace("hw", "b"), "b.py": "def g(): 1"}
    assert read(files, {"hw.py": WORK}).files == ["b.py", "hw.py"]


def test_a_kit_has_what_an_imported_suite_reaches_and_nothing_beside_it(tmp_path):
    reach = """
        import flake8, pathlib, sys
        top = pathlib.Path(__file__).parent.parent
        sys.path.append(str(top / "common"))
        import tools
        (top / "cases" / "a.txt").read_text()
    """
    files = {"tests/test_hw.py": dedent(reach) + TEST, "common/tools.py": "import pytest"}
    draft = read(files | {"cases/a.txt": "", ".flake8": "", "hw.py": WORK})
    draft.data, draft.written["common/key.py"] = [], WORK.encode()
    write_draft(tmp_path / "new", draft, "")
    public = PublicFiles(load_assignment(tmp_path / "new")).for_suites()
    assert sorted(public) == sorted([*files, ".flake8", "cases/a.txt", "conftest.py"])


@pytest.mark.parametrize(
    ("words", "pattern"), [("-e 1 -e 9", b"1|9\n"), ("'*'", b"[*]\n"), ("'****'", b"[*]*\n")]
)
def test_greps_patterns_keep_their_meaning(words, pattern):
    draft = classroom({"run": f"python hw.py | grep -q {words}"})
    assert draft.written["cases/t1/1_t1.out"] == pattern


@pytest.mark.parametrize(
    ("asked", "optional"),
    [("NEEDED + ['b.txt']", ["a.txt", "b.txt"]), ("config['files_needed']", [])],
)
def test_only_a_written_list_names_the_submitted_files(asked, optional):
    suite = f"NEEDED = ['a.txt']\n{TEST}    check_submitted_files({asked})\n"
    files = {"run_autograder": "python3 run_tests.py", "run_tests.py": RUNNER.format("visible")}
    draft = read(files | {"tests/test_hw.py": suite}, {"hw.py": WORK, "a.txt": "", "b.txt": ""})
    assert (draft.files, draft.optional_files) == (["hw.py"], optional)


def test_a_program_that_the_solution_has_is_required():
    suite = f"import subprocess\n{TEST}    subprocess.run(['python', 'loops.py'])\n"
    files = {"test_hw.py": suite, "hw.py": STUB}
    assert read(files, {"hw.py": WORK, "loops.py": "print(1)"}).files == ["hw.py", "loops.py"]
    assert read(files).optional_files == ["loops.py"]


def test_each_other_script_of_an_autograder_is_named():
    script = "python3 run_tests.py\npython3 curve.py\npython3 /opt/post.py\npython3 -m mailer"
    files = {"run_autograder": script, "run_tests.py": RUNNER.format("visible")}
    notes = " ".join(read(files | {"curve.py": "print(1)", "tests/test_hw.py": TEST}).notes)
    assert "also runs curve.py" in notes
    assert "`python3 /opt/post.py` and `python3 -m mailer`" in notes


def test_several_exercises_never_become_one_unannounced():
    files = {"lists/test_hw.py": TEST, "lists/hw.py": WORK, "unit_testing/b.py": WORK}
    with pytest.raises(InputError, match="holds 2 exercises"):
        read(files | {"unit_testing/test_b.py": TEST.replace("hw", "b")})
    files = {"test_hw.py": TEST, "hw.py": WORK, "test_b.py": TEST.replace("hw", "b")}
    assert "import each alone" in read(files | {"b.py": WORK}).notes[0]
    assert not read(files | {"b.py": "from hw import f"}).notes


def test_a_command_may_ask_that_text_is_not_printed():
    command = "python hw.py | grep -qi '^no' && echo BAD || echo OK"
    draft = classroom({"run": command, "output": "OK"})
    (pattern,) = [data.decode().strip() for name, data in draft.written.items() if ".out" in name]
    fits = [bool(re.search(pattern, text)) for text in ("", "oh no", "yes\nNo")]
    assert fits == [True, True, False]
    assert "passes whatever" in classroom({"run": command}).notes[0]


def test_an_autograder_may_start_pytest_by_another_name():
    files = {"run_autograder": "cd /autograder/submission\npy.test -v", "dist/test_hw.py": TEST}
    assert [one["suite"] for one in read(files).criteria] == ["dist/test_hw.py"]


def test_a_workflow_that_only_starts_ok_is_read_by_the_settings_of_ok(tmp_path):
    settings = {"name": "Lab", "src": ["hw.py"], "tests": {"hw.py:f": "doctest"}}
    work = 'import numpy_absent\ndef f():\n    """\n    >>> f()\n    1\n    """\n'
    files = {LISTING: json.dumps({"tests": [{"name": "all", "run": "sh grade.sh"}]}), "hw.py": work}
    files |= {"lab.ok": json.dumps(settings), "requirements.txt": "numpy_absent"}
    import_assignment(write_tree(tmp_path / "lab", files), tmp_path / "new", None, machine=None)
    written = (tmp_path / "new/assignment.toml").read_text()
    assert ('kind = "doctest"' in written, 'Left out: the test "all"' in written) == (True, True)


def test_files_that_a_test_makes_are_not_asked_of_students():
    made = "def test_g(tmp_path, tmpdir):\n    (tmp_path / 'a.py').touch()\n"
    made += "    open('c.py', 'w').close()\n    Path('d.py').write_text('')\n"
    made += "    tmpdir.join('b.py').write('')\n    assert f() == ['a.py', 'b.py', 'main.py']\n"
    draft = read({"test_hw.py": TEST + made, "hw.py": WORK})
    assert (draft.files, draft.optional_files) == (["hw.py"], ["main.py"])


def test_an_autograder_whose_tests_a_library_starts_is_refused_with_a_way_out():
    files = {"run_autograder": "python3 go.py", "go.py": "import course_tools\ncourse_tools.go()"}
    draft = read(files | {"tests/test_hw.py": "import gradescope_utils\n" + TEST})
    assert not draft.criteria
    assert "import the tests alone" in draft.left_out[0].why


def test_a_command_that_names_no_test_is_left_out():
    draft = classroom(*({"run": f"pytest test_hw.py::{name}"} for name in ("test_f", "test_g")))
    assert [one["id"] for one in draft.criteria] == ["t1"]
    assert "has no test test_g" in draft.left_out[0].why


def test_a_package_with_the_name_of_a_library_keeps_its_empty_init_file():
    files = {"code/__init__.py": "", "code/hw.py": WORK}
    draft = read(files | {"test_hw.py": TEST.replace("hw", "code.hw")})
    assert (draft.files, draft.provided) == (["code/hw.py"], ["code/__init__.py"])


def test_a_library_for_grading_is_not_offered_to_students(monkeypatch):
    monkeypatch.setattr(
        "grader.authoring.importing.packages.is_installed", lambda name: name != "hw"
    )
    draft = read({"test_hw.py": "import our_gradescope_tools, numpy\n" + TEST, "hw.py": WORK})
    assert draft.packages == ["numpy"]


def test_tests_may_be_started_by_a_script_a_make_target_or_coverage():
    files = {
        "check.sh": "#!/bin/sh\nset -e\npip install pytest\npytest test_hw.py\n",
        "lenient.sh": "pytest test_hw.py\necho done\n",
        "Makefile": "ready:\n\tpip install pytest\ntest: ready\n\t@pytest\nodd:\n\t$(RUN)\n",
    }
    commands = ["bash check.sh", "make test", "coverage run -m pytest", "./lenient.sh", "make odd"]
    draft = classroom(*({"run": command} for command in commands), **files)
    assert [one["id"] for one in draft.criteria] == ["t1", "t2", "t3"]


def test_a_folder_that_tests_write_to_is_kept():
    writes = "    open('tests/made.txt', 'w')\n    hw.f('absent/a.txt')\n"
    assert read({"tests/test_hw.py": TEST + writes, "hw.py": WORK}).data == ["tests/folder.keep"]


@pytest.mark.parametrize(
    ("line", "folder"),
    [
        ("[f(p) for p in Path('Case 1').glob('t*.py')]", "Case 1"),
        ("[f(p) for p in os.listdir('tests/bad')]", "tests/bad"),
        ("f(f'cases/t{n}.py')", "cases"),
        ("f('samples/t1.py')", "samples"),
        ("f('tests/data/t1.py')", "tests/data"),
    ],
)
def test_python_files_that_tests_read_as_text_are_data(line, folder):
    files = {"tests/test_hw.py": f"{TEST}    {line}\n", "hw.py": WORK, "other/t2.py": ""}
    draft = read(files | {f"{folder}/t1.py": "(]"})
    assert (draft.files, draft.data) == (["hw.py"], [f"{folder}/t1.py"])


def test_code_in_a_folder_that_tests_list_is_no_data():
    suite = TEST + "    os.listdir('tests'), os.listdir('answers'), os.listdir('old')\n"
    files = {"tests/test_hw.py": suite, "tests/cases.py": "", "answers/a.py": WORK}
    draft = read(files | {"old/hw.py": WORK, "hw.py": STUB})
    assert draft.data == ["tests/folder.keep"]


@pytest.mark.parametrize(("score", "is_noted"), [("-2", True), ("2 - late", True), ("2", False)])
def test_a_score_that_may_be_negative_is_noted(score, is_noted):
    suite = f"import hw\n@partial_credit(2)\ndef test_f(set_score):\n    set_score({score})\n"
    notes = read({"test_hw.py": suite, "hw.py": WORK}).notes
    assert any("less than 0 in test_hw.py" in note for note in notes) == is_noted


@pytest.mark.parametrize(
    "runs",
    [
        "import nbformat\nfor cell in nbformat.read(NAME, 4).cells: exec(cell.source)",
        "for cell in json.load(open('hw.ipynb'))['cells']: exec(''.join(cell['source']))",
        "from nbconvert.preprocessors import ExecutePreprocessor",
        "from testbook import testbook",
    ],
)
def test_tests_that_run_a_notebook_themselves_are_refused(runs):
    with pytest.raises(InputError, match=r"test_hw\.py runs a notebook by itself"):
        read({"test_hw.py": f"{runs}\n{TEST}", "hw.py": WORK})
    assert read({"test_hw.py": f"open('hw.ipynb')\n{TEST}", "hw.py": WORK}).files == ["hw.py"]
