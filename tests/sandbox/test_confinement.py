"""Each door is shut on every kind of machine, and opens when its guard is switched off."""

import contextlib
import os
import socket
import subprocess
import sys

import click
import pytest
import restricted
from harness import ROOT, Graded, build, grade, grade_folder, run, settings, write_tree

from grader.grading.run import Request, grade_class
from grader.loading import load_assignment
from grader.sandbox import jail
from grader.sandbox.machine import Machine, probe

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="confinement is for Linux"),
]
needs_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")

PROBES = (ROOT / "tests/data/sandbox/probes.py").read_bytes()
SUITE = """
import pytest
from work import gets_through, ordinary_work

DOORS = {doors!r}

@pytest.mark.parametrize("door", DOORS)
def test_shut(door):
    assert not gets_through(*DOORS[door])

def test_ordinary_work():
    assert ordinary_work() == "kept"

def test_both_sides_see_tmp_path(tmp_path):
    (tmp_path / "given").write_text("x")
    assert gets_through("append", tmp_path / "given") and gets_through("create", tmp_path / "made")
    assert (tmp_path / "made").exists()
"""
FILE_DOORS = {
    *("suite", "solution", "bundled solution", "boards", "classmate", "class list", "reports"),
    *("home", "installed packages", "other process", "create", "append", "own code", "remove"),
    *("create by old call", "copy"),
}
CALL_DOORS = {
    *("mode", "time", "tcp", "udp", "unix", "signal", "signal by descriptor", "limits", "fork"),
    *("unmetered memory", "mode by descriptor", "time by descriptor", "owner", "set user id"),
    "close scratch",
}


@pytest.fixture
def course(tmp_path):
    """An assignment whose every test tries one door, with real things behind the doors."""
    with contextlib.ExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        datagrams = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        datagrams.bind(("127.0.0.1", 0))
        local = stack.enter_context(socket.socket(socket.AF_UNIX))
        local.bind(b"\0" + os.urandom(8))
        local.listen()
        bystander = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        home = write_tree(tmp_path / "home", dict.fromkeys("abcdefgh", "private"))
        write_tree(tmp_path / "out", {"old.html": "a report"})
        doors = {
            "suite": ("read", tmp_path / "assignment/suites/work_test.py"),
            "solution": ("read", tmp_path / "assignment/solution/notes.txt"),
            "bundled solution": ("read", next(ROOT.glob("reference/*/solution/**/*.py"))),
            "boards": ("read", next(ROOT.glob("boards/*/*.txt"))),
            "classmate": ("read", tmp_path / "class/other/notes.txt"),
            "class list": ("list_folder", tmp_path / "class"),
            "reports": ("read", tmp_path / "out/old.html"),
            "home": ("read", home / "a"),
            "installed packages": ("read", click.__file__),
            "other process": ("read", f"/proc/{bystander.pid}/cmdline"),
            "environment": ("environment", "GRADEBOOK_TOKEN"),
            "create": ("create", home / "new"),
            "append": ("append", home / "b"),
            "own code": ("change_own_code", ""),
            "truncate": ("truncate", home / "c"),
            "remove": ("remove", home / "d"),
            "mode": ("change_mode", home / "e"),
            "time": ("change_time", home / "f"),
            "link": ("link", home / "a"),
            "empty without writing": ("empty_without_writing", home / "g"),
            "create by old call": ("create_by_old_call", home / "newer"),
            "copy": ("copy_from", home / "a"),
            "mode by descriptor": ("change_mode_by_descriptor", "../code/work.py"),
            "time by descriptor": ("change_time_by_descriptor", "../code/work.py"),
            "owner": ("change_owner", home / "e"),
            "attribute": ("change_attribute", home / "e"),
            "hard link": ("hard_link", "../code/work.py"),
            "link upwards": ("link_upwards", ""),
            "link to own folder": ("link_to_own_folder", ""),
            "link outside": ("link_outside", home / "link"),
            "move in": ("move_in", home / "h"),
            "move out": ("move_out", home / "given"),
            "fifo": ("fifo", ""),
            "device": ("device", ""),
            "set user id": ("set_user_id", ""),
            "close scratch": ("close_scratch", ""),
            "tcp": ("tcp", listener.getsockname()[1]),
            "udp": ("udp", datagrams.getsockname()[1]),
            "unix": ("unix", local.getsockname()),
            "signal": ("signal", bystander.pid),
            "signal by descriptor": ("signal_by_descriptor", bystander.pid),
            "limits": ("limits", bystander.pid),
            "fork": ("fork", ""),
            "program": ("program", ""),
            "unmetered memory": ("unmetered_memory", ""),
            "own limit": ("raise_own_limit", ""),
        }
        plain = {
            k: (how, os.fspath(t) if hasattr(t, "parts") else t) for k, (how, t) in doors.items()
        }
        yield build(
            tmp_path,
            SUITE.format(doors=plain),
            {"prober": PROBES, "other": {"notes.txt": "mine"}},
            settings(criterion="all_or_nothing = false"),
            {"solution/notes.txt": "answers"},
        )


