"""`assignment.toml` loads, or the error names the file, the key and the remedy."""

import contextlib
import keyword
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from intake.handing_in import CRITERION, write_files

from grader.assignment.criteria import SuiteCriterion
from grader.assignment.paths import bundled_folder
from grader.assignment.signatures import CallStep, parse_signature
from grader.errors import InputError
from grader.loading import load_assignment

TOP = 'title = "Années"\nfiles = ["leap.py"]\n'
VALID = TOP + CRITERION
STYLE = '[[criteria]]\nid = "neat"\nkind = "style"\npoints = 1\n'
quick = settings(
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def load(folder, text, encoding="utf-8"):
    return load_assignment(write_files(folder, {"assignment.toml": text.encode(encoding)}))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_smallest_file_loads_without_its_suite(tmp_path, encoding):
    assignment = load(tmp_path, VALID.replace("\n", "\r\n"), encoding)
    assert assignment.settings.title == "Années"
    assert assignment.settings.criteria == (
        SuiteCriterion(id="tests", points=10, suite="suites/a_test.py"),
    )
    assert load_assignment(tmp_path / "assignment.toml") == assignment


MISTAKES = [
    ("titel = 'x'\n" + VALID, "`titel`", "Did you mean `title`?"),
    (VALID + "timout = 1", "criterion 'tests'", "Did you mean `timeout`?"),
    (VALID + "packages = []", "`packages`", "at the top of the file"),
    (VALID + "ignore = []", "`ignore`", 'kind = "style"'),
    (VALID + "kind = 'stlye'", "`kind`", "Did you mean 'style'?"),
    (VALID + "[limits]\nmemory = 1", "`limits.memory`", "`memory_mb`"),
    (VALID + "[criteria.tests.test_a]\nwieght = 1", "`tests.test_a.wieght`", "`weight`"),
    (VALID + "[limits]\nelapsed_seconds = 0", "`limits.elapsed_seconds`", "above 0"),
    (VALID + "isolation = 'none'", "`isolation`", '"split"'),
    (VALID + "hidden = 'yes'", "`hidden`", "true or false"),
    (VALID.replace("10", "'10'"), "criterion 'tests': `points`", "a number"),
    (VALID.replace("10", "nan"), "`points`", "a number"),
    (VALID.replace("points = 10", ""), "`points` is missing", "a number"),
    (VALID.replace('id = "tests"', ""), "criterion 1: `id` is missing", "text"),
    (VALID.replace('["leap.py"]', '"leap.py"'), "`files`", "a list"),
    (VALID.replace("[[criteria]]", "[criteria]"), "`criteria`", "[[criteria]]"),
    (VALID.replace('"tests"', "\u201ctests\u201d"), "line 4", "curly"),
    (VALID.replace("suites/", "suites\\"), "line 6", "forward slashes"),
    (VALID.replace("suites/", "suites\\t"), "`suite`", "forward slashes"),
    (VALID + "hidden = True", "line 7", "lower case"),
    (VALID + CRITERION, "'tests'", "Rename"),
    (TOP, "no `criteria`", "Add"),
    (VALID.replace("leap.py", "../leap.py"), "`files`", "leads out"),
    (VALID.replace("suites/", "/suites/"), "`suite`", "leads out"),
    (VALID.replace('"leap.py"', '"a.py", "./A.py"'), "`files`", "twice"),
    (VALID.replace("leap.py", "given.py"), "provided/", "starter/"),
    (VALID + "[gates]\nsignatures = ['laep.f(x)']", "`gates.signatures`", "'leap'?"),
    (VALID + "[gates]\nsignatures = ['leap.f(x']", "`gates.signatures`", "such as"),
    (VALID + "[gates]\nscripts = ['lap.py']", "`gates.scripts`", "'leap.py'?"),
    (VALID + "[gates]\nforbidden_names = ['eval()']", "`gates.forbidden_names`", "one name"),
    (VALID + STYLE + "ignore = ['e501']", "criterion 'neat': `ignore`", "'E501'?"),
    (VALID + STYLE + "select = ['E999']", "`select`", "no code 'E999'"),
    ("data = ['word.txt']\n" + VALID, "`data`", "'words.txt'?"),
    ("packages = ['no_such_package']\n" + VALID, "`packages`", "Install"),
    ("packages = ['pytest-timeout']\n" + VALID, "`packages`", "'pytest_timeout'"),
    ("boards = 'none'\n" + VALID, "`boards`", "Put them in"),
    ("boards = 'littlejons'\n" + VALID, "`boards`", "'littlejohns'?"),
]


@pytest.mark.parametrize(("text", "key", "remedy"), MISTAKES, ids=[row[1] for row in MISTAKES])
def test_a_mistake_is_explained(tmp_path, text, key, remedy):
    write_files(tmp_path, {"provided/given.py": b"", "words.txt": b""})
    with pytest.raises(InputError) as raised:
        load(tmp_path, text)
    for words in ("assignment.toml: ", key, remedy):
        assert words in str(raised.value)


def test_a_folder_wins_over_a_bundled_name_only_with_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "littlejohns").mkdir()
    assert load_assignment("littlejohns").folder == bundled_folder() / "reference/littlejohns"
    load(tmp_path / "littlejohns", VALID)
    assert load_assignment("littlejohns").folder == (tmp_path / "littlejohns").resolve()


