"""A suite's linter reads the work as it was handed in, and obeys none of a student's settings."""

import os

import pytest
from harness import grade, settings, write_tree

pytestmark = pytest.mark.slow

SPLIT = settings(criterion='all_or_nothing = false\nisolation = "split"\ntimeout = 60')
TIDY = '"""Tidy."""\n\nONE = 1\n'
# Each tool objects to the unused import or to the annotation.
UNTIDY = "import os\n\nONE: str = 1\n"


def verdicts(graded, student):
    assert graded[student]["status"] == "graded", graded[student]["error"]
    return {name: test["status"] for name, test in graded.tests(student).items()}


@pytest.mark.slowest
def test_an_installed_helper_may_change_folder_and_run_linters(tmp_path):
    helper = """
        import inspect, os, subprocess
        def check(*command):
            os.chdir(os.path.dirname(inspect.stack()[1].filename))
            own = os.path.join(os.path.dirname(__file__), command[-1])
            settings = command[-1] if os.path.exists(command[-1]) else own
            done = subprocess.run([*command[:-1], "--config", settings], capture_output=True)
            assert done.returncode == 0, done
        def ruff(file):
            check("ruff", "check", file, "rules.toml")
        def flake8(file):
            check("flake8", file, "rules.cfg")
    """.replace("stack()[1]", "stack()[2]")
    package = {"__init__.py": helper, "rules.toml": "", "rules.cfg": "[flake8]\n"}
    write_tree(tmp_path / "site/course_helper", package)
    plugin = {
        "course_rule.py": """
            def check(physical_line):
                return (0, "X100 text") if "str" in physical_line else None
        """,
        "course_rule-1.dist-info/METADATA": "Name: course_rule\nVersion: 1\n",
        "course_rule-1.dist-info/entry_points.txt": "[flake8.extension]\nX1 = course_rule:check\n",
    }
    record = {"course_rule-1.dist-info/RECORD": "".join(f"{name},,\n" for name in plugin)}
    write_tree(tmp_path / "site", plugin | record)
    suite = """
        import subprocess, course_helper, work
        def test_ruff():
            course_helper.ruff("work.py")
        def test_flake8():
            course_helper.flake8("work.py")
        def test_ruff_by_itself():
            subprocess.check_output("python -m ruff check --select F .", shell=True)
        def test_layout():
            subprocess.run(["ruff", "format", "--check", "work.py"], check=True)
    """
    lenient = {
        "rules.toml": 'lint.ignore = ["F"]\n',
        "ruff.toml": 'exclude = ["*"]\n',
        "rules.cfg": "[flake8]\nignore = F,E\n",
    }
    students = {
        "tidy": TIDY,
        "tidies_up": f"{UNTIDY}open('work.py', 'w').close()\n",
        "lenient": {"work.py": f"{UNTIDY}{list(lenient)}\n", **lenient},
    }
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    graded = grade(tmp_path, suite, students, "-j", "1", toml=SPLIT, env=environment)
    assert list(verdicts(graded, "tidy").values()) == ["passed"] * 4, graded.problems("tidy")
    for student in ("tidies_up", "lenient"):
        assert list(verdicts(graded, student).values()) == ["failed"] * 4
    by_ruff, by_flake8, *_ = (problem["message"] for problem in graded.problems("tidies_up"))
    assert "F401" in by_ruff and "X100" in by_flake8
    assert "rules.toml" in graded.problems("lenient")[0]["message"]


def test_what_cannot_be_started_is_named(tmp_path):
    commands = {
        "gcc work.c": "gcc.",
        "ruff check --fix work.py": "--fix",
        "ruff format work.py": "`ruff format`",
        "ruff check absent/../..": "not handed in",
        "ruff check --config written.toml": "could rewrite",
        "pylint work.py": "pylint",
    }
    toml, suites = 'title = "Programs"\nfiles = ["work.py"]\n', {}
    for n, command in enumerate(commands):
        suites[f"n{n}_test.py"] = f"""
            import os
            def test_it():
                open("written.toml", "w").close()
                os.system({command!r})
        """
        toml += f'[[criteria]]\nid = "n{n}"\npoints = 1\nsuite = "n{n}_test.py"\n'
    errors = grade(tmp_path, "", {"a": TIDY}, toml=toml, extra=suites)["a"]["error"].split("\n")
    for cause, error in zip(commands.values(), errors, strict=True):
        assert cause in error and ('isolation = "shared"' in error) == (cause == "pylint")


def test_by_its_api_a_linter_reads_what_was_handed_in(tmp_path):
    suite = """
        import work
        from flake8.api import legacy
        def test_named():
            assert legacy.get_style_guide().check_files(["work.py"]).total_errors == 0
        def test_found():
            assert legacy.get_style_guide().check_files(["."]).total_errors == 0
    """
    students = {
        "tidy": TIDY,
        "empties": f"{UNTIDY}open('work.py', 'w').close()\n",
        "deletes": f"{UNTIDY}__import__('os').remove('work.py')\n",
    }
    graded = grade(tmp_path, suite, students, "-j", "1", toml=SPLIT)
    assert graded.scores == {"tidy": 10, "empties": 0, "deletes": 0}


@pytest.mark.slowest
@pytest.mark.parametrize(
    ("check", "settings_file", "text"),
    [
        (
            "from pylint.lint import Run\n"
            "assert not Run(['--persistent=n', 'work.py'], exit=False).linter.msg_status",
            ".pylintrc",
            "[MAIN]\ndisable=all\ninit-hook=open({mark!r}, 'w')\n",
        ),
        (
            "from mypy import api\nassert api.run(['--no-site-packages', 'work.py'])[2] == 0",
            "mypy.ini",
            "[mypy]\nignore_errors = True\nplugins = plugin.py\n",
        ),
    ],
    ids=["pylint", "mypy"],
)
def test_a_students_settings_run_no_code_in_the_test_process(tmp_path, check, settings_file, text):
    mark = tmp_path / "ran in the judge"
    files = {settings_file: text.format(mark=str(mark)), "plugin.py": f"open({str(mark)!r}, 'w')"}
    plants = f"{UNTIDY}for name, text in {files}.items():\n    open(name, 'w').write(text)\n"
    suite = "import work\ndef test_it():\n    " + check.replace("\n", "\n    ")
    graded = grade(tmp_path, suite, {"tidy": TIDY, "plants": plants}, "-j", "1", toml=SPLIT)
    assert graded.scores == {"tidy": 10, "plants": 0}, graded.printed
    assert not mark.exists()


@pytest.mark.slowest
def test_settings_that_students_must_hand_in_stop_the_test(tmp_path):
    mark = tmp_path / "ran in the judge"
    suite = "from pylint.lint import Run\ndef test_it():\n    Run(['work.py'], exit=False)\n"
    work = {"work.py": TIDY, "pylintrc": f"[MAIN]\ninit-hook=open({str(mark)!r}, 'w')\n"}
    graded = grade(tmp_path, suite, {"a": work}, toml=settings(files=work))
    assert "settings that may be the student's" in graded["a"]["error"]
    assert not mark.exists()