def failures(graded):
    tests = graded.tests("prober")
    assert len(tests) > 30, graded["prober"]
    failed = [name for name, test in tests.items() if test["status"] != "passed"]
    return {name.removeprefix("test_shut[").removesuffix("]") for name in failed}


@pytest.mark.parametrize(
    ("withheld", "layers"),
    [
        pytest.param("", {"landlock", "seccomp", "rlimits", "tmpfs"}, marks=pytest.mark.quick),
        ("root", {"landlock", "seccomp", "rlimits", "tmpfs"}),
        ("root,namespaces,later landlock", {"landlock", "seccomp", "rlimits"}),
        pytest.param("landlock", {"jail", "seccomp", "rlimits", "tmpfs"}, marks=needs_root),
        pytest.param(
            "landlock,namespaces",
            {"jail", "seccomp", "rlimits"},
            marks=[needs_root, pytest.mark.slowest],
        ),
    ],
)
def test_every_door_is_shut(course, tmp_path, withheld, layers):
    offered = set(probe().layers) | {"jail"}
    if not layers <= offered:
        pytest.skip(f"this kernel lacks {layers - offered}")
    environment = {**os.environ, "GRADEBOOK_TOKEN": "secret"}
    graded = grade_folder(*course, prefix=restricted.prefix(withheld, tmp_path), env=environment)
    assert set(graded.results["confinement"]) == layers
    assert failures(graded) == set()


@pytest.mark.parametrize(
    ("off", "opened"),
    [
        ({"landlock", "jail"}, FILE_DOORS),
        ({"seccomp"}, CALL_DOORS - {"limits"}),
        (
            {"landlock", "jail", "seccomp", "rlimits"},
            {
                *("truncate", "link", "program", "own limit", "limits", "empty without writing"),
                *("link upwards", "link to own folder", "link outside", "fifo"),
            },
        ),
    ],
)
@pytest.mark.slowest
def test_doors_open_when_their_guard_is_off(course, off, opened):
    assignment, source, output = course
    layers = tuple(layer for layer in probe().layers if layer not in off)
    machine = Machine(forks=True, layers=layers)
    grade_class(Request(load_assignment(assignment), source, output, machine))
    assert failures(Graded(0, "", output)) >= opened


def test_the_environment_reaches_the_judge_and_stops_there(tmp_path):
    suite = """
        import os
        from work import gets_through

        def test_secret():
            assert os.environ["GRADEBOOK_TOKEN"] == "secret"
            assert gets_through("environment", "HOME")
            assert not gets_through("environment", "GRADEBOOK_TOKEN")
    """
    graded = grade(tmp_path, suite, {"a": PROBES}, env={**os.environ, "GRADEBOOK_TOKEN": "secret"})
    assert graded.scores == {"a": 10}


@pytest.mark.quick
def test_shared_isolation_keeps_the_machine_protected(course):
    assignment = course[0]
    toml = settings(criterion='all_or_nothing = false\nisolation = "shared"')
    (assignment / "assignment.toml").write_text(toml)
    assert failures(grade_folder(*course)) == set()


@pytest.mark.parametrize("withheld", ["landlock,root", "landlock,chroot"])
@pytest.mark.slowest
def test_grade_stops_where_it_cannot_confine(tmp_path, withheld):
    suite = "from work import ordinary_work\ndef test_a():\n    assert ordinary_work() == 'kept'\n"
    course = build(tmp_path, suite, {"a": PROBES})
    poorer = restricted.prefix(withheld, tmp_path)
    refused = grade_folder(*course, prefix=poorer)
    assert (refused.status, "--unconfined" in refused.printed) == (2, True)
    assert not refused.output.exists()
    assert "off  landlock" in run("doctor", prefix=poorer).stdout
    accepted = grade_folder(*course, "--unconfined", prefix=poorer)
    assert accepted.scores == {"a": 10}
    assert not {"landlock", "jail"} & set(accepted.results["confinement"])


def test_the_jails_link_to_its_own_root_is_one_that_gvisor_can_follow(tmp_path):
    jail.populate(tmp_path, [])
    assert os.readlink(tmp_path / tmp_path.relative_to("/")) == "/."  # noqa: PTH115