def test_an_unknown_assignment_gets_its_near_miss(tmp_path):
    with pytest.raises(InputError, match="Did you mean 'littlejohns'"):
        load_assignment("LittleJohn")
    with pytest.raises(InputError, match=r"Rename assignment\.toml\.txt"):
        load_assignment(write_files(tmp_path, {"assignment.toml.txt": b""}))


def test_the_nearest_boards_win(tmp_path):
    copy = tmp_path / "reference/copy"
    shutil.copytree(bundled_folder() / "reference/littlejohns", copy)
    assert load_assignment(copy).boards == bundled_folder() / "boards/littlejohns"
    for nearer in (tmp_path / "boards/littlejohns", copy / "boards"):
        nearer.mkdir(parents=True)
        assert load_assignment(copy).boards == nearer.resolve()


@quick
@given(
    st.sampled_from(["", "[gates]\n", "[limits]\n", "[criteria.tests.a]\n", "[[criteria]]\n"]),
    st.sampled_from(["kind", "tests", "scripts", "weight", "timeout", "memory_mb", "id", "x"]),
    st.sampled_from(["-1", "inf", "''", "[[]]", "{a = 1}", "[{}]", "2020-01-01", "'", "[1, 'a']"]),
)
def test_any_value_anywhere_loads_or_is_explained(tmp_path, table, key, value):
    try:
        assert load(tmp_path, f"{VALID}{table}{key} = {value}\n").max_score == 10
    except InputError as error:
        assert "$." not in str(error)  # the validator's own wording


def test_a_signature_takes_the_longest_module():
    signature = parse_signature("a.b.Box( width,height ).Kind.area()", ["a", "a.b", "a.b.Bo"])
    assert signature.module == "a.b"
    assert signature.steps == [
        CallStep("Box", ("width", "height")),
        CallStep("Kind", None),
        CallStep("area", ()),
    ]


@pytest.mark.parametrize("text", ["a", "a.", "a.f(1)", "a.f(x=1)", "a.f(self)", "a.f()()", "b.f"])
def test_a_malformed_signature_is_refused(text):
    with pytest.raises(InputError):
        parse_signature(text, ["a"])


names = st.text("abxy_", min_size=1, max_size=4).filter(lambda name: not keyword.iskeyword(name))
steps = st.builds(CallStep, names, st.none() | st.lists(names, max_size=3).map(tuple))


def spelled(step):
    return step.name + ("" if step.parameters is None else f"({', '.join(step.parameters)})")


@quick
@given(st.lists(steps, min_size=1, max_size=4))
def test_signatures_round_trip(chain):
    assert parse_signature(".".join(["m", *map(spelled, chain)]), ["m"]) == ("m", chain)


@quick
@given(st.text("ab.(),", max_size=8))
def test_whatever_parses_was_understood_in_full(text):
    with contextlib.suppress(InputError):
        parsed = parse_signature(f"m.{text}", ["m"])
        assert ".".join(map(spelled, parsed.steps)).replace(" ", "") == text
