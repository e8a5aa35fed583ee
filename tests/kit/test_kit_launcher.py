"""selftest.py, which sets a kit up."""

import ast
import contextlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
from harness import write_tree
from kit.laptop import EDITOR, solve, writes_to
from packaging.requirements import Requirement

from grader.handout.engine import engine_files, pinned_requirements
from grader.handout.kit.launcher.environment import ALL_UNPINNED, COMPILED_UNPINNED, REQUIREMENTS

pytestmark = pytest.mark.slow

OFFLINE = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "", "PIP_CONFIG_FILE": os.devnull}


def launch(kit, *arguments, before="pass", **environment):
    as_script = "del sys.argv[0]; runpy.run_path(sys.argv[0], None, '__main__')"
    start = f"import os, runpy, sys; sys.path[0] = os.path.dirname(sys.argv[1]); {before}"
    command = [sys.executable, "-c", f"{start}; {as_script}", str(kit / "selftest.py"), *arguments]
    options = {"env": os.environ | environment, "cwd": kit.parent, "timeout": 150}
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_an_old_python_is_told_so(kit):
    ast.parse((kit / "selftest.py").read_text(), feature_version=(3, 4))
    done = launch(kit, before="sys.version_info = (3, 8, 0)")
    assert done.returncode == 2 and "Python 3.8" in done.stderr and "3.10 or later" in done.stderr


def test_a_python_without_venv_is_told_what_to_install(kit):
    bare = write_tree(kit.parent, {"python": '#!/bin/sh\ncase "$*" in *ensurepip*) exit 1; esac\n'})
    (bare / "python").chmod(0o755)
    done = launch(kit, before=f"sys._base_executable = {str(bare / 'python')!r}")
    assert done.returncode == 2 and "python3-venv" in done.stderr


def test_a_kit_copied_without_its_engine_says_so(kit):
    (kit / ".grader").rename(kit.parent / "elsewhere")
    done = launch(kit)
    assert done.returncode == 2 and "Part of the kit is missing" in done.stderr


def borrow_packages(kit):
    """In place of a download, pip finds those of the environment that runs this test."""
    (packages,) = (kit / ".venv/lib").glob("*/site-packages")
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        if path.suffix != ".pth" and not path.name.startswith(("grader", "pip", "setuptools")):
            with contextlib.suppress(FileExistsError):
                (packages / path.name).symlink_to(path)
    return packages


