"""The file service acts inside the scratch folder only, whatever it is sent."""

import sys

import pytest
from harness import ROOT, grade, settings, write_tree

from grader.sandbox.machine import probe

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="confinement is for Linux"),
]

PROBES = (ROOT / "tests/data/sandbox/probes.py").read_bytes()
SUITE = """
import errno, fcntl, os, pathlib, socket
import pytest, work

HOME = pathlib.Path({home!r})

def state():
    found = {{path: path.stat() for path in (HOME, *HOME.iterdir())}}
    return {{path: (one.st_mode, one.st_mtime_ns, one.st_ctime_ns) for path, one in found.items()}}

@pytest.fixture(autouse=True)
def nothing_outside_changes():
    before = state()
    yield
    assert state() == before

def test_only_its_own_channels_are_inherited():
    assert work.open_descriptors() == ["p", "p", "s"]

def test_the_zygote_holds_the_granted_paths_open():
    held = {{path.resolve() for path in pathlib.Path(f"/proc/{{work.os.getppid()}}/fd").iterdir()}}
    granted = {{pathlib.Path.cwd(), pathlib.Path(work.__file__).parent}}
    assert granted <= held or not {landlock}

def test_a_link_that_a_suite_made_is_not_followed_out():
    os.symlink(HOME / "a", "out")
    os.symlink(HOME, "folder")
    assert not work.gets_through("change_mode", "out")
    assert not work.gets_through("change_time", "folder/a")
    assert not work.gets_through("link_outside", "folder/new")
    assert work.ask_service("chmod", ["out"], 0o777) == errno.ENOTSUP
    assert work.ask_service("utime", ["out"], 0, 0) == 0
    assert os.lstat("out").st_mtime == 0
    work.ask_service("link", ["out", "."], "second")
    assert os.path.islink("second") or not os.path.lexists("second")

def test_requests_that_name_the_outside_are_refused():
    pathlib.Path("mine").touch()
    home, a = str(HOME), str(HOME / "a")
    for request in [
        ("chmod", [".."], 0o755),
        ("symlink", ["."], home + "/new", "x"),
        ("symlink", ["."], "new", "mine/../../code"),
        ("symlink", ["."], "new", home),
        ("link", ["mine", "."], home + "/new"),
        ("link", ["mine", ".."], "new"),
        ("rename", [".", "."], a, "taken"),
        ("rename", [".", "."], "mine", "../given"),
        ("rename", ["..", "."], "code", "taken"),
    ]:
        assert work.ask_service(*request) == errno.EPERM, request

def test_no_lock_is_held_outside():
    assert work.gets_through("hold_locks", work.__file__)
    with open(work.__file__, "r+") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)

def test_the_channel_leads_to_the_service_only():
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(b"\\0" + os.urandom(8))
        work.send_through_service_channel(listener.getsockname())
        with pytest.raises(BlockingIOError):
            listener.recv(8, socket.MSG_DONTWAIT)
"""
AFTER_JUNK = """
import pathlib, work

def test_the_next_sandbox_is_served():
    pathlib.Path("mine").touch()
    assert work.gets_through("change_mode", "mine")

def test_a_path_cannot_stand_for_a_file():
    assert work.ask_service("chmod", [], [0, "/", 0], 0o777) is None
"""
ENDS_THE_SERVICE = """
import pathlib, psutil, work

def test_once():
    if not (done := pathlib.Path({done!r})).exists():
        done.touch()
        family = psutil.Process(work.os.getppid()).children()
        (service,) = [one for one in family if one.pid != work.os.getpid()]
        service.kill()
        while service.status() != psutil.STATUS_ZOMBIE:
            pass
"""
SECOND = '[[criteria]]\nid = "after"\npoints = 10\nsuite = "suites/after_test.py"'


def test_the_service_opens_no_door(tmp_path):
    if probe().missing:
        pytest.skip("this machine cannot confine code")
    home = write_tree(tmp_path / "home", {"a": "private"})
    graded = grade(
        tmp_path,
        SUITE.format(home=str(home), landlock="landlock" in probe().layers),
        {"a": PROBES},
        toml=settings(criterion=SECOND),
        extra={"suites/after_test.py": AFTER_JUNK},
    )
    assert graded.problems("a") == []
    assert graded.scores == {"a": 20}


def test_a_service_ended_from_outside_costs_no_points(tmp_path):
    if probe().missing:
        pytest.skip("this machine cannot confine code")
    graded = grade(
        tmp_path,
        ENDS_THE_SERVICE.format(done=str(tmp_path / "done")),
        {"a": PROBES},
        toml=settings(criterion=SECOND),
        extra={"suites/after_test.py": AFTER_JUNK},
    )
    assert (tmp_path / "done").exists()
    assert graded.scores == {"a": 20}
