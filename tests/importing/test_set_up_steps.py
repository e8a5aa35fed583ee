"""What a source's scripts install, copy and start. All sources are model-written."""

import json
from pathlib import Path

import pytest
from harness import run, write_tree

from grader.authoring.importing.choosing import choose
from grader.authoring.importing.packages import for_students
from grader.authoring.importing.shell import commands_in
from grader.authoring.importing.source import Source
from grader.source.facts import facts_of

WORK = "def f():\n    return 1\n"
TEST = "from hw import f\ndef test_f():\n    assert f() == 1\n"
TAKES = "cp /autograder/submission/hw.py /autograder/source/\ncd /autograder/source\n"


def encoded(files):
    return {name: text.encode() for name, text in sorted(files.items())}


def read(files, solution=None):
    format, source = choose(Source("lab", encoded(files)), Path("lab"))
    return format.read(source, encoded(solution or {}))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("environment.yml", "dependencies:\n- python=3.11\n- x::numpy=2\n- pip:\n  - pillow>1"),
        ("Pipfile", "[packages]\nnumpy = '*'\nPillow = '*'\n[dev-packages]\nrich = '*'"),
        ("pyproject.toml", "[project]\nname = 'lab'\ndependencies = ['numpy<3', 'pillow']"),
        ("pyproject.toml", "[tool.poetry.dependencies]\npython = '3'\nnumpy = '*'\npillow = '*'"),
        ("setup.py", "setup(name='lab', install_requires=['numpy', 'pillow'])"),
        ("Dockerfile", "RUN conda install -c forge numpy \\\n  pillow"),
        ("setup.sh", "pip3 install numpy\napt-get -y install git python3-dev python3-pillow"),
    ],
)
def test_students_may_import_what_the_old_runner_installed(name, text):
    assert for_students(Source("lab", encoded({name: text}))) == ["numpy", "PIL"]


@pytest.mark.parametrize("name", ["environment.yml", "Pipfile", "setup.py"])
def test_a_broken_list_of_packages_lists_none(name):
    assert for_students(Source("lab", encoded({name: "[a: {"}))) == []


@pytest.mark.parametrize(
    ("script", "echoed"),
    [
        ("for n in {1..2}; do echo a$n; done; echo z", "a1 a2 z"),
        ("for n in $(seq 0 1)\ndo\nfor m in x y; do echo $n$m; done\ndone", "0x 0y 1x 1y"),
        ('ALL="a b"\nfor n in $ALL; do echo $n; echo done; done', "a done b done"),
        ("for n in a; do true; done; for n in *.py; do echo $n; done", "$n"),
    ],
)
def test_a_loop_over_known_words_is_written_out(script, echoed):
    assert [c.words[1] for c in commands_in(script) if c.words[0] == "echo"] == echoed.split()


def test_nested_loops_are_written_out_only_so_far():
    script = "for n in {1..999}; do " * 4 + "echo $n; " + "done; " * 4
    assert len(list(commands_in(script))) < 30_000


def test_copies_of_the_work_are_provided_with_a_state_of_their_own(tmp_path):
    script = f"{TAKES}for n in 1 2; do cp hw.py hw$n.py; done\npytest"
    test = "import hw1, hw2\ndef test_f():\n    assert hw1.f() == hw2.f()\n"
    draft = read({"run_autograder": script, "test_it.py": test}, {"hw.py": WORK})
    assert (draft.files, draft.provided) == (["hw.py"], ["hw1.py", "hw2.py"])
    assert not draft.test_packages
    (tmp_path / "hw.py").write_text(WORK)
    names = {"__file__": str(tmp_path / "hw1.py")}
    exec(draft.written["provided/hw1.py"], names)
    assert names["f"].__globals__ is names


def test_a_module_that_is_nowhere_is_not_just_called_a_package():
    files = {"run_autograder": f"{TAKES}pytest", "test_hw.py": f"import made_later\n{TEST}"}
    assert any("provides or lists made_later" in one for one in read(files, {"hw.py": WORK}).notes)


def test_a_script_that_tests_start_lies_in_the_working_folder_unless_it_holds_answers():
    test = "import subprocess\ndef test_it():\n    subprocess.run('python3 -u drive.py'.split())\n"
    test += "    subprocess.run(['python3', 'hw_solution.py'])\n"
    files = {"test_it.py": test, "drive.py": "import hw\nprint(hw.f())", "hw_solution.py": WORK}
    draft = read(files | {"run_autograder": f"{TAKES}pytest"})
    assert (draft.files, draft.data) == (["hw.py"], ["drive.py"])


