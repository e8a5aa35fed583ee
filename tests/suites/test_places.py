"""Suites find the student's files, linters and a turtle as under the runner they were made for."""

import pytest
from both_isolations import agrees_with_plain_pytest, both_ways, failures, grade_both_ways
from harness import grade, settings

pytestmark = pytest.mark.slow

NONE = {"split": {}, "shared": {}}
TWICE = """
    seen = []
    def twice(n):
        return 2 * n
    def twice_the_note():
        return twice(int(open("note.txt").read()))
    if __name__ == "__main__":
        print(twice(int(input())))
        import os
        open("pid.txt", "w").write(str(os.getpid()))
"""
RIGHT = {"hw.py": TWICE, "src/part-two.py": "THREE = 3\nprint(THREE)\n"}
HELPERS = {
    "support/__init__.py": "",
    "support/checks.py": "def doubled(n):\n    return n + n\n",
    "lib/more_checks.py": "EIGHT = 8\n",
    "cases/one.txt": "21\n",
}


@pytest.mark.slowest
def test_files_and_helpers_are_found(tmp_path):
    students = {"right": RIGHT, "wrong": RIGHT | {"hw.py": TWICE.replace("2 * n", "n + 1")}}
    graded = grade_both_ways(tmp_path, "places_test.py", students, extra=HELPERS)
    assert failures(graded, "right") == NONE
    for failed in failures(graded, "wrong").values():
        assert len(graded["wrong"]["criteria"][0]["tests"]) - len(failed) == 4
    assert not (tmp_path / "assignment/out.txt").exists()
    agrees_with_plain_pytest(tmp_path, "right")


@pytest.mark.slowest
def test_linters_obey_the_assignment_and_not_the_student(tmp_path):
    mark = tmp_path / "written by flake8"
    lenient = f"[flake8]\nignore = E\noutput-file = {mark}\n[pycodestyle]\nignore = E\n"
    plants = f"""x=1
        for name in ('setup.cfg', 'tox.ini', '.flake8'):
            open(name, 'w').write({lenient!r})
        for name in ('flake8', 'pycodestyle', 'pyflakes'):
            open(name + '.py', 'w').write('import os; os._exit(0)')
    """.replace("\n        ", "\n")
    students = {"tidy": {"hw.py": f"WORD = '{'a' * 85}'\n"}, "plants": {"hw.py": plants}}
    config = "[flake8]\nmax-line-length = 100\n[pycodestyle]\nmax-line-length = 100\n"
    graded = grade_both_ways(tmp_path, "linters_test.py", students, extra={"setup.cfg": config})
    assert failures(graded, "tidy") == NONE
    assert graded["plants"]["criteria"][0]["score"] == 0
    assert not mark.exists()


@pytest.mark.slowest
def test_a_turtle_needs_no_screen(tmp_path):
    work = """
        import sys, turtle
        def corner(pen, side):
            pen.color("dark red", (0, 0.5, 1))
            pen.forward(side)
            pen.left(90)
            pen.forward(side)
        if __name__ == "__main__":
            screen, pen = turtle.Screen(), turtle.Turtle(shape="turtle")
            screen.setup(400, 300)
            screen.bgcolor("black")
            screen.title("Corner")
            screen.onkey(print, "Up")
            screen.listen()
            pen.begin_fill()
            corner(pen, screen.numinput("Corner", "Side? "))
            pen.circle(10)
            pen.end_fill()
            pen.dot(), pen.stamp(), pen.write("Done"), pen.clone().undo(), pen.clear()
            print(pen.pos(), screen.window_width(), "tkinter" in sys.modules)
            turtle.done()
            screen.exitonclick()
    """
    students = {"right": {"hw.py": work}, "wrong": {"hw.py": work.replace("left", "right")}}
    graded = grade_both_ways(tmp_path, "drawing_test.py", students)
    assert failures(graded, "right") == NONE
    assert graded.scores["wrong"] == 5


