"""Nothing that students must not see is in a kit."""

import io
import zipfile

import pytest
from harness import ROOT, run, settings, write_tree
from problem_set import RIGHT, write_problem_set

from grader.errors import InputError
from grader.handout.kit.contents import kit_files
from grader.handout.kit.hidden_tests import more_to_come
from grader.loading import load_assignment
from grader.text.files import files_under

pytestmark = pytest.mark.slow

PUBLIC = "from work import double\n\ndef test_two():\n    assert double(2) == 4\n"
SOLUTION = "def double(n):\n    return n + n  # SECRET\n"


def unpacked(name, data):
    """The bytes of a file, its name, and the same for all that it holds if it is an archive."""
    yield name, name.encode() + b"\n" + data
    assert not data.startswith((b"\x1f\x8b", b"BZh", b"\xfd7zXZ")), f"{name} cannot be searched"
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.namelist():
                yield from unpacked(f"{name}/{member}", archive.read(member))


def holders(files, secrets):
    pieces = [piece for name, data in files.items() for piece in unpacked(name, data)]
    return [(name, secret) for name, data in pieces for secret in secrets if secret in data]


def long_lines(paths):
    lines = {line.strip() for path in paths for line in path.read_bytes().splitlines()}
    return {line for line in lines if len(line) >= 30 and not line.startswith(b"from ")}


def test_the_search_looks_inside_nested_archives():
    data = b"SECRET" * 50
    for name in ("a.txt", "inner.zip"):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(name, data)
        data = packed.getvalue()
    assert holders({"x.whl": data}, [b"SECRET"]) == [("x.whl/inner.zip/a.txt", b"SECRET")]


@pytest.mark.slowest
@pytest.mark.parametrize("name", ["littlejohns", "knights_tour"])
def test_no_byte_of_any_bundled_secret_is_in_a_kit(built_kit, name):
    kit = built_kit(name)
    files = {p.relative_to(kit).as_posix(): p.read_bytes() for p in kit.rglob("*") if p.is_file()}
    sources = [ROOT / "reference", ROOT / "boards", ROOT / "grader/authoring/template"]
    every = [path for folder in sources for path in files_under(folder)]
    staff = {"solution", "wrong", "hidden"}
    secret = [path for path in every if staff & set(path.relative_to(ROOT).parts)]
    # A solution shares lines with its starter, and idioms with the engine.
    engine = (ROOT / "grader").rglob("*.py")
    lines = long_lines(secret) - long_lines([*set(every) - set(secret), *engine])
    starters = {path.read_bytes() for path in every if "starter" in path.parts}
    whole = {path.read_bytes() for path in secret} - starters - {b""}
    names = {path.name.encode() for path in secret if "hidden" in path.parts}
    assert len(lines) > 300 and len(whole) > 50
    everything = b"\0".join(data for item in files.items() for _, data in unpacked(*item))
    assert [one for one in whole | names if one in everything] == []
    assert lines.isdisjoint(line.strip() for line in everything.splitlines())
    assert more_to_come(load_assignment(kit / "checks"))


def assignment_with(tmp_path, files):
    base = {"assignment.toml": settings(), "suites/work_test.py": PUBLIC}
    return write_tree(tmp_path / "week", base | {"solution/work.py": SOLUTION} | files)