@pytest.mark.parametrize(
    ("command", "script", "is_understood"),
    [
        ("./ci/run", "#!/bin/bash -e\npytest\necho done\n", True),
        ("chmod +x ci/run && ./ci/run", "#!/usr/bin/env sh\npytest\n", True),
        ("sh -e ci/run", "pytest\npytest test_hw.py\n", True),
        ("bash ci/run", "set -euo pipefail\npytest\necho done\n", True),
        ("bash ci/run", "#!/bin/bash -e\npytest\necho done\n", False),
        ("bash ci/run", "set -e\npytest && echo fine\necho done\n", False),
        ("bash ci/run", "set -e\nset +e\npytest\necho done\n", False),
        ("bash ci/run", "pytest\nset -e\necho done\n", False),
        ("bash ci/run", "set -e\nif pytest; then echo fine; fi\n", False),
        ("./ci/run", "#!/usr/bin/perl\npytest\n", False),
    ],
)
def test_a_classroom_script_counts_if_a_failure_is_its_status(command, script, is_understood):
    listing = json.dumps({"tests": [{"name": "all", "run": command}]})
    files = {"autograding.json": listing, "ci/run": script, "test_hw.py": TEST, "hw.py": WORK}
    assert bool(read(files).criteria) == is_understood


def test_answers_that_a_suite_was_left_pointing_at_are_not_the_starter():
    files = {f"labs/{name}.py": "def f(): pass" for name in "ab"}
    files["answers/b.py"] = "def g(): return 1"
    files["tests/test_a.py"] = TEST.replace("hw", "labs.a")
    files["tests/test_b.py"] = "from answers.b import g\ndef test_g(): assert g()"
    draft = read(files)
    assert (list(draft.work), draft.answers) == (["labs/a.py"], ["answers/b.py"])
    assert sum("everyone gets its points" in note for note in draft.notes) == 1


def test_an_alarm_of_the_suites_own_is_noticed():
    assert facts_of("import _thread\nTimer(2, _thread.interrupt_main)").sets_an_alarm
    assert facts_of("import signal\nsignal.alarm(2)").sets_an_alarm
    assert not facts_of("from clock import alarm\nalarm(7)").sets_an_alarm


@pytest.mark.parametrize("module", ["shop", "till"])
def test_a_package_is_found_in_a_folder_that_holds_nothing_else(module):
    files = {"src/shop/__init__.py": "", f"src/shop/{module}.py": WORK}
    draft = read(files | {"test/test_it.py": TEST.replace("hw", f"shop.{module}")})
    assert draft.files == [f"shop/{module}.py"]
    assert draft.work[f"shop/{module}.py"] == WORK.encode()


@pytest.mark.parametrize("listing", ['{"tests": []}', '{"tests": ["test_hw.py"]}'])
def test_a_classroom_list_that_runs_nothing_leaves_a_folder_of_tests(listing):
    draft = read({"autograding.json": listing, "test_hw.py": TEST, "hw.py": WORK})
    assert [one["suite"] for one in draft.criteria] == ["test_hw.py"]


def test_a_package_keeps_its_mark_where_its_module_would_hide_it():
    files = {"shop/__init__.py": "", "shop/shop.py": WORK}
    draft = read(files | {"test_it.py": TEST.replace("hw", "shop.shop")})
    assert draft.provided == ["shop/__init__.py"]


def test_a_file_that_is_tested_by_itself_is_the_students():
    files = dict.fromkeys(["name.txt", "expected.txt", "words.txt"], "?")
    files["test_name.py"] = "def test_it(): assert open('name.txt') != open('expected.txt')"
    draft = read(files | {"test_hw.py": f"{TEST}    f(open('words.txt'))", "hw.py": WORK})
    assert (draft.optional_files, draft.data) == (["name.txt"], ["expected.txt", "words.txt"])


def test_tests_that_split_isolation_cannot_run_are_foreseen():
    files = {
        "run_autograder": f"{TAKES}pytest",
        "test_gives.py": f"{TEST}    f('/autograder/source/in.txt')",
        "test_opens.py": f"{TEST}    f(open('/autograder/source/in.txt').read())",
        "test_starts.py": "import os\ndef test_it(): os.system('python drive.py')",
        "drive.py": "import hw\nprint(hw.f())",
        "in.txt": "",
    }
    assert list(read(files).needs_shared) == ["test_gives.py", "test_starts.py"]


@pytest.mark.slow
def test_what_a_starter_that_fails_every_test_imports_is_provided(tmp_path):
    files = {"test_hw.py": TEST, "hw.py": "import base\ndef f(): return 0", "base.py": WORK}
    run("import", write_tree(tmp_path / "source", files), "-o", tmp_path / "new")
    assert (tmp_path / "new/provided/base.py").exists()