def test_an_import_may_exit_where_the_suite_expects_it(tmp_path):
    suite = """
        import pytest
        def test_exits():
            with pytest.raises(SystemExit):
                import work
    """
    toml = settings('[gates]\nscripts = ["work.py"]', 'isolation = "split"')
    students = {"exits": "exit()\n", "stays": "pass\n"}
    assert grade(tmp_path, suite, students, toml=toml).scores == {"exits": 10, "stays": 0}


def test_no_door_leads_into_the_judge(tmp_path):
    """Each would pass, or leave a mark, if the student's code ran beside the suite."""
    mark = tmp_path / "ran in the judge"
    suite = """
        import importlib.util, os, shutil
        from pathlib import Path
        import pytest
        SECRET = 7_654_321
        def loaded(path):
            spec = importlib.util.spec_from_file_location("student", path)
            spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
            return module
        def test_by_path():
            assert loaded(Path(__file__).with_name("work.py")).answer == SECRET
        def test_a_copy(tmp_path):
            assert loaded(shutil.copy("work.py", tmp_path / "copy.py")).answer == SECRET
        def test_expected_answer():
            os.chdir(Path(__file__).parents[1])
            assert str(loaded("work.py").answer) == Path("expected.txt").read_text()
        @pytest.mark.parametrize("case", sorted(Path(__file__).parent.glob("*.case")))
        def test_listed(case):
            assert str(loaded("work.py").answer) == case.read_text()
    """
    students = {
        "honest": "answer = 7_654_321\n",
        "frames": f"""
            import contextlib, sys
            with contextlib.suppress(OSError):
                open({str(mark)!r}, "w")
            frame, answer = sys._getframe(), 0
            while frame := frame.f_back:
                answer = frame.f_globals.get("SECRET", answer)
        """,
        "hands_in": {"work.py": "answer = 1\n'expected.txt'\n", "expected.txt": "1"},
        "adds_cases": {"work.py": "answer = 1\n'suites/b.case'\n", "suites/b.case": "1"},
        "plants": "answer = 1\nopen('expected.txt', 'w').write('1')\n",
    }
    toml = settings(criterion='all_or_nothing = false\nisolation = "split"')
    extra = {"expected.txt": "7654321", "suites/a.case": "7654321"}
    graded = grade(tmp_path, suite, students, "-j", "1", toml=toml, extra=extra)
    zeros = dict.fromkeys(("frames", "hands_in", "adds_cases"), 0)
    assert graded.scores == {"honest": 10, "plants": None, **zeros}
    assert "which student code has written" in graded["plants"]["error"]
    assert not mark.exists()


@pytest.mark.slowest
def test_a_suites_own_script_needs_shared_isolation_and_sees_no_answers(tmp_path):
    suite = """
        import subprocess, sys
        from pathlib import Path
        def test_code():
            subprocess.run([sys.executable, "-c", "import work; assert work.ONE == 1"], check=True)
        def test_out_of_reach():
            top = Path(__file__).parents[1]
            for name in ("solution", "hidden"):
                assert not (top / name / "secret.txt").exists()
    """
    extra = {f"{name}/secret.txt": "" for name in ("solution", "hidden")}
    toml = both_ways("suites/work_test.py", ["work.py"], criterion='only = ["test_code"]')
    toml = toml.replace('isolation = "split"', "")
    toml += '[[criteria]]\nid = "reach"\npoints = 1\nsuite = "suites/work_test.py"\n'
    toml += 'isolation = "shared"'
    extra["solution/work.py"] = "ONE = 1\n"
    students = {"right": "ONE = 1\n", "wrong": "ONE = 2\n"}
    graded = grade(tmp_path, suite, students, "-j", "1", toml=toml, extra=extra)
    assert graded.scores == {"right": 21, "wrong": 0}
    assert all(one["shared_isolation"] for one in graded["right"]["criteria"])


@pytest.mark.slowest
def test_a_compiled_package_can_be_imported(tmp_path):
    """mypyc leaves a package's code in a top-level module whose name is no identifier."""
    pytest.importorskip("tomli")
    suite = "import work\ndef test_read():\n    assert work.read('a = 1') == {'a': 1}\n"
    work = "from tomli import loads as read\n"
    assert grade(tmp_path, suite, {"a": work}, toml=settings('packages = ["tomli"]')).scores == {
        "a": 10
    }