def write_wheel(folder, name, version, tag="py3-none-any"):
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(folder / f"{name}-{version}-{tag}.whl", "w") as wheel:
        about = f"{name}-{version}.dist-info"
        wheel.writestr(
            f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        )
        wheel.writestr(f"{about}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
        wheel.writestr(f"{about}/RECORD", "")


@pytest.fixture(scope="module")
def ready_kit(built_kit, tmp_path_factory):
    """Set up after a half-made environment and a lack of network, and then moved."""
    kit = shutil.copytree(built_kit("littlejohns"), tmp_path_factory.mktemp("ready") / "my kit")
    write_tree(kit, {".venv/bin/python": "", ".venv/essay.txt": "mine", "random.py": "1 / 0"})
    done = launch(kit, **OFFLINE)
    assert done.returncode == 2 and "Connect to the internet" in done.stderr, done.stderr
    assert (kit / ".venv/essay.txt").read_text() == "mine"
    packages = borrow_packages(kit)
    done = launch(kit, "--only", "forward", **OFFLINE)
    assert done.returncode == 1 and "NotImplementedError" in done.stdout, done.stderr
    for hidden_by_icloud in packages.glob("*.pth"):
        hidden_by_icloud.unlink()
    return kit.rename(kit.parent / "moved here")


@pytest.fixture
def copied_kit(ready_kit, tmp_path):
    return shutil.copytree(ready_kit, tmp_path / "copy", symlinks=True)


@pytest.mark.slowest
@pytest.mark.exhaustive
def test_a_moved_kit_finds_its_own_engine_without_a_pth_file(ready_kit):
    done = launch(ready_kit, "--only", "style", **OFFLINE)
    assert done.returncode == 0 and "Setting up" not in done.stdout
    script = "import grader.testing; print(grader.testing.__file__)"
    found = subprocess.check_output([ready_kit / ".venv/bin/python", "-I", "-c", script], text=True)
    assert Path(found.strip()) == ready_kit / ".grader/engine/grader/testing/__init__.py"


@pytest.mark.slowest
def test_an_editors_shell_gets_the_report_line_by_line_and_no_exit(ready_kit, tmp_path):
    command = [sys.executable, EDITOR, tmp_path / "shell", ready_kit / "selftest.py"]
    # PyCharm puts the project on the path, and with it the student's random.py.
    start = f"import os, runpy, sys; os.environ['PYTHONPATH'] = {str(ready_kit)!r}; del sys.argv[0]"
    command[1:1] = ["-c", f"{start}; runpy.run_path(sys.argv[0])"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=150)
    writes = writes_to(tmp_path / "shell")
    assert done.stdout + done.stderr == "" and max(one.count("\n") for one in writes) == 1
    assert "".join(writes) == launch(ready_kit).stdout and "30 / 100" in "".join(writes)


@pytest.mark.slowest
def test_pytest_from_another_folder_runs_the_kits_tests(copied_kit):
    (copied_kit / "random.py").unlink()
    solve(copied_kit)
    write_tree(copied_kit.parent, {"test_other_course.py": "1 / 0"})
    done = launch(copied_kit, "pytest", "-q")
    assert done.returncode == 0 and "13 passed" in done.stdout, done.stdout


@pytest.mark.slowest
def test_commands_pass_through_in_the_callers_folder(copied_kit):
    echo = "import os, sys; print(*sys.argv[1:], os.getcwd())"
    write_tree(copied_kit, {".grader/engine/grader/__main__.py": echo})
    for given, passed in [("watch a", "watch a"), ("pack", "pack"), ("a.zip", "check a.zip")]:
        assert launch(copied_kit, *given.split()).stdout == f"{passed} {copied_kit.parent}\n"


@pytest.mark.slowest
@pytest.mark.parametrize(("on_offer", "chosen"), [("12", "1"), ("2", "2")])
@pytest.mark.exhaustive
def test_a_pin_with_no_build_for_this_python_gives_way(copied_kit, tmp_path, on_offer, chosen):
    wheels = tmp_path / "wheels"
    write_wheel(wheels, "pytest", "1")
    write_wheel(wheels, "compiled", "1", "cp39-cp39-win_amd64")
    write_wheel(wheels, "compiled", "2")
    for version in on_offer:
        write_wheel(wheels, "pure", version)
    lists = {
        REQUIREMENTS: "compiled==1\npure==1",
        COMPILED_UNPINNED: "compiled\npure==1",
        ALL_UNPINNED: "compiled\npure",
    }
    write_tree(copied_kit, lists)
    done = launch(copied_kit, "--only", "style", **OFFLINE | {"PIP_FIND_LINKS": str(wheels)})
    assert done.returncode == 0 and "Trying other versions" in done.stdout, done.stderr
    installed = {path.stem for path in copied_kit.glob(".venv/lib/*/site-packages/*.dist-info")}
    assert {"compiled-2", f"pure-{chosen}"} <= installed


def test_the_first_fallback_keeps_the_pins_that_decide_a_score(kit):
    def pinned(name):
        lines = (kit / name).read_text().splitlines()
        return {line.partition("==")[0] for line in lines if re.match(r"[\w-]+==", line)}

    assert {"msgspec", "psutil", "pytest", "pycodestyle"} <= pinned(REQUIREMENTS)
    assert {"msgspec", "psutil", "pytest", "pycodestyle"} & pinned(COMPILED_UNPINNED) == {
        "pytest",
        "pycodestyle",
    }
    assert not pinned(ALL_UNPINNED) and "pytest<10" in (kit / ALL_UNPINNED).read_text()


@pytest.mark.quick
def test_the_engine_travels_whole_but_without_assignments_or_caches():
    names = engine_files()
    assert {"grader/judge/rubric.py", "grader/report/html/templates/student.html"} <= names.keys()
    assert not [name for name in names if "bundled" in name or "__pycache__" in name]


@pytest.mark.quick
def test_the_pins_suit_an_old_python_on_windows():
    windows = {"python_version": "3.10", "python_full_version": "3.10.0", "sys_platform": "win32"}
    needs = [Requirement(line) for line in pinned_requirements(["numpy"])]
    there = [need.name for need in needs if not need.marker or need.marker.evaluate(windows)]
    assert {"colorama", "tomli", "exceptiongroup", "pluggy", "numpy"} <= set(there)
    assert "hypothesis" not in there
    assert all(str(n.specifier).startswith("==") for n in needs if not n.marker)
