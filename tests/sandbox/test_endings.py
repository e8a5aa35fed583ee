"""Every ending has a name, and costs only its own test, on every back end."""

import sys
import time

import pytest
import restricted
from harness import ROOT, grade, settings

pytestmark = pytest.mark.slow

RUNAWAYS = (ROOT / "tests/data/sandbox/runaways.py").read_bytes()
ENDINGS = {
    **dict.fromkeys(["loop", "stubborn_loop", "loop_in_c", "loop_in_thread"], "timeout"),
    "recursion": "endless_recursion",
    "memory": "memory",
    **dict.fromkeys(["output", "raw_output", "huge_answer", "deep_answer"], "output"),
    **dict.fromkeys(["disk", "deleted_files"], "disk"),
    **dict.fromkeys(["exit", "hard_exit", "interrupt"], "exit"),
    "crash": "crash",
    "keyboard": "input",
    **dict.fromkeys(["hang_up", "close_all", "noise"], "channel"),
    "bad_text": "exception",
}
SUITE = """
import pytest
import work

@pytest.mark.parametrize("step", ["bad", "next"])
@pytest.mark.parametrize("name", {names!r})
def test_ending(name, step, capsys):
    if step == "bad":
        getattr(work, name)()
    else:
        assert (work.well(), capsys.readouterr().out) == (1, "fine\\n")
"""
LIMITS = "[limits]\nmemory_mb = 100\nscratch_mb = 4\noutput_mb = 1\n"
BACK_ENDS = {"linux": [], "no namespaces": [], "portable": ["--portable", "--unconfined"]}


def grade_endings(tmp_path, names, *flags, limits=LIMITS, timeout=0.5, more="", **options):
    toml = settings(limits, f"all_or_nothing = false\ntimeout = {timeout}\n{more}")
    return grade(
        tmp_path, SUITE.format(names=list(names)), {"a": RUNAWAYS}, *flags, toml=toml, **options
    )


def causes(graded):
    tests = graded.tests("a").items()
    return {
        name.removeprefix("test_ending[").removesuffix("-bad]"): test["problem"]["cause"]
        for name, test in tests
        if "problem" in test
    }


def line_of(text):
    return RUNAWAYS[: RUNAWAYS.index(text)].count(b"\n") + 1


@pytest.mark.parametrize(
    "back_end",
    [
        pytest.param("linux", marks=pytest.mark.quick),
        pytest.param("no namespaces", marks=pytest.mark.exhaustive),
        pytest.param("portable", marks=pytest.mark.exhaustive),
    ],
)
@pytest.mark.slowest
def test_every_ending_is_named_and_the_next_test_passes(tmp_path, back_end):
    if back_end != "portable" and sys.platform != "linux":
        pytest.skip("needs Linux")
    prefix = restricted.prefix("namespaces", tmp_path) if back_end == "no namespaces" else ()
    graded = grade_endings(tmp_path, ENDINGS, *BACK_ENDS[back_end], prefix=prefix)
    assert causes(graded) == ENDINGS
    assert graded.scores == {"a": 5}
    loop, keyboard = (graded.tests("a")[f"test_ending[{n}-bad]"] for n in ("loop", "keyboard"))
    assert loop["problem"]["frames"][-1]["line"] - line_of(b"# timeout") in (0, 1)
    assert keyboard["problem"]["frames"][-1]["line"] == line_of(b"Your name")
    for file in (path for path in graded.output.rglob("*.*") if path.is_file()):
        assert "\x1b" not in file.read_text("utf-8")
    assert "\x1b" not in graded.printed


@pytest.mark.slowest
def test_endings_are_named_in_shared_isolation_too(tmp_path):
    names = ["loop", "recursion", "memory", "hard_exit", "interrupt", "crash", "keyboard"]
    graded = grade_endings(tmp_path, names, more='isolation = "shared"', timeout=1)
    assert causes(graded) == {name: ENDINGS[name] for name in names}
    assert graded.scores == {"a": 5}


@pytest.mark.slowest
def test_the_limits_are_what_stops_them(tmp_path):
    roomy = "[limits]\nmemory_mb = 2000\nscratch_mb = 100\n"
    assert causes(grade_endings(tmp_path, ["memory", "disk"], limits=roomy, timeout=20)) == {}