@pytest.mark.quick
def test_what_only_hidden_tests_use_stays_behind_wherever_it_lies(tmp_path):
    more = """
        hidden_suite = "suites/more_test.py"  # SECRET
        all_or_nothing = false
        tests.test_SECRET.hint = "SECRET"
        tests.test_two.hint = "Add it to itself."
        [[criteria]]
        id = "more"
        points = 1
        suite = "suites/SECRET_test.py"
        hidden = true
        hint = "SECRET"
    """
    reads = "from shown import TWO\nCASES = 'cases.csv', 'words.txt'\n"
    files = {
        "assignment.toml": settings('data = ["words.txt", "late.txt"]\nboards = "b"', more),
        "suites/work_test.py": reads + PUBLIC,
        "suites/shown.py": "TWO = 2\n",
        "suites/cases.csv": "2,4",
        "words.txt": "two",
        "boards/first.txt": "1",
        "suites/more_test.py": "import oracle\ndef test_SECRET(): 'x', 'late.txt', 'last.txt'",
        "suites/SECRET_test.py": "def test_it(): open('answers.csv')",
        "suites/work.py": SOLUTION,
    }
    strays = "suites/oracle.py suites/answers.csv suites/hidden/a.csv suites/notes.md late.txt"
    files |= dict.fromkeys([*strays.split(), "boards/last.txt", "wrong/a.py"], "# SECRET")
    kit = kit_files(load_assignment(assignment_with(tmp_path, files)))
    assert holders(kit, [b"SECRET"]) == []
    assert {"checks/suites/shown.py", "checks/suites/cases.csv", "words.txt", "first.txt"} <= {*kit}
    assert b"Add it to itself." in kit["checks/assignment.toml"]
    done = run("check", tmp_path / "week/solution", cwd=write_tree(tmp_path / "kit", kit))
    assert done.returncode == 0 and "Hidden checks are still to come" in done.stdout


def test_hidden_cases_and_examples_stay_behind_and_the_public_ones_run(tmp_path):
    kit = kit_files(load_assignment(write_problem_set(tmp_path / "week")))
    assert holders(kit, [b"SECRET", b"70001", b"70003", b"word.upper"]) == []
    done = run("check", cwd=write_tree(tmp_path / "kit", kit | RIGHT))
    assert done.returncode == 0 and "public checks: 12 / 10" in done.stdout, done.stdout


DECORATED = """
    from gradescope_utils.autograder_utils.decorators import visibility as shown
    def test_one(): pass
    @shown("after_published")
    def test_three(): pass
"""


@pytest.mark.quick
@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"assignment.toml": settings(criterion="tests.test_two.hidden = true")}, "test_two. Move"),
        ({"suites/work_test.py": DECORATED}, "test_three. Move .* suites/hidden/work_test.py"),
        ({"suites/work_test.py": "import model", "suites/model.py": SOLUTION}, "suites/model.py"),
        ({"suites/work_test.py": "from hidden import a", "suites/hidden/a.py": ""}, "hidden/a.py"),
        ({"starter/selftest.py": ""}, "selftest.py"),
    ],
)
def test_a_kit_that_would_leak_or_clash_is_refused(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        kit_files(load_assignment(assignment_with(tmp_path, files)))


def test_a_hidden_test_is_noticed_in_a_comment_or_behind_importorskip(tmp_path):
    late_import = """
        import pytest
        marks = pytest.importorskip("gradescope_utils.autograder_utils.decorators")
        @marks.visibility("hidden")
        def test_secret(): pass
    """
    moved = 'hidden_suite = "suites/hidden/more_test.py"\ntests = {test_secret = {hidden = true}}'
    commented_out = {
        "assignment.toml": settings("", moved),
        "suites/work_test.py": "# def test_secret(): pass\n",
        "suites/hidden/more_test.py": "def test_secret(): pass\n",
    }
    for files in ({"suites/work_test.py": late_import}, commented_out):
        with pytest.raises(InputError, match="holds hidden tests: test_secret"):
            kit_files(load_assignment(assignment_with(tmp_path, files)))


def test_check_says_when_a_decorator_hides_a_test(tmp_path):
    assert not more_to_come(load_assignment(assignment_with(tmp_path, {})))
    folder = assignment_with(tmp_path, {"suites/work_test.py": DECORATED})
    assert "still to come" in run("check", folder, folder / "solution").stdout


def test_a_public_suite_that_needs_a_hidden_file_gives_no_kit(tmp_path):
    reads = "import pathlib\n(pathlib.Path(__file__).parent / 'hidden/a.txt').read_text()\n"
    files = {"suites/work_test.py": reads + PUBLIC, "suites/hidden/a.txt": ""}
    done = run("kit", assignment_with(tmp_path, files), "-o", tmp_path / "kit")
    assert done.returncode == 2 and "must work without hidden/" in done.stderr
    assert not (tmp_path / "kit").exists()