@pytest.mark.slowest
@pytest.mark.exhaustive
def test_recursion_with_its_limit_lifted_is_still_called_recursion(tmp_path):
    graded = grade_endings(tmp_path, ["recursion_without_limit"], timeout=20)
    assert causes(graded) == {"recursion_without_limit": "endless_recursion"}


@pytest.mark.slowest
def test_a_sleeper_waits_for_the_backstop_and_is_located(tmp_path):
    graded = grade_endings(tmp_path, ["sleep"], limits="[limits]\nelapsed_seconds = 2\n")
    (problem,) = graded.problems("a")
    assert (problem["cause"], problem["frames"][-1]["function"]) == ("timeout", "sleep")


def test_waiting_is_not_processor_time(tmp_path):
    work = "import threading\ndef slow():\n    threading.Event().wait(1)\n    return 1\n"
    suite = "from work import slow\ndef test_slow():\n    assert slow() == 1\n"
    assert grade(tmp_path, suite, {"a": work}, toml=settings(criterion="timeout = 0.2")).scores == {
        "a": 10
    }


@pytest.mark.slowest
@pytest.mark.exhaustive
def test_fifty_looping_tests_give_complete_results_inside_the_overall_limit(tmp_path):
    suite = """
        import pytest, work
        @pytest.mark.parametrize("n", range(50))
        def test_n(n):
            work.loop()
    """
    later = '[[criteria]]\nid = "later"\npoints = 5\nsuite = "suites/later_test.py"'
    toml = settings("[limits]\nsubmission_seconds = 12", f"all_or_nothing = false\n{later}")
    extra = {"suites/later_test.py": "import work\ndef test_well():\n    assert work.well() == 1\n"}
    started = time.monotonic()
    graded = grade(tmp_path, suite, {"a": RUNAWAYS}, toml=toml, extra=extra)
    assert time.monotonic() - started < 50 * 5 / 4  # far from what fifty time-outs take
    assert (graded.scores, graded["a"]["max_score"], len(graded.tests("a"))) == ({"a": 5}, 15, 51)


def test_an_ending_at_import_fails_the_gate(tmp_path):
    names = {"loop": "timeout", "exit": "exit", "keyboard": "input", "crash": "crash"}
    students = {name: RUNAWAYS + f"\n{name}()\n".encode() for name in names}
    toml = settings("[limits]\nimport_seconds = 0.5")
    graded = grade(tmp_path, SUITE.format(names=["well"]), students, toml=toml)
    for name, cause in names.items():
        (failed,) = [gate for gate in graded[name]["gates"] if gate["status"] == "failed"]
        assert (failed["id"], failed["problems"][0]["cause"], graded[name]["score"]) == (
            "imports",
            cause,
            0,
        )


def test_a_scratch_folder_made_to_be_hard_to_remove_does_not_reach_the_next_student(tmp_path):
    nester = """
        import os
        def well():
            for _ in range(1500):
                os.mkdir("deeper")
                os.chdir("deeper")
            os.mkdir("shut", 0)
    """
    suite = "import work\ndef test_well():\n    assert work.well() == ['work.py']\n"
    students = {"a": nester, "b": "import os\ndef well():\n    return os.listdir()\n"}
    assert grade(tmp_path, suite, students, "-j", "1").scores == {"a": 0, "b": 10}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_test_process_does_not_grow_with_each_ending(tmp_path):
    suite = f"""
        import pytest, work
        BALLAST = bytearray(b"x") * (20 << 20)
        @pytest.mark.parametrize("n", range(6))
        def test_n(n):
            with open("/proc/self/statm") as sizes, open({str(tmp_path / "pages")!r}, "a") as log:
                print(sizes.read().split()[1], file=log)
            work.recursion()
    """
    work = "def recursion():\n    return recursion()\n"
    grade(tmp_path, suite, {"a": work}, toml=settings(criterion="all_or_nothing = false"))
    pages = list(map(int, (tmp_path / "pages").read_text().split()))
    assert len(pages) == 6 and (max(pages) - min(pages)) * 4096 < 10 << 20
